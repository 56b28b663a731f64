"""The topic mining pipeline, from a corpus to tables."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.arrow import group_values_by_key
from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.sparse import count_row_entries
from ontoatlas.mining.options import Options
from ontoatlas.mining.topics.clusters import Cluster, collect_topics
from ontoatlas.mining.topics.concepts import map_untyped_resources, match_class_names
from ontoatlas.mining.topics.corpus_links import CorpusLinks, read_corpus_links
from ontoatlas.mining.topics.domains import build_domain_tables
from ontoatlas.mining.topics.graph import PredicateGraph, build_predicate_graph
from ontoatlas.mining.topics.hpkm import run_hpkm
from ontoatlas.mining.topics.name_similarity import compute_name_similarity
from ontoatlas.mining.topics.names import TopicNames
from ontoatlas.mining.topics.pair_statistics import PairStatistics, compute_pair_statistics
from ontoatlas.mining.topics.pattern_tables import build_pattern_tables
from ontoatlas.mining.topics.phal import find_intermediate_predicates, run_phal
from ontoatlas.mining.topics.predicate_graph_tables import (
    build_association_tables,
    build_count_tables,
    build_topic_pattern_tables,
    get_max_associates,
)
from ontoatlas.mining.topics.questions import build_question_tables
from ontoatlas.mining.topics.rankings import (
    MAX_CONCEPTS,
    build_concept_tables,
    build_predicate_tables,
)
from ontoatlas.mining.topics.schema import LINK_TABLE, TYPE_TABLE, Schema
from ontoatlas.mining.topics.schema_tables import build_schema_tables
from ontoatlas.mining.topics.topic_tables import TopicTableBuilder
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Tables, build_note_tables, merge_results
from ontoatlas.model.tables import deduplicate_rows


def find_topics(ontologies: Iterable[Ontology], options: Options) -> Tables:
    corpus = read_corpus_links(ontologies)
    if not len(corpus.links):
        return build_note_tables(
            "No topics: no property has a domain, a range, a restriction or a link."
        )
    graph = _build_normalised_graph(corpus, options)
    statistics = compute_pair_statistics(graph, options.boundary, options.max_predicate_patterns)

    names = TopicNames(graph, corpus.terms, corpus.subclasses)
    is_connected = count_row_entries(statistics.adjacency) > 0
    unconnected = _group_by_dataset(np.flatnonzero(~is_connected), graph)
    if options.paper_rules:
        # This imports scipy.spatial, which is slow to import.
        from ontoatlas.mining.topics.paper_phal import run_paper_phal

        bottom_up, singletons = run_paper_phal(statistics.association)
        special = [Cluster(singletons)] if len(singletons) else []
    else:
        name_similarity = compute_name_similarity(names.full_of_predicate)
        bottom_up = run_phal(statistics.association, statistics.adjacency, name_similarity, graph)
        special = unconnected
    topics = collect_topics(bottom_up)
    intermediates = find_intermediate_predicates(
        [topic.members for topic in topics], statistics.step_graph, options.boundary
    )
    added = dict(zip(topics, intermediates, strict=True))
    top_down = run_hpkm(statistics.association, np.flatnonzero(is_connected))

    table_builder = TopicTableBuilder(
        graph, statistics, names, _group_ontologies_by_predicate(corpus.links)
    )
    ranked = table_builder.build_tables("phal", bottom_up, special, added)
    members = {table_builder.make_id("phal", topic): topic.members for topic in topics + special}
    ranked_topics = {topic: members[topic] for topic in ranked["Topic"]["id"].to_pylist()}
    refined = [np.append(t.members, added.get(t, t.members[:0])) for t in topics + special]
    stored = build_schema_tables(corpus, graph, names)
    schema = Schema.from_tables(stored[LINK_TABLE], stored[TYPE_TABLE])
    tables = merge_results(
        stored,
        *(
            build_pattern_tables(counter, statistics.find_pattern_paths(counter), graph, names)
            for counter in statistics.counters
        ),
        *(build_domain_tables(counter, graph) for counter in statistics.counters),
        build_predicate_tables(corpus.links, graph, statistics.counters),
        build_concept_tables(graph, names),
        ranked,
        table_builder.build_tables("hpkm", top_down, unconnected, {}),
        build_association_tables(statistics.association, graph),
        build_count_tables(refined, statistics.counters, graph),
        build_question_tables(ranked_topics, statistics.adjacency, graph, schema),
        build_note_tables(*_make_notes(corpus, graph, statistics)),
    )
    return merge_results(tables, build_topic_pattern_tables(tables, graph))


def _build_normalised_graph(corpus: CorpusLinks, options: Options) -> PredicateGraph:
    equivalences = corpus.get_mapping_pairs(broad=False)
    if options.match_names:
        equivalences += match_class_names(corpus.links, corpus.terms)
    broader = map_untyped_resources(corpus.links)
    if options.broad_matches:
        broader += corpus.get_mapping_pairs(broad=True)
    return build_predicate_graph(corpus.links, equivalences, broader)


def _group_by_dataset(predicates: Ints, graph: PredicateGraph) -> list[Cluster]:
    """Return the paper's special topic of singleton `predicates`, split by dataset."""
    domain = graph.domain_of_predicate[predicates].clip(min=-1)
    return [Cluster(predicates[domain == value]) for value in np.unique(domain)]


def _group_ontologies_by_predicate(links: pa.Table) -> dict[str, list[str]]:
    uses = deduplicate_rows(links.select(["predicate", "ontology"]))
    return group_values_by_key(uses, "predicate", "ontology")


def _make_notes(
    corpus: CorpusLinks, graph: PredicateGraph, statistics: PairStatistics
) -> Iterator[str]:
    if len(graph.datasets) > 1 and not any(counter.cross_domain for counter in statistics.counters):
        yield (
            "No topic spans datasets, as no two of them share a concept. Add a file of mappings "
            "(SSSOM, skos:exactMatch or owl:equivalentClass) to the build to connect them."
        )
    if corpus.bookkeeping_predicates:
        yield (
            "Annotation and metadata predicates, which are in no topic or join: "
            f"{len(corpus.bookkeeping_predicates):,}, such as {corpus.bookkeeping_predicates[0]}."
        )
    stored_count = sum(len(counter.selected.first) for counter in statistics.counters)
    total_count = sum(counter.total for counter in statistics.counters)
    if stored_count < total_count:
        yield (
            f"{stored_count:,} of {total_count:,} predicate patterns are stored; build with a "
            "higher --max-predicate-patterns for more. Topics are computed from all of them."
        )
    if len(graph.concept_iris) > MAX_CONCEPTS:
        yield f"The concept ranking has the top {MAX_CONCEPTS:,} of {len(graph.concept_iris):,}."
    max_associates = get_max_associates(graph)
    if count_row_entries(statistics.association).max() > max_associates:
        edge_count = count_row_entries(statistics.association).clip(max=max_associates).sum()
        yield (
            f"{edge_count:,} of {statistics.association.nnz:,} associations are stored as "
            f"ASSOCIATED_WITH edges: the {max_associates:,} strongest of each predicate."
        )
    if statistics.max_associations:
        yield (
            f"With so many predicates, topics were made from the {statistics.max_associations:,} "
            "best associations of each, so a topic's association is a lower bound."
        )
