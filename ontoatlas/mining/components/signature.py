"""An ontology's terms, indexed for community detection."""

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import to_lookup_dict
from ontoatlas.mining import schema_org
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import PARENTS
from ontoatlas.model.vocabulary import is_built_in

# OWL API saves an expression that it could not read as a class named Error1, Error2 and so on.
_UNPARSED = "http://org.semanticweb.owlapi/error#"


class Signature:
    def __init__(self, ontology: Ontology, inferred_parents: pa.Table | None = None) -> None:
        def select_iris(condition: pc.Expression) -> set[str]:
            matches = ontology.select_iris(condition).to_pylist()
            return {iri for iri in matches if not (is_built_in(iri) or iri.startswith(_UNPARSED))}

        self.classes = select_iris(pc.field("kind").isin(["class", "concept"])) - {
            *schema_org.DATATYPES
        }
        self.members = select_iris(pc.field("kind") != "datatype") - {*schema_org.DATATYPES}
        """The terms that can be in a community."""
        self.own = select_iris(pc.field("own") & ~pc.field("obsolete"))
        self.obsolete = select_iris(pc.field("obsolete"))
        self.hierarchy = Hierarchy(
            ontology.known_parents, inferred_parents or PARENTS.empty_table()
        )
        labelled = ontology.known_terms.filter(pc.is_valid(pc.field("label")))
        self.label_of: dict[str, str] = to_lookup_dict(labelled, "iri", "label")
