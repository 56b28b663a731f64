"""Conceptual components, after "Extraction of Common Conceptual Components from Multiple
Ontologies". docs/components.md lists the departures from it.

igraph and SciPy take longer to import than a small build takes, so each step imports them
only once it has work to do.
"""

from ontoatlas.mining.options import Options
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Corpus, Tables, build_note_tables


def mine_communities(ontology: Ontology, options: Options) -> Tables:
    if not len(ontology.axioms) and len(ontology.schema_links):
        return {}
    if not len(ontology.terms.filter(ontology.terms["own"])):
        return build_note_tables("No communities: it has no terms of its own.")
    from ontoatlas.mining.components.communities import find_communities

    return find_communities(ontology, options)


def mine_components(corpus: Corpus, options: Options) -> Tables:
    if not len(corpus.table("Community")):
        return {}
    from ontoatlas.mining.components.catalogue import find_components

    return find_components(corpus, options)
