"""Ranks the candidate parents of new and existing terms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.mining.conditional_logit import ChoiceSets
from ontoatlas.mining.parents.class_index import ClassIndex
from ontoatlas.mining.parents.features import Candidates, FeatureExtractor
from ontoatlas.mining.parents.network import load_network
from ontoatlas.mining.parents.training import build_training_examples
from ontoatlas.model.ontology import Ontology

_MAX_TRAINING_CLASSES = 500
_MAX_TRAINING_CELLS = 4_000_000
"""A bound on training classes times all classes, to which the fitting time is proportional."""
_PRIOR_PRECISION = 40.0
_MIN_EVIDENCE_SIMILARITY = 0.2


class ParentScore(NamedTuple):
    iri: str
    label: str
    confidence: float
    """The candidates of one term compete: their confidences sum to less than 1."""
    evidence: tuple[str, ...]


class ParentRanker:
    """Uses the pretrained weights until `fit_weights` adapts them to `ontology`."""

    def __init__(self, ontology: Ontology) -> None:
        self.index = ClassIndex(ontology)
        self._extractor = FeatureExtractor(self.index)
        self._network = load_network()
        self._weights = self._network.output_weights

    def fit_weights(self) -> None:
        """Refit the output layer on the ontology's own classes, with the pretrained one as prior.

        The fewer classes there are, the less the weights change.
        """
        max_count = min(_MAX_TRAINING_CLASSES, _MAX_TRAINING_CELLS // (len(self.index) + 1))
        if examples := build_training_examples(self.index, self._extractor, max_count):
            activations = self._network.compute_activations(examples.features)
            self._weights = ChoiceSets(activations, examples.groups).fit_weights(
                examples.targets, self._network.output_weights, _PRIOR_PRECISION
            )

    def rank_new_term(
        self, label: str, definition: str = "", duplicate: str | None = None
    ) -> list[ParentScore]:
        """Return the candidate parents of a new term, best first.

        `duplicate` is the IRI of a class that is the same term: its subtree is left out.
        """
        if not len(self.index):
            return []
        texts = self.index.encoder.encode_texts([label], [definition])
        excluded = self.index.index_of.get(duplicate or "")
        candidates = self._extractor.extract_candidates(
            texts, None if excluded is None else np.array([excluded])
        )
        confidences = self._predict_confidences(candidates)
        return self._build_scores(candidates, confidences, np.argsort(-confidences, kind="stable"))

    def rank_existing_terms(
        self,
        parents_by_term: Mapping[str, Iterable[str]],
        limit: int = 5,
        *,
        use_definitions: bool = True,
    ) -> dict[str, list[ParentScore]]:
        """Return, for each IRI in `parents_by_term`, its `limit` best parents and the given ones.

        Each list is sorted best first. A term's own parent links and its descendants are not
        evidence. IRIs that are not in `index` are omitted.
        """
        index_of, scores = self.index.index_of, defaultdict[str, list[ParentScore]](list)
        terms = [iri for iri in parents_by_term if iri in index_of]
        for numbers in self._extractor.split_batches(len(terms)):
            batch = [terms[number] for number in numbers]
            required = {
                (query, index_of[parent])
                for query, iri in enumerate(batch)
                for parent in parents_by_term[iri]
                if parent in index_of
            }
            candidates = self._extract_existing(batch, required, use_definitions)
            confidences = self._predict_confidences(candidates)
            order = np.lexsort((-confidences, candidates.queries))
            ranks = np.arange(len(order)) - candidates.queries.searchsorted(candidates.queries)
            pairs = zip(
                candidates.queries.tolist(), candidates.classes[order].tolist(), strict=True
            )
            order = order[(ranks < limit) | np.array([pair in required for pair in pairs], bool)]
            for query, score in zip(
                candidates.queries[order],
                self._build_scores(candidates, confidences, order),
                strict=True,
            ):
                scores[batch[query]].append(score)
        return {iri: scores[iri] for iri in terms}

    def _extract_existing(
        self, iris: Sequence[str], required: set[tuple[int, int]], use_definitions: bool
    ) -> Candidates:
        index = self.index
        classes = np.array([index.index_of[iri] for iri in iris])
        texts = index.encoder.encode_texts(
            [index.labels[each] for each in classes],
            [index.definitions[each] if use_definitions else "" for each in classes],
        )
        queries, parents = np.array(list(required), np.int64).reshape(-1, 2).T
        return self._extractor.extract_candidates(texts, classes, (queries, parents))

    def _predict_confidences(self, candidates: Candidates) -> Floats:
        activations = self._network.compute_activations(candidates.features)
        return ChoiceSets(activations, candidates.queries).predict_probabilities(self._weights)

    def _build_scores(
        self, candidates: Candidates, confidences: Floats, rows: Ints
    ) -> list[ParentScore]:
        return [
            ParentScore(
                self.index.iris[candidates.classes[row]],
                self.index.labels[candidates.classes[row]],
                float(confidences[row]),
                tuple(self._describe_evidence(candidates, row)) or ("no shared wording",),
            )
            for row in rows.tolist()
        ]

    def _describe_evidence(self, candidates: Candidates, row: int) -> Iterator[str]:
        features = candidates.features
        if (
            features["definition_mention_at_head"][row]
            or features["definition_mention_at_start"][row]
        ):
            yield "the definition starts with its name"
        elif features["definition_mention"][row]:
            yield "the definition names it"
        if features["label_mention"][row]:
            is_label = features["label_mention_by_label"][row]
            yield f"the label contains its {'label' if is_label else 'synonym'}"
        elif features["is_contained"][row]:
            yield "the label has all its words"
        elif features["characters_similarity"][row] >= _MIN_EVIDENCE_SIMILARITY:
            yield "its label is similar"
        if count := round(float(np.expm1(features["log_edit_count"][row]))):
            yield f"the labels differ as in {count:,} existing parent link{'s' * (count > 1)}"
        if (child := candidates.nearest_children[row]) >= 0:
            yield f"parent of the similar term '{self.index.labels[child]}'"
        elif features["characters_deeper_votes"][row] or features["definition_deeper_votes"][row]:
            yield "ancestor of similar terms"
        elif features["definition_similarity"][row] >= _MIN_EVIDENCE_SIMILARITY:
            yield "its names and definition have similar words"
