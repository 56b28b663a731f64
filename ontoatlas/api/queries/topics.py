"""Topics, questions and join chains across datasets."""

import json
import os
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ontoatlas.api.errors import NotFoundError, create_unknown_ontology_error, format_suggestion
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import (
    Concept,
    JoinRow,
    QuestionRow,
    TopicPredicateRow,
    TopicRow,
    get_columns,
)
from ontoatlas.mining.topics.schema import JOIN_ENDS, LINK_TABLE, SUBCLASS_TABLE, TYPE_TABLE
from ontoatlas.model.errors import AtlasError

if TYPE_CHECKING:
    from ontoatlas.mining.topics.hop_graph import HopGraph
    from ontoatlas.mining.topics.joins import Chain
    from ontoatlas.mining.topics.type_graph import TypeGraph

_METHODS = ("phal", "hpkm")
_MAX_HOPS = 8


def list_topics(
    reader: Reader, ontology: str | None, limit: int | None, method: str
) -> Rows[TopicRow]:
    if method not in _METHODS:
        raise AtlasError(f"there is no method {method!r}; the methods are phal and hpkm")
    rows = reader.run_query("topics", ontology=ontology, method=method, limit=limit)
    if ontology and not rows:
        names = {row["id"] for row in reader.run_query("ontologies")}
        names.update(name for row in reader.run_query("topics") for name in row["dataset_names"])
        if ontology not in names:
            raise create_unknown_ontology_error(ontology, sorted(names))
    return reader.add_stage_notes(rows, "topics")


def list_questions(reader: Reader, topic: str | None, limit: int | None) -> Rows[QuestionRow]:
    rows = reader.run_query("questions", topic=topic, limit=limit)
    for row in rows:
        row["graph"] = json.loads(row["graph"])
    return reader.add_stage_notes(rows, "topics")


def find_joins(
    reader: Reader, source: str, target: str, limit: int, hops: int, across_datasets: bool
) -> Rows[JoinRow]:
    from ontoatlas.mining.topics.joins import SearchStatistics, find_best_chains

    if not 1 <= hops <= _MAX_HOPS:
        raise AtlasError(f"hops must be from 1 to {_MAX_HOPS}, got {hops}")
    validate_limit(limit)
    rows: Rows[JoinRow] = Rows(columns=get_columns(JoinRow))
    graph = reader.get_cached(_load_type_graph)
    if graph is None:
        return reader.add_stage_notes(rows, "topics")
    endpoints = _resolve_concept(reader, source, graph), _resolve_concept(reader, target, graph)
    statistics = SearchStatistics()
    # Chains are enumerated lazily, so one extra chain detects truncation but gives no total.
    chains = find_best_chains(
        reader.get_cached(_build_moves), *endpoints, hops, limit + 1, statistics, across_datasets
    )
    rows += map(_create_join_row, chains[:limit])
    if len(chains) > limit:
        rows.notes.append(
            f"Showing the best {limit:,} chains; there are more. "
            "Raise the limit (--limit, or the parameter `limit`) for them."
        )
    if statistics.unextended_count:
        rows.notes.append(
            f"The search reached its work budget and did not extend "
            f"{statistics.unextended_count:,} partial chains, so chains may be missing."
        )
    elif not chains:
        rows.notes.append(
            f"No chain of up to {hops} predicates leads from {source} to {target}"
            f"{' across datasets' * across_datasets}. "
            "Allow more with --hops, or add a file of mappings to the build."
        )
    return rows


def get_join(reader: Reader, chain_id: str) -> Rows[JoinRow]:
    return Rows([_create_join_row(_find_chain(reader, chain_id))], get_columns(JoinRow))


def get_sparql(reader: Reader, question_id: str) -> str:
    """Return the SPARQL of the question, chain or predicate pattern `question_id`."""
    import numpy as np

    from ontoatlas.mining.topics.joins import ID_PREFIX
    from ontoatlas.mining.topics.query_graph import QueryGraph

    if question_id.startswith(ID_PREFIX):
        return _find_chain(reader, question_id).to_query().to_sparql()
    if question_id.partition("/")[0] not in JOIN_ENDS:
        return str(reader.run_query("question-sparql", question=question_id)[0]["sparql"])
    path = reader.run_query("pattern-predicates", pattern=question_id)
    graph = reader.get_cached(_load_type_graph)
    assert graph, "a pattern is made of links"
    schema = graph.extract_schema(
        np.concatenate([graph.find_links(row["predicate"]) for row in path])
    )
    joins = [
        schema.find_best_join(left["predicate"], right["predicate"], JOIN_ENDS[left["kind"]])
        for left, right in pairwise(path)
    ]
    # A pattern constrains only its predicates, not the types at which they join.
    return QueryGraph.from_joins(schema, list(filter(None, joins)), typed=False).to_sparql()


