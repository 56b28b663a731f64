"""The schemas of the tables that later steps read from the atlas directory."""

import pyarrow as pa

COMMUNITIES = pa.schema(
    dict.fromkeys(["id", "ontology", "label"], pa.string())
    | dict.fromkeys(["size", "links"], pa.int64())
    | dict.fromkeys(["terms", "keywords", "senses"], pa.list_(pa.string()))
)
WORDS = pa.schema(
    {"community": pa.string(), "word": pa.string(), "weight": pa.float64(), "synset": pa.int32()}
)
# Each edge of an intensional graph: a link, and the IRI, name and community of one of its ends.
GRAPH_EDGES = pa.schema(
    dict.fromkeys(["ontology", "link", "end", "name", "community"], pa.string())
)
NAMES = pa.schema(
    {"community": pa.string(), "name": pa.string(), "role": pa.string(), "weight": pa.float64()}
)
# Each community's central term, at distance 0, and the ancestors of that term.
CENTRES = pa.schema(
    {
        "community": pa.string(),
        "iri": pa.string(),
        "name": pa.string(),
        "distance": pa.int32(),
        "is_class": pa.bool_(),
        "is_top_level": pa.bool_(),
        "definition": pa.string(),
    }
)
CLASS_NAMES = pa.schema(
    {
        "ontology": pa.string(),
        "iri": pa.string(),
        "name": pa.string(),
        "own": pa.bool_(),
        "definition": pa.string(),
    }
)
EQUIVALENT_NAMES = pa.schema(dict.fromkeys(["ontology", "first", "second"], pa.string()))
