"""The nodes and edges of the topics stage."""

from ontoatlas.store.schema.declarations import (
    Edge,
    Node,
    boolean,
    integer,
    number,
    string,
    strings,
)

_KIND = string("kind", "`provider`, `consumer`, `reacher`, `directional` or `non_directional`")
_METHOD = string("method", "the clustering that made it: `phal` or `hpkm`")

STAGE = "topics"
DECLARATIONS: tuple[Node | Edge, ...] = (
    Node(
        "PredicatePattern",
        "A pair of predicates that share a concept, or that a short path of others connects. "
        "Where a kind has very many, the cross-domain and strongest ones are stored.",
        (
            _KIND,
            string("text", "the predicates, and the concepts at which they meet"),
            boolean("cross_domain", "whether the two are used by different datasets"),
            boolean("generic", "whether only a dataset's catch-all type joins them"),
            integer("distance", "the number of steps from the first to the last"),
            number("association", "share or connectivity association, from 0 to 1; 0 if generic"),
        ),
    ),
    Node(
        "PredicatePatternCount",
        "The exact number of patterns of one kind, stored or not.",
        (
            _KIND,
            integer("patterns", "all of them"),
            integer("cross_domain_patterns", "those between different datasets"),
            integer("stored", "those that are `PredicatePattern` nodes"),
        ),
    ),
    Node(
        "Topic",
        "A final cluster of predicates. Each predicate is a core member of one topic per method.",
        (
            string("label", "its main concepts and its most central predicates"),
            _METHOD,
            integer("rank", "its rank among the topics of its method, from 1"),
            integer("predicates", "core members"),
            integer("datasets", "datasets that use a core member"),
            boolean("cross_domain", "whether that is more than one"),
            number("association", "mean diversity-weighted association of distinct core pairs"),
            integer("refined_predicates", "`predicates`, with those that refinement added"),
            integer("refined_datasets", "`datasets`, likewise"),
            number("refined_association", "`association`, likewise"),
            integer("in_degree", "the subject concepts of its core members, summed"),
            integer("out_degree", "their object concepts, summed"),
            number("density", "2E / N(N - 1) of the graph of its core members and their concepts"),
            integer("cross_domain_pairs", "core pairs of different datasets that share a concept"),
            integer("cross_domain_predicates", "core members in such a pair"),
            integer("patterns", "cross-domain patterns of all five kinds between core members"),
            *(
                integer(f"{kind}_patterns", f"those of the kind `{kind}`")
                for kind in ("provider", "consumer", "reacher", "directional", "non_directional")
            ),
            strings("top_predicates", "its three members of highest degree", ()),
            strings("unique_predicates", "the two of highest degree in no other topic", ()),
            strings("dataset_names", "the datasets that use a core member"),
            strings("ontologies", "the ids of the files that those are from"),
            strings("concept_names", "its main concepts"),
            strings("predicate_names", "its core members, the most central first"),
        ),
    ),
    Node(
        "TopicCount",
        "The number of predicates or of concepts, before and after PHAL's clustering.",
        (
            string("feature", "`predicates` or `concepts`"),
            integer("distinct_count", "all of them"),
            integer("dataset_total", "their number in each dataset, summed"),
            integer("cross_domain", "those in a cross-domain pattern"),
            integer("topic_total", "their number in each refined topic, summed"),
            integer("in_share_patterns", "those in a share pattern"),
            integer("in_connectivity_patterns", "those in a connectivity pattern"),
            number("mean_per_topic", "their mean number in a refined topic"),
            integer("max_per_topic", "the maximum"),
            integer("min_per_topic", "the minimum"),
        ),
    ),
    Node(
        "TopicGroup",
        "A level of the topic hierarchy above the topics.",
        (
            string("label", "its main concepts, and predicates if another group has the same"),
            _METHOD,
            integer("level", "its height above the topics"),
            integer("topics", "topics under it"),
            integer("predicates", "their core members"),
            integer("datasets", "datasets that use those"),
        ),
    ),
    Node(
        "Question",
        "A competency question that the predicates of a topic can answer.",
        (
            string("text", "in English"),
            string("sparql", "as a SPARQL query"),
            string("graph", "the query graph, as JSON with `nodes` and `edges`"),
            strings("dataset_names", "the datasets that it needs"),
            boolean("mapped", "whether it crosses a mapping, and so needs `owl:sameAs` links"),
            boolean("spans_topics", "whether its predicates are from two topics"),
            integer("position", "its position by topic rank; those that span topics come last"),
        ),
    ),
    Node(
        "Dataset",
        "A domain: a dataset of linked data, or a plain ontology.",
        (
            string("label", "its name"),
            integer("predicates", "the predicates that it uses"),
            integer("concepts", "the concepts that those lead from or to"),
        ),
    ),
    Node(
        "DatasetRole",
        "What a dataset does in the domain association graph of one kind of pattern.",
        (
            _KIND,
            strings("roles", "`provider`, `consumer` or `balancer`; and maybe `bridger` and `hub`"),
            integer("outgoing", "the sum of `patterns` over its edges to other datasets"),
            integer("incoming", "likewise over the edges from them"),
        ),
    ),
    Node(
        "SchemaConcept",
        "What one or more types are normalised to. The 5,000 of highest degree are stored.",
        (
            string("iri", "the term that its types are mapped to, or else their smallest IRI"),
            string("label", "the most frequent label of its types"),
            integer("rank", "its rank by degree, from 1; generic concepts come last"),
            integer("in_degree", "predicates that lead to it"),
            integer("out_degree", "predicates that start from it"),
            boolean("generic", "whether it is a dataset's catch-all type"),
            integer("datasets", "datasets that use those predicates"),
            strings("dataset_names", "their names"),
        ),
    ),
    Edge(
        "PredicatePattern",
        "HAS_PREDICATE",
        "Term",
        "One of the pair, or a predicate on the best path between them.",
        (integer("position", "its position on the path, from 1"),),
    ),
    Edge(
        "PredicatePattern",
        "MEETS_AT",
        "Term",
        "A type at which one of its predicates meets the next; the first few, if there are many.",
    ),
    Edge(
        "Term",
        "IN_TOPIC",
        "Topic",
        "A predicate of the topic.",
        (boolean("core", "false if refinement added it, to connect two core members"),),
    ),
    Edge(
        "Term",
        "ASSOCIATED_WITH",
        "Term",
        "The predicate graph: from a predicate to its associates, or the strongest ones.",
        (number("weight", "their diversity-weighted association, from 0 to 1"),),
    ),
    Edge(
        "Topic",
        "HAS_PATTERN",
        "PredicatePattern",
        "A stored pattern whose predicates are all in the topic, as core members or not.",
    ),
    Edge("Topic", "HAS_QUESTION", "Question", "A question that uses one of its core members."),
    Edge("Question", "ASKS_BY", "Term", "A predicate of the question."),
    Edge("Term", "NORMALISED_TO", "SchemaConcept", "A concept of the type."),
    Edge(
        "Dataset",
        "USES_PREDICATE",
        "Term",
        "A predicate of the dataset, other than a metadata predicate.",
        (
            integer("in_degree", "its subject types in this dataset"),
            integer("out_degree", "its object types in this dataset"),
            integer("cross_domain_patterns", "the cross-domain share patterns that it is in"),
        ),
    ),
    Edge(
        "Dataset",
        "COLLABORATES_WITH",
        "Dataset",
        "An edge of the domain association graph of one kind of pattern.",
        (
            _KIND,
            integer("patterns", "patterns from a predicate of the source to one of the target"),
            integer("predicates", "the source's predicates in those"),
        ),
    ),
    Edge("Dataset", "PLAYS", "DatasetRole", "Its roles for one kind of pattern."),
    Edge("Topic", "IN_GROUP", "TopicGroup", "The topic's parent group."),
    Edge("TopicGroup", "IN_GROUP", "TopicGroup", "The group's parent group."),
)
