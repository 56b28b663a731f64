"""The last step of the alignments stage: applies curators' decisions to the scored pairs."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.arrays.indexing import Mask
from ontoatlas.mining.alignment.coherence import OntologyConstraints
from ontoatlas.mining.alignment.mappings import (
    Row,
    build_accepted_row,
    build_proposed_row,
    get_confidence_sort_key,
)
from ontoatlas.mining.alignment.selection import DEFAULT_CONFIDENCE, Candidate, select_alignment
from ontoatlas.mining.options import Options
from ontoatlas.model.decisions import (
    Decision,
    from_decision_table,
    merge_rejections,
    to_decision_table,
)
from ontoatlas.model.results import Corpus, StepCache, Tables

_ENDPOINT_COLUMNS = ["source", "target", "source_ontology", "target_ontology"]
_REVERSED_COLUMNS = ["target", "source", "target_ontology", "source_ontology"]


def mine_alignments(corpus: Corpus, _: Options, cache: StepCache) -> Tables:
    decisions, pairs = read_decisions(corpus), corpus.table("scored_pairs")
    if not len(pairs):
        return {}
    is_selected, selections = _select_uncached_pairs(Alignments(corpus), pairs, decisions, cache)
    tables = {
        "Term-CANDIDATE-Term": _build_candidate_edges(pairs, is_selected, decisions),
        "chosen_pairs": pa.table({"chosen": is_selected}),
        "selections": selections,
    }
    return tables | ({"chosen_under": to_decision_table(decisions)} if decisions else {})


def _select_uncached_pairs(
    alignments: Alignments, pairs: pa.Table, decisions: Sequence[Decision], cache: StepCache
) -> tuple[Mask, pa.Table]:
    """Return the result of `select_pairs`, and for each two ontologies a cache key with the
    positions of the selected candidates among theirs.
    """
    cached = cache.read_table("selections")
    cached_positions = dict(iter_tuples(cached, "key", "positions")) if len(cached) else {}
    decisions_key = cache.compute_key((), decisions)
    is_selected, positions_by_key = np.zeros(len(pairs), bool), {}
    for ontology_ids, candidates in _group_confident_pairs(pairs).items():
        key = cache.compute_key(ontology_ids, decisions_key, [each[:3] for each in candidates])
        if (positions := cached_positions.get(key)) is None:
            selected = set(alignments.select_candidates(ontology_ids, candidates, decisions))
            positions = [position for position, each in enumerate(candidates) if each in selected]
        is_selected[[candidates[position].pair_index for position in positions]] = True
        positions_by_key[key] = positions
    columns = {
        "key": pa.array(positions_by_key.keys(), pa.string()),
        "positions": pa.array(positions_by_key.values(), pa.list_(pa.int32())),
    }
    return is_selected, pa.table(columns)


def read_decisions(corpus: Corpus) -> list[Decision]:
    """Return the curator's decisions and the files' rejections that those do not overrule."""
    decisions, rejections = (
        from_decision_table(corpus.table(name)) for name in ("decisions", "rejections")
    )
    return merge_rejections(decisions, rejections)


class Alignments:
    """The alignments of a build under the current decisions, which may differ from the build's."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._get_constraints = cache(self._read_constraints)

    @cached_property
    def pairs(self) -> pa.Table:
        return self._corpus.table("scored_pairs")

    def build_candidate_edges(self, decisions: Sequence[Decision]) -> pa.Table:
        """Return the `CANDIDATE` edges that a build would write under `decisions`."""
        decisions = merge_rejections(
            decisions, from_decision_table(self._corpus.table("rejections"))
        )
        return _build_candidate_edges(self.pairs, self.get_selection_mask(decisions), decisions)

    def get_selection_mask(self, decisions: Sequence[Decision]) -> Mask:
        """Return whether each of `pairs` is in the final alignment under `decisions`.

        The selection is recomputed only for pairs of ontologies that a changed decision affects.
        """
        stored = self._corpus.table("chosen_pairs")
        if not len(stored):
            return self.select_pairs(self.pairs, decisions)
        is_selected = np.array(stored["chosen"], bool)
        changed = set(decisions) ^ set(from_decision_table(self._corpus.table("chosen_under")))
        if changed:
            ontologies_by_term = _find_ontologies_by_term(self._corpus, changed)
            affected = {
                frozenset(ontologies)
                for decision in changed
                for ontologies in product(
                    ontologies_by_term[decision.subject], ontologies_by_term[decision.object]
                )
            }
            is_affected = _build_pair_mask(self.pairs.select(_ENDPOINT_COLUMNS[2:]), affected)
            is_selected[is_affected] = self.select_pairs(self.pairs.filter(is_affected), decisions)
        return is_selected

    def select_pairs(self, pairs: pa.Table, decisions: Sequence[Decision]) -> Mask:
        is_selected = np.zeros(len(pairs), bool)
        for ontology_ids, candidates in _group_confident_pairs(pairs).items():
            selected = self.select_candidates(ontology_ids, candidates, decisions)
            is_selected[[candidate.pair_index for candidate in selected]] = True
        return is_selected

    def select_candidates(
        self,
        ontology_ids: tuple[str, str],
        candidates: list[Candidate],
        decisions: Sequence[Decision],
    ) -> list[Candidate]:
        source, target = map(self._get_constraints, ontology_ids)
        return select_alignment(candidates, source, target, decisions).candidates

    def _read_constraints(self, ontology_id: str) -> OntologyConstraints:
        return OntologyConstraints(self._corpus.ontology(ontology_id))


