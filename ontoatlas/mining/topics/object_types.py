"""Infers the type of a link's untyped objects from the name of its predicate.

VoID often has no type for objects that another graph describes. A query requires the inferred
type, so a wrong inference gives no rows, and never wrong ones.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.indexing import Ints
from ontoatlas.lexicon.tokenizer import extract_content_words
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.topics.schema import OBJECT, SUBJECT
from ontoatlas.mining.topics.type_graph import TypeGraph
from ontoatlas.model.vocabulary import LITERAL, THING

type Words = tuple[str, ...]


def infer_object_types(graph: TypeGraph) -> tuple[Ints, Ints]:
    """Return the rows of links with untyped objects, and an inferred object type for each.

    The first of these rules that matches applies:

    1. The predicate's name ends with the type's: `commonTaxon` and Taxon.
    2. The predicate has that type in another link, and no other type.
    3. The predicate's name is a hypernym of a role that only this type has: `organism`, where a
       taxon's `host` is a Taxon.

    The last two rules skip a predicate that has literal objects.
    """
    links = graph.links
    untyped = pc.and_(pc.equal(links["object_type"], THING), links["observed"])
    rows = np.flatnonzero(np.asarray(untyped, bool))
    if not len(rows):
        return rows, rows
    types_named: dict[Words, list[int]] = defaultdict(list)
    for index, name in enumerate(graph.types["name"].to_pylist()):
        types_named[tuple(extract_content_words(name))].append(index)
    sole_types = _find_sole_object_types(graph)
    types_of_role = _index_roles_by_hypernym(graph, sole_types)
    is_literal = np.asarray(pc.equal(links["object_type"], LITERAL), bool)
    data_predicates = set(graph.predicate_of_link[is_literal].tolist())

    def iter_candidates(predicate: int, words: Words) -> Iterator[list[int]]:
        yield from (types_named.get(words[start:], []) for start in range(len(words)))
        if predicate not in data_predicates:
            yield [sole_types[predicate][0]] if predicate in sole_types else []
            yield sorted(types_of_role.get(words, ()))

    pairs = [
        (row, type_index)
        for row, name in zip(rows, links["name"].take(pa.array(rows)).to_pylist(), strict=True)
        for words in [tuple(extract_content_words(name))]
        for type_index in next(
            filter(None, iter_candidates(int(graph.predicate_of_link[row]), words)), ()
        )
    ]
    inferred = np.array(pairs, np.int64).reshape(-1, 2)
    return inferred[:, 0], inferred[:, 1]


def _find_sole_object_types(graph: TypeGraph) -> dict[int, tuple[int, int]]:
    """Return the object type and a link's row, for each predicate with exactly one object type."""
    objects = graph.ends_of_link[OBJECT]
    is_typed = np.asarray(graph.links["observed"], bool) & (objects < len(graph.types))
    rows_by_type: dict[int, dict[int, int]] = defaultdict(dict)
    for row in np.flatnonzero(is_typed).tolist():
        rows_by_type[int(graph.predicate_of_link[row])][int(objects[row])] = row
    return {predicate: rows.popitem() for predicate, rows in rows_by_type.items() if len(rows) == 1}


def _index_roles_by_hypernym(
    graph: TypeGraph, sole_types: dict[int, tuple[int, int]]
) -> dict[Words, set[int]]:
    """Return the types by the WordNet hypernyms of their roles.

    A role is the one-word name of a predicate from a type to itself, and so names its instances.
    """
    types_of_role: dict[Words, set[int]] = defaultdict(set)
    for type_index, row in sole_types.values():
        words = extract_content_words(graph.links["name"][row].as_py())
        is_loop = graph.ends_of_link[SUBJECT, row] == type_index
        if is_loop and len(words) == 1 and not graph.is_generic[type_index]:
            wordnet = load_wordnet()
            for sense in wordnet.get_senses(words[0], "n"):
                for hypernym in wordnet.get_hypernyms(sense.synset):
                    types_of_role[(wordnet.get_synset_words(hypernym)[0],)].add(type_index)
    return types_of_role
