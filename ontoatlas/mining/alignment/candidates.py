"""The first step of the alignments stage: scores pairs, independently of curators' decisions."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, pairwise
from math import comb
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.arrow import STRINGS
from ontoatlas.arrays.indexing import Floats, Ints, compute_offsets
from ontoatlas.mining.alignment.batching import compute_overlap_matrix, iter_batches
from ontoatlas.mining.alignment.embeddings import compute_model_digest
from ontoatlas.mining.alignment.evidence import format_evidence
from ontoatlas.mining.alignment.mappings import CANDIDATE_CAP_NOTE, LANGUAGE_NOTE, SCREENING_NOTE
from ontoatlas.mining.alignment.matcher import Matching, match_pool
from ontoatlas.mining.alignment.name_extraction import are_different_languages
from ontoatlas.mining.alignment.pool import Task, TermPool
from ontoatlas.mining.alignment.profile import OntologyProfile, build_profile
from ontoatlas.mining.alignment.selection import DEFAULT_CONFIDENCE
from ontoatlas.mining.options import Options
from ontoatlas.model.results import Corpus, StepCache, Tables, build_note_tables

_MIN_SCORE, _MIN_SCORE_OF_DISSIMILAR_NAMES = 0.02, 0.1
_MIN_SIMILARITY = 0.8
_MAX_CANDIDATES_PER_ONTOLOGY = 5
_MAX_UNSCREENED_ONTOLOGIES = 50


class TaskScores(NamedTuple):
    """The result of one task, which depends on its two ontologies and the options alone."""

    pairs: pa.Table
    capped_count: int


def mine_scores(corpus: Corpus, options: Options, cache: StepCache) -> Tables:
    """Return `pair_scores`, and `scored_tasks`: the cache key and row count of each task in it."""
    ontologies = corpus if len(corpus.ids) > 1 else ()
    profiles = [build_profile(ontology, options.match_individuals) for ontology in ontologies]
    profiles = [profile for profile in profiles if profile.names]
    if len(profiles) < 2:
        return {}
    tasks, notes = _plan_tasks(profiles, has_embeddings=bool(options.embeddings))
    scores_by_key = _score_uncached_tasks(tasks, options.embeddings, cache)
    if capped_count := sum(scores.capped_count for scores in scores_by_key.values()):
        notes.append(
            f"{CANDIDATE_CAP_NOTE}: {capped_count:,}. A term keeps its best "
            f"{_MAX_CANDIDATES_PER_ONTOLOGY} in each ontology; "
            "`ontoatlas align --top K` lists more."
        )
    if not any(len(scores.pairs) for scores in scores_by_key.values()):
        notes.insert(0, "No term of one ontology is like a term of another.")
    tables = _to_score_tables(scores_by_key) if scores_by_key else {}
    return tables | (build_note_tables(*notes) if notes else {})


def _plan_tasks(
    profiles: list[OntologyProfile], has_embeddings: bool
) -> tuple[list[Task], list[str]]:
    """Return the pairs of `profiles` to match, and notes on what they will miss."""
    has_overlap = (
        compute_overlap_matrix(profiles)
        if len(profiles) > _MAX_UNSCREENED_ONTOLOGIES
        else np.ones((len(profiles),) * 2, bool)
    )
    tasks, notes, multilingual_count = [], [], 0
    for (left, source), (right, target) in combinations(enumerate(profiles), 2):
        is_multilingual = are_different_languages(source.languages, target.languages)
        multilingual_count += is_multilingual
        if has_overlap[left, right] or (is_multilingual and has_embeddings):
            tasks.append((source, target))
    if skipped_count := comb(len(profiles), 2) - len(tasks):
        notes.append(
            f"{SCREENING_NOTE}: {skipped_count:,} of {comb(len(profiles), 2):,}. "
            "`ontoatlas align` compares any two."
        )
    if multilingual_count and not has_embeddings:
        notes.append(
            f"{LANGUAGE_NOTE}: {multilingual_count:,}. They match only by similar spelling and "
            "structure; `--embeddings default` adds a multilingual model."
        )
    return tasks, notes


def _score_uncached_tasks(
    tasks: list[Task], embeddings: str | None, cache: StepCache
) -> dict[str, TaskScores]:
    """Return the scores of `tasks` by cache key, in an order that does not depend on `cache`."""
    model_digest = compute_model_digest(embeddings) if embeddings and tasks else ""
    key_by_task = {
        task: cache.compute_key((profile.id for profile in task), model_digest)
        for task in chain.from_iterable(iter_batches(tasks))
    }
    scores_by_key = _read_cached_scores(cache)
    uncached_tasks = [task for task, key in key_by_task.items() if key not in scores_by_key]
    for task, scores in score_tasks(uncached_tasks, embeddings):
        scores_by_key[key_by_task[task]] = scores
    return {key: scores_by_key[key] for key in key_by_task.values()}


def _to_score_tables(scores_by_key: dict[str, TaskScores]) -> Tables:
    tables, capped_counts = zip(*scores_by_key.values(), strict=True)
    columns = {
        "key": list(scores_by_key),
        "row_count": list(map(len, tables)),
        "capped_count": capped_counts,
    }
    return {
        "pair_scores": pa.concat_tables(tables).combine_chunks(),
        "scored_tasks": pa.table(columns),
    }


def _read_cached_scores(cache: StepCache) -> dict[str, TaskScores]:
    tasks, pairs = cache.read_table("scored_tasks"), cache.read_table("pair_scores")
    if not tasks.num_columns or not pairs.num_columns:
        return {}
    row_counts, capped_counts = (np.asarray(tasks[name]) for name in ("row_count", "capped_count"))
    keys = tasks["key"].to_pylist()
    return dict(zip(keys, _split_by_task(pairs, row_counts, capped_counts), strict=True))


def _split_by_task(pairs: pa.Table, row_counts: Ints, capped_counts: Ints) -> Iterator[TaskScores]:
    """Yield the next `row_counts[i]` rows of `pairs` with `capped_counts[i]`, for each task i."""
    bounds = pairwise(compute_offsets(row_counts).tolist())
    for (start, end), capped_count in zip(bounds, capped_counts.tolist(), strict=True):
        yield TaskScores(pairs.slice(start, end - start), capped_count)


def score_tasks(tasks: Iterable[Task], embeddings: str | None) -> Iterator[tuple[Task, TaskScores]]:
    for batch in iter_batches(tasks):
        yield from zip(batch, _score_batch(batch, embeddings), strict=True)


def _score_batch(tasks: list[Task], embeddings: str | None) -> Iterator[TaskScores]:
    matching = match_pool(TermPool(tasks), embeddings=embeddings)
    scores = matching.compute_scores()
    pair_indices, capped_indices = _select_stored_pairs(matching, scores)
    iris, pairs = matching.pool.terms["iri"], matching.pairs.select_rows(pair_indices)
    task_of_pair = matching.pool.task_of_term[matching.pairs.left]
    task_indices = task_of_pair[pair_indices]
    columns = {
        "source": iris.take(pairs.left),
        "target": iris.take(pairs.right),
        "source_ontology": pa.array([source.id for source, _ in tasks]).take(task_indices),
        "target_ontology": pa.array([target.id for _, target in tasks]).take(task_indices),
        "score": scores[pair_indices],
        "evidence": pa.array(format_evidence(matching, pair_indices), STRINGS),
    }
    # The pairs are sorted by their left terms, and therefore by task.
    return _split_by_task(
        pa.table(columns),
        np.bincount(task_indices, minlength=len(tasks)),
        np.bincount(task_of_pair[capped_indices], minlength=len(tasks)),
    )


def _select_stored_pairs(matching: Matching, scores: Floats) -> tuple[Ints, Ints]:
    """Return the indices of the confident or top-ranked pairs, and those of the capped pairs."""
    similarity = matching.pairs.similarity
    min_scores = np.where(similarity > 0, _MIN_SCORE, _MIN_SCORE_OF_DISSIMILAR_NAMES)
    pair_indices = np.flatnonzero((scores >= min_scores) | (similarity >= _MIN_SIMILARITY))
    pairs, scores = matching.pairs.select_rows(pair_indices), scores[pair_indices]
    is_top_ranked = pairs.compute_ranks(scores) < _MAX_CANDIDATES_PER_ONTOLOGY
    is_stored = is_top_ranked | (scores >= DEFAULT_CONFIDENCE)
    return pair_indices[is_stored], pair_indices[~is_stored]
