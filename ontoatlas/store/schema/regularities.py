"""The nodes and edges of the regularities stage."""

from ontoatlas.store.schema.declarations import (
    ONTOLOGY,
    Edge,
    Node,
    boolean,
    integer,
    number,
    string,
    strings,
)

STAGE = "regularities"
DECLARATIONS: tuple[Node | Edge, ...] = (
    Node(
        "TermCluster",
        "Two or more terms of one kind with similar usage in an ontology's axioms.",
        (
            ONTOLOGY,
            string("label", "its unique variable, named after the least common subsumer"),
            string("text", "its variable and its first members"),
            string("kind", "such as `class`, `object_property` or `individual`"),
            integer("size", "its members"),
            integer("own_terms", "those of them that are the ontology's own"),
            number("homogeneity", "one minus the mean distance between two members"),
            integer("generalisations", "the stored regularities that describe it"),
            integer("instantiations", "the axioms that they stand for"),
            number("coverage", "the mean fraction of its members that one of them covers"),
            integer("single_axioms", "its further axioms, which share no generalisation"),
        ),
    ),
    Node(
        "Regularity",
        "A generalised axiom that stands for two or more axioms.",
        (
            ONTOLOGY,
            string("kind", "`generalisation`, or `super_generalisation` for a fold of several"),
            string("text", "in Manchester syntax, with labels and variables"),
            string("example", "one of its instantiations"),
            strings("variables", "each with its kind and number of values: `?Size: class (3)`"),
            integer("instantiations", "the axioms or annotations that it stands for"),
            integer("own_instantiations", "those of them that name one of the ontology's terms"),
            integer("generalisations", "how many it folds, those of one axiom included; else 1"),
            boolean("relational", "whether it relates things by a property"),
            boolean("folded", "whether a super-generalisation includes it"),
        ),
    ),
    Node(
        "Uniformity",
        "How regular one ontology is. The last four measures are means over its clusters.",
        (
            ONTOLOGY,
            string(
                "verdict",
                "`irregular`, `regular` or `uniform`, with all annotations counted; "
                "null if it is left to `regularities --measures`",
            ),
            string("reason", "the comparisons that give the verdict"),
            string("policy", "the replacement policy that it was measured with"),
            boolean("annotations", "whether those of all terms counted, not only of SKOS concepts"),
            integer("axioms", "the axioms and annotations that were read"),
            integer("clusters", "its term clusters"),
            integer("clustered_terms", "the terms in them"),
            integer("generalisations", "generalised axioms, those of one axiom included"),
            integer("super_generalisations", "folds of two or more of them"),
            integer("instantiations", "the axioms that the generalisations stand for"),
            number("generalisations_per_cluster", "the paper's MG"),
            number("instantiations_per_generalisation", "the paper's MI"),
            number("coverage", "the paper's mean cluster coverage, from 0 to 1"),
            number("homogeneity", "one minus the mean distance within a cluster"),
        ),
    ),
    Edge("Term", "IN_CLUSTER", "TermCluster", "A member; a term has one cluster per ontology."),
    Edge("Axiom", "INSTANTIATES", "Regularity", "Its generalisation and super-generalisation."),
    Edge(
        "Term",
        "FILLS",
        "Regularity",
        "A value of one of its variables.",
        (string("variable", "the variable, with its `?`"),),
    ),
    Edge(
        "Regularity",
        "DESCRIBES",
        "TermCluster",
        "From a generalisation to each cluster whose members it names.",
        (number("coverage", "the fraction of the cluster that it covers"),),
    ),
    Edge("Regularity", "FOLDS_INTO", "Regularity", "A generalisation's super-generalisation."),
)