def _group_confident_pairs(pairs: pa.Table) -> dict[tuple[str, str], list[Candidate]]:
    """Return the `pairs` that score at least `DEFAULT_CONFIDENCE`, by their ontologies' ids."""
    confident_indices = np.flatnonzero(np.asarray(pairs["score"]) >= DEFAULT_CONFIDENCE)
    columns = [
        pairs[name].take(confident_indices).to_pylist() for name in (*_ENDPOINT_COLUMNS, "score")
    ]
    candidates_by_ontologies = defaultdict(list)
    for pair_index, source_iri, target_iri, source, target, score in zip(
        confident_indices, *columns, strict=True
    ):
        candidates_by_ontologies[source, target].append(
            Candidate(source_iri, target_iri, score, pair_index)
        )
    return candidates_by_ontologies


def _build_candidate_edges(
    pairs: pa.Table, is_selected: Mask, decisions: Sequence[Decision]
) -> pa.Table:
    accepted = {decision.pair for decision in decisions if decision.is_equivalence}
    dropped = {decision.pair for decision in decisions if decision.is_conclusive} - accepted
    terms = pairs.select(_ENDPOINT_COLUMNS[:2])
    aligned = pa.array(is_selected | _build_pair_mask(terms, accepted))
    edges = pairs.select([*_ENDPOINT_COLUMNS, "score", "evidence"]).append_column(
        "aligned", aligned
    )
    edges = edges.filter(~_build_pair_mask(terms, dropped)).filter(
        pc.field("source") != pc.field("target")
    )
    reversed_edges = edges.rename_columns(
        dict(zip(_ENDPOINT_COLUMNS, _REVERSED_COLUMNS, strict=True))
    )
    return pa.concat_tables([edges, reversed_edges.select(edges.column_names)])


