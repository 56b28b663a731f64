"""Each observed design pattern as a small OWL ontology in Turtle."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import group_values_by_key
from ontoatlas.export.communities import read_communities, read_component_labels
from ontoatlas.export.destination import Destination, NothingToExportError, to_file_name
from ontoatlas.export.owl_rdf import TurtleDocument
from ontoatlas.model.expression import OP_OF_KIND, Expression, make_leaf
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Corpus
from ontoatlas.model.tables import LabelRank
from ontoatlas.model.vocabulary import OBO, SKOS, is_built_in


def write_fragments(corpus: Corpus, destination: Destination) -> None:
    """Write a directory for each component, with a file for each community that implements it."""
    communities = read_communities(corpus)
    component_of = read_component_labels(corpus)
    terms_of = group_values_by_key(corpus.table("Term-IN_COMMUNITY-Community"), "target", "source")
    axioms_of = group_values_by_key(corpus.table("Axiom-IN_FRAGMENT-Community"), "target", "source")
    files: dict[str, str | bytes] = {}
    axiom_count = 0
    for ontology in corpus:
        axiom_count += len(ontology.axioms)
        formatter = _FragmentFormatter(ontology)
        for community in communities.filter(pc.field("ontology") == ontology.id).to_pylist():
            community_id = community["id"]
            files[get_fragment_path(community, component_of[community_id])] = (
                formatter.format_turtle(
                    community,
                    component_of[community_id],
                    terms_of[community_id],
                    axioms_of[community_id],
                )
            )
    skipped_ids = set(corpus.ids) - set(communities["ontology"].to_pylist())
    destination.note_skipped_ontologies("with no communities", skipped_ids)
    exported_count = sum(
        len({axiom for community_id in community_ids for axiom in axioms_of[community_id]})
        for community_ids in group_values_by_key(communities, "ontology", "id").values()
    )
    destination.note_count(
        "Axioms left out, in no fragment", axiom_count - exported_count, axiom_count
    )
    destination.write_directory(files, "fragments")


def get_fragment_path(community: Mapping[str, Any], component: str) -> str:
    """Return the relative path at which `write_fragments` writes `community`."""
    name = "-".join(
        to_file_name(text)[:40] for text in (community["ontology"], community["terms"][0])
    )
    return f"{to_file_name(component)[:60]}/{name}-{community['id'][-8:]}.ttl"


def write_fragment(corpus: Corpus, destination: Destination, community_id: str) -> None:
    """Write the community `community_id` as one file."""
    communities = read_communities(corpus).filter(pc.field("id") == community_id).to_pylist()
    if not communities:
        raise NothingToExportError(f"the community {community_id!r} is of another ontology")
    terms, axiom_ids = (
        corpus.table(name).filter(pc.field("target") == community_id)["source"].to_pylist()
        for name in ("Term-IN_COMMUNITY-Community", "Axiom-IN_FRAGMENT-Community")
    )
    formatter = _FragmentFormatter(corpus.ontology(communities[0]["ontology"]))
    component = read_component_labels(corpus)[community_id]
    destination.write_file(formatter.format_turtle(communities[0], component, terms, axiom_ids))


class _FragmentFormatter:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._broader = Hierarchy(ontology.parents).parents_of
        ids = ontology.make_axiom_ids(ontology.axioms).to_pylist()
        self._axiom_of = dict(zip(ids, ontology.get_axiom_trees(), strict=True))
        columns = ["iri", "kind", "label", "label_rank", "definition"]
        self._term_of = {t["iri"]: t for t in ontology.known_terms.select(columns).to_pylist()}

    def format_turtle(
        self, community: dict[str, Any], component: str, terms: list[str], axiom_ids: list[str]
    ) -> str:
        document = TurtleDocument({"obo": OBO, **self._ontology.prefixes, "skos": SKOS})
        iri = f"urn:ontoatlas:{quote(community['id'])}"
        comment = f"How {self._ontology.id} models {component}."
        document.add_triple(iri, "a", "owl:Ontology")
        document.add_triple(iri, "rdfs:label", document.format_literal(community["label"]))
        document.add_triple(iri, "rdfs:comment", document.format_literal(comment))
        if self._ontology.iri:
            document.add_triple(iri, "rdfs:seeAlso", document.format_iri(self._ontology.iri))

        axioms = [self._axiom_of[axiom_id] for axiom_id in axiom_ids]
        for term in dict.fromkeys([*terms, *_iterate_entities(axioms)]):
            self._describe_term(document, self._term_of[term], is_member=term in terms)
        for axiom in axioms:
            document.add_axiom(axiom)
        return document.to_turtle()

    def _describe_term(
        self, document: TurtleDocument, term: dict[str, Any], is_member: bool
    ) -> None:
        iri = term["iri"]
        if term["kind"] == "concept":
            document.add_triple(iri, "a", document.format_iri(SKOS + "Concept"))
            for parent in self._broader.get(iri, ()):
                document.add_triple(
                    iri, document.format_iri(SKOS + "broader"), document.format_iri(parent)
                )
        else:
            document.declare_entity(make_leaf(OP_OF_KIND[term["kind"]], iri))
        if term["label"] and term["label_rank"] != LabelRank.LOCAL_NAME:
            document.add_triple(iri, "rdfs:label", document.format_literal(term["label"]))
        if term["definition"] and is_member:
            document.add_triple(iri, "rdfs:comment", document.format_literal(term["definition"]))


def _iterate_entities(axioms: list[Expression]) -> Iterator[str]:
    return (iri for axiom in axioms for iri in axiom.iter_entities() if not is_built_in(iri))
