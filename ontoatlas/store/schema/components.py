"""The nodes and edges of the components stage."""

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

STAGE = "components"
DECLARATIONS: tuple[Node | Edge, ...] = (
    Node(
        "Link",
        "A property in context: a node of an ontology's intensional graph, between two classes "
        "or between a class and a datatype.",
        (
            ONTOLOGY,
            string("text", "its subject, property and filler, with labels"),
            string("subject", "the IRI of the class that it starts from"),
            string("property", "the IRI of the property"),
            string("filler", "the IRI of the class or datatype that it leads to"),
        ),
    ),
    Node(
        "Community",
        "An observed design pattern: classes and links of one ontology that belong together. "
        "One with no links is a branch of the taxonomy, or a class that names a component.",
        (
            ONTOLOGY,
            string("label", "its central term, and its discriminative WordNet lemmas"),
            integer("size", "its terms"),
            integer("links", "its links"),
            strings("terms", "the names of up to 25 of its terms, the most central first"),
            strings("keywords", "its discriminative lemmas in its ontology, best first"),
            strings("senses", "the WordNet senses of those keywords, such as `writer.n.01`"),
        ),
    ),
    Node(
        "Component",
        "A conceptual component: communities with one concept.",
        (
            string("label", "its unique name"),
            string("description", "its highest-weighted classes and properties"),
            integer("size", "its communities"),
            integer("spread", "the ontologies that implement it"),
            strings("ontologies", "their ids"),
            number("cohesion", "the mean `fit` of its communities"),
            strings("keywords", "its discriminative lemmas, best first"),
            strings("frames", "its discriminative frames, best first"),
        ),
    ),
    Node(
        "Synset",
        "A sense of WordNet 3.0 that some community uses. Its `id` is like `synset/10794014-n`.",
        (string("label", "such as `writer.n.01`"), strings("words", "its synonyms")),
    ),
    Node(
        "SemanticFrame",
        "A frame of FrameNet 1.7 that a sense in use evokes, or an ancestor of one.",
        (string("label", "its name in FrameNet"),),
    ),
    Edge("Link", "HAS_SUBJECT", "Term", "The class that the link starts from."),
    Edge("Link", "HAS_PROPERTY", "Term", "The link's property."),
    Edge("Link", "HAS_FILLER", "Term", "The class or datatype that the link leads to."),
    Edge("Ontology", "HAS_COMMUNITY", "Community", "A community of the ontology."),
    Edge("Community", "HAS_LINK", "Link", "Each link is in one community."),
    Edge(
        "Term",
        "IN_COMMUNITY",
        "Community",
        "A term of the community.",
        (
            string(
                "role",
                "`class`; `property` of one of its links; `end` of one, whose own community is "
                "another; `subclass` or `superclass` of one of its classes, with no links itself",
            ),
            boolean("core", "whether the role is `class` or `property`"),
        ),
    ),
    Edge("Axiom", "IN_FRAGMENT", "Community", "An axiom of the community's OWL fragment."),
    Edge(
        "Community",
        "HAS_SENSE",
        "Synset",
        "The sense chosen for a word of the community.",
        (string("word", "the lemma"), number("weight", "the word's weight in the community")),
    ),
    Edge(
        "Community",
        "IMPLEMENTS",
        "Component",
        "Each community implements one component.",
        (number("fit", "the cosine similarity to the component's centroid"),),
    ),
    Edge("Synset", "EVOKES", "SemanticFrame", "A frame that the sense evokes."),
    Edge(
        "Component",
        "EVOKES",
        "SemanticFrame",
        "A discriminative frame of the component.",
        (number("weight", "the fraction of its words' weight that evokes the frame"),),
    ),
    Edge("SemanticFrame", "INHERITS_FROM", "SemanticFrame", "Inheritance in FrameNet."),
    Edge(
        "Component",
        "INHERITS_FROM",
        "Component",
        "The source's frames inherit from the target's.",
        (number("weight", "the strength; the strongest in the atlas has 1"),),
    ),
    Edge(
        "Component",
        "KIND_OF",
        "Component",
        "Central classes of the source have the target's concept as a superclass.",
        (number("weight", "the fraction of the source's communities with such a class"),),
    ),
)