def list_atlas_mappings(corpus: Corpus) -> list[Row]:
    """Return the final alignments and the accepted mappings of the ontologies in `corpus.ids`.

    Each row also has `subject_source`, which is one of those ontologies, and `object_source`.
    """
    decisions, alignments = read_decisions(corpus), Alignments(corpus)
    requested_ids, pairs = set(corpus.ids), []
    if len(alignments.pairs):
        selected = alignments.pairs.filter(alignments.get_selection_mask(decisions))
        # A term that two ontologies describe is one node, and needs no mapping to itself.
        pairs = selected.filter(pc.field("source") != pc.field("target")).to_pylist()
    mapped_iris = {pair[end] for pair in pairs for end in _ENDPOINT_COLUMNS[:2]}.union(
        *(d.pair for d in decisions)
    )
    if not mapped_iris:
        return []
    terms = corpus.table("Term").select(["id", "label"])
    terms = terms.filter(pc.is_in(terms["id"], pa.array(mapped_iris, pa.string())))
    label_by_iri = dict(zip(terms["id"].to_pylist(), terms["label"].to_pylist(), strict=True))
    rows = []
    for pair in pairs:
        if pair["source_ontology"] in requested_ids or pair["target_ontology"] in requested_ids:
            names = (
                _ENDPOINT_COLUMNS if pair["source_ontology"] in requested_ids else _REVERSED_COLUMNS
            )
            source_iri, target_iri, source, target = (pair[name] for name in names)
            row = build_proposed_row(
                source_iri, target_iri, pair["score"], pair["evidence"], label_by_iri
            )
            rows.append(row | {"subject_source": source, "object_source": target})
    owner_by_iri = {
        iri: ontology_ids[0]
        for iri, ontology_ids in _find_ontologies_by_term(corpus, decisions).items()
    }
    for decision in decisions:
        if decision.accepted and decision.pair <= owner_by_iri.keys():
            orientations = sorted(
                [decision, decision.to_inverse()], key=lambda d: owner_by_iri[d.subject]
            )
            for oriented in [
                oriented
                for oriented in orientations
                if owner_by_iri[oriented.subject] in requested_ids
            ][:1]:
                sources = {
                    "subject_source": owner_by_iri[oriented.subject],
                    "object_source": owner_by_iri[oriented.object],
                }
                rows.append(build_accepted_row(oriented, label_by_iri) | sources)
    return sorted(rows, key=get_confidence_sort_key)


def describe_omissions(corpus: Corpus) -> list[str]:
    """Return sentences that count the mappings of the atlas that `list_atlas_mappings` omits."""
    decisions = read_decisions(corpus)
    accepted = [decision for decision in decisions if decision.accepted]
    known_terms = _find_ontologies_by_term(corpus, accepted).keys()
    stated = corpus.table("Term-MAPS_TO-Term").filter(pc.field("ontology") != "")
    counts = {
        "rejected pairs": len({d.pair for d in decisions if d.is_conclusive and not d.accepted}),
        "accepted mappings with a term that is not in the atlas": sum(
            not decision.pair <= known_terms for decision in accepted
        ),
        "mappings that loaded files state (`ontoatlas query stated-mappings`)": len(stated),
    }
    return [
        f"Not included, {description}: {count:,}." for description, count in counts.items() if count
    ]


def _find_ontologies_by_term(
    corpus: Corpus, decisions: Collection[Decision]
) -> dict[str, list[str]]:
    """Return, for each term in `decisions`, its defining and then its mentioning ontologies."""
    iris = pa.array([iri for decision in decisions for iri in decision.pair], pa.string())
    ontologies_by_term = defaultdict(list)
    for edge in ("DEFINES", "MENTIONS") if decisions else ():
        edges = corpus.table(f"Ontology-{edge}-Term")
        for row in edges.filter(pc.is_in(edges["target"], iris)).to_pylist():
            ontologies_by_term[row["target"]].append(row["source"])
    return ontologies_by_term


def _build_pair_mask(endpoints: pa.Table, pairs: set[frozenset[str]]) -> Mask:
    """Return whether each row of the two columns of `endpoints` is in `pairs`."""
    is_member = np.array(pc.is_in(endpoints[0], pa.array(set().union(*pairs), pa.string())), bool)
    candidate_rows = zip(*endpoints.filter(is_member).to_pydict().values(), strict=True)
    is_member[is_member] = [frozenset(pair) in pairs for pair in candidate_rows]
    return is_member
