"""The nodes and edges of the deviations stage."""

from ontoatlas.store.schema.declarations import ONTOLOGY, Edge, Node, number, string, strings

STAGE = "deviations"
DECLARATIONS: tuple[Node | Edge, ...] = (
    Node(
        "Deviation",
        "A term's deviation from a pattern of its own ontology, as `check` reports it.",
        (
            ONTOLOGY,
            string("text", "why it is a finding, in a sentence"),
            string("finding", "its id in the output of `check`, in baselines and in waivers"),
            string("rule", "its kind, such as `missing-definition` or `wrong-filler`"),
            number("confidence", "the estimated probability that it is correct"),
            strings(
                "evidence", "an error's justification, or axioms of terms that follow the pattern"
            ),
            strings("suggestion", "the axioms to add, in functional syntax"),
            strings("removal", "the axioms to remove, in functional syntax"),
            strings("repair", "the same changes in Manchester syntax, with labels"),
            string("severity", "`error`, `warning` or `suggestion`"),
            string("template", "what a suggestion has in common with others; else empty"),
        ),
    ),
    Edge("Term", "HAS_DEVIATION", "Deviation", "A finding about the term."),
    Edge("Deviation", "UNLIKE", "Term", "A term that follows the pattern, given as an example."),
)