def run_question(
    reader: Reader,
    question: str,
    files: Sequence[str | os.PathLike[str]],
    endpoint: str | None,
    limit: int | None,
    timeout: float,
) -> Rows:
    """Return the rows of `question`, a SELECT query or an id, from `files` or `endpoint`."""
    from ontoatlas.api.sparql import run_select

    query = question if "{" in question else get_sparql(reader, question)
    return run_select(query, list(files), endpoint, limit, timeout)


def list_topic_predicates(reader: Reader, topic: str, max_concepts: int) -> Rows[TopicPredicateRow]:
    """Return the predicates of `topic`, so that any prefix shows the links between its datasets."""
    predicates = reader.run_query("topic-predicates", topic=topic)
    graph = reader.get_cached(_load_type_graph)
    rows: Rows[TopicPredicateRow] = Rows(columns=get_columns(TopicPredicateRow))
    if graph is None:
        return rows
    from ontoatlas.mining.topics.topic_graph import rank_topic_members

    for member in rank_topic_members(graph, {row["predicate"]: row["core"] for row in predicates}):
        subjects, objects = (
            [_create_concept(graph, *pair) for pair in end[:max_concepts]] for end in member.ends
        )
        rows.append(
            TopicPredicateRow(
                predicate=member.predicate,
                label=member.name,
                core=member.is_core,
                dataset=member.dataset,
                subjects=subjects,
                more_subjects=len(member.ends[0]) - len(subjects),
                objects=objects,
                more_objects=len(member.ends[1]) - len(objects),
            )
        )
    return rows


def _create_concept(graph: TypeGraph, concept_index: int, type_index: int) -> Concept:
    return Concept(
        concept=graph.concepts[concept_index].as_py(),
        id=graph.iris[type_index].as_py(),
        label=graph.names[type_index].as_py(),
        generic=bool(graph.is_generic[type_index]),
    )


def _create_join_row(chain: Chain) -> JoinRow:
    links = [hop.link for hop in chain.hops]
    triple_counts = [link.triples for link in links if link.triples]
    query = chain.to_query().to_row()
    return JoinRow(
        chain=chain.to_text(),
        dataset_names=query["dataset_names"],
        hops=len(links),
        cost=round(chain.path.cost, 3),
        triples=min(triple_counts) if len(triple_counts) == len(links) else None,
        mapped=query["mapped"],
        caveats=chain.list_caveats(),
        predicates=[link.predicate for link in links],
        text=query["text"],
        sparql=query["sparql"],
        graph=query["graph"],
        id=chain.id,
    )


def _load_type_graph(reader: Reader) -> TypeGraph | None:
    from ontoatlas.mining.topics.type_graph import TypeGraph

    tables = map(reader.read_corpus().table, (LINK_TABLE, TYPE_TABLE, SUBCLASS_TABLE))
    links, types, subclasses = tables
    return TypeGraph(links, types, subclasses) if len(links) else None


def _build_moves(reader: Reader) -> HopGraph:
    from ontoatlas.mining.topics.hop_graph import HopGraph

    graph = reader.get_cached(_load_type_graph)
    assert graph
    return HopGraph(graph)


def _find_chain(reader: Reader, chain_id: str) -> Chain:
    from ontoatlas.mining.topics.joins import Chain

    graph = reader.get_cached(_load_type_graph)
    if graph and (chain := Chain.from_id(reader.get_cached(_build_moves), chain_id)):
        return chain
    raise NotFoundError(
        f"the atlas has no chain with the id {chain_id!r}; a build that changes the "
        "datasets changes these ids, so run `ontoatlas joins` again"
    )


def _resolve_concept(reader: Reader, concept: str, graph: TypeGraph) -> set[int]:
    """Return the indices in `graph` of the classes with the IRI, CURIE or name `concept`."""
    name = concept.strip().removeprefix("<").removesuffix(">")
    if indices := graph.find_classes_by_iri(name) or graph.find_classes_by_name(name):
        return set(indices)
    terms = reader.find_terms_by_name(name)
    if indices := [index for term in terms for index in graph.find_classes_by_iri(term["id"])]:
        return set(indices)
    names = sorted({each.lower() for each in graph.names.drop_null().to_pylist()})
    raise NotFoundError(
        f"no predicate leads from or to {name!r}{format_suggestion(name.lower(), names)}; "
        "`ontoatlas query concept-ranking` lists the concepts"
    )
