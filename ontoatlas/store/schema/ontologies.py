"""The asserted content of the sources, and the state of the build."""

from ontoatlas.store.schema.declarations import (
    ONTOLOGY,
    Edge,
    Node,
    boolean,
    integer,
    string,
    strings,
)

STAGE = "load"
DECLARATIONS: tuple[Node | Edge, ...] = (
    Node(
        "Ontology",
        "A loaded file, with its modules. Its `id` is the file's name without the format and "
        "compression extensions; where names clash, `name.ext` or `directory/name.ext`.",
        (
            string("iri", "the ontology IRI, if the file has one"),
            string("version", "the version IRI or version string"),
            string("syntax", "the syntax that the file is written in"),
            strings("imports", "the IRIs that it imports"),
            strings("files", "the relative paths of its root file and modules", default=()),
            integer("classes", "classes in the file's own signature"),
            integer("terms", "own terms of every kind"),
            integer("logical_axioms", "distinct logical axioms"),
            integer("class_axioms", "trees that axiom patterns are mined from"),
            integer("schema_links", "type-level links of linked data"),
            integer("min_support", "the threshold that its axiom patterns were mined at"),
            strings("stages", "the stages that were run on it"),
        ),
    ),
    Node(
        "Build",
        "The state of the atlas; there is one.",
        (strings("stages", "the stages whose cross-ontology results are stored"),),
    ),
    Node(
        "Note",
        "A message from a stage, such as why its result is empty.",
        (
            string("ontology", "the id of the ontology; empty for the whole corpus"),
            string("stage", "the stage that wrote it"),
            string("text", "the message"),
            string("code", "`threshold-raised` or `general`; null if an earlier release wrote it"),
        ),
    ),
    Node(
        "Term",
        "A class, property, datatype, individual or SKOS concept. Its `id` is its IRI, and it is "
        "one node however many ontologies use it.",
        (
            string("curie", "the short form of the IRI"),
            string("label", "its name; null if it has none and its IRI is not made of words"),
            string(
                "kind",
                "`class`, `object_property`, `data_property`, `annotation_property`, `datatype`, "
                "`individual` or `concept`",
            ),
            strings("synonyms", "its other names: the union of the next four"),
            strings("exact_synonyms", "names with the same meaning", default=()),
            strings("broad_synonyms", "names with a broader meaning", default=()),
            strings("narrow_synonyms", "names with a narrower meaning", default=()),
            strings("related_synonyms", "names with a related or unstated scope", default=()),
            strings("translations", "its labels and synonyms in other languages", default=()),
            strings("translation_languages", "the language tag of each translation", default=()),
            string("definition", "its textual definition"),
            string("comment", "its `rdfs:comment` values, joined by line breaks"),
            strings("xrefs", "its cross-references"),
            strings("subsets", "the local names of its subsets", default=()),
            strings("alt_ids", "the ids that were merged into it", default=()),
            boolean("obsolete", "whether it is deprecated or a merged id"),
            strings(
                "replacements", "the IRIs of the terms that replace it, loaded or not", default=()
            ),
        ),
    ),
    Node(
        "Axiom",
        "A logical axiom.",
        (
            ONTOLOGY,
            string("kind", "such as `sub_class_of`, `equivalent_classes` or `domain`"),
            string("text", "in Manchester syntax, with labels"),
            string("file", "the file that states it, relative to the directory of the root file"),
        ),
    ),
    Edge("Ontology", "DEFINES", "Term", "One of the ontology's own terms."),
    Edge("Ontology", "MENTIONS", "Term", "A term that it uses and that is not its own."),
    Edge("Term", "HAS_AXIOM", "Axiom", "An axiom about the term."),
    Edge(
        "Term",
        "SUBCLASS_OF",
        "Term",
        "A named superclass, the genus of a definition, or a broader SKOS concept.",
        (
            ONTOLOGY,
            boolean(
                "inferred",
                "whether it is a direct subsumption that is only entailed",
                default=False,
            ),
        ),
    ),
    Edge("Term", "SUBPROPERTY_OF", "Term", "A named superproperty.", (ONTOLOGY,)),
    Edge(
        "Term",
        "EQUIVALENT_TO",
        "Term",
        "An equivalent named class or property; there is an edge each way.",
        (ONTOLOGY,),
    ),
    Edge(
        "Term",
        "DISJOINT_WITH",
        "Term",
        "A named class that is stated to be disjoint; there is an edge each way.",
        (ONTOLOGY,),
    ),
    Edge(
        "Term",
        "PART_OF",
        "Term",
        'A whole that the term is part of, by BFO:0000050 or an ontology\'s own "part of". It is '
        "also a `RELATED` edge.",
        (ONTOLOGY,),
    ),
    Edge(
        "Term",
        "REPLACED_BY",
        "Term",
        "The replacement of an obsolete term or a merged id.",
        (ONTOLOGY,),
    ),
    Edge("Term", "INSTANCE_OF", "Term", "A named class of an individual.", (ONTOLOGY,)),
    Edge(
        "Term",
        "RELATED",
        "Term",
        "A restriction with a named filler in the class's superclass or definition, a fact "
        "about two individuals, a `skos:related` link, or a type-level link of linked data.",
        (
            ONTOLOGY,
            string("property", "the property's IRI"),
            string(
                "quantifier",
                "`some`, `only`, `value`, `min`, `max` or `exactly`; `fact` between individuals "
                "or concepts; `link` between the types of a schema",
            ),
            integer("cardinality", "the number after `min`, `max` or `exactly`"),
            string("dataset", "for a `link`, the dataset that has it"),
            integer("count", "for a `link`, its number of triples, if the schema gives one"),
        ),
    ),
)
