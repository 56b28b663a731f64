"""The definitions of the technical words that the pages use."""

GLOSSARY = {
    "pattern": "a shape of axiom that recurs, with variables for the parts that differ",
    "support": "the number of axioms, classes or ontologies that have the pattern",
    "size": "the number of nodes in the pattern's syntax tree",
    "maximal": "no larger pattern is frequent, so this is the most specific of its kind",
    "variable": "a name such as ?x, which stands for any term or expression",
    "frame": "the axioms that describe one class",
    "template": "axioms that five or more terms have, each with its own fillers",
    "filler": "the term that takes the position of a variable",
    "DOSDP": "a format of YAML patterns with a table of terms, from which axioms are generated",
    "ROBOT": "an ontology tool that generates axioms from a table",
    "regularity": "an axiom that repeats, with a variable for each cluster",
    "cluster": "terms that occur at the same position in axioms of the same form",
    "homogeneity": "how similar the usage of a cluster's terms is; at 100% it is identical",
    "coverage": "the fraction of a cluster's terms that a regularity applies to",
    "style": (
        "irregular if no axiom repeats, uniform if a few regularities cover most terms, "
        "and otherwise regular"
    ),
    "confidence": "the estimated probability that the result is correct",
    "waive": "to record, with a reason, that a finding needs no repair",
    "inferred": "not stated in the file, but entailed by its axioms",
    "community": "a group of closely linked terms in one ontology",
    "component": "one subject, such as events, with the communities that model it",
    "fit": "how similar a community's words are to those of its whole component",
    "topic": "a group of predicates that connect the same classes",
    "PHAL": "bottom-up clustering, which repeatedly merges the most associated predicates",
    "HPKM": "top-down clustering, which repeatedly splits the predicates by k-means",
    "reacher": "two predicates in a chain: the object of the first is the subject of the second",
    "provider": "two predicates that have the same class as their object",
    "consumer": "two predicates that have the same class as their subject",
    "directional": "two predicates of different datasets, a few steps apart along the arrows",
    "non-directional": "two predicates of different datasets, a few steps apart in any direction",
}
