"""Finds the class names of a corpus that are synonyms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import pyarrow as pa

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.components.centres import Centre
from ontoatlas.mining.components.concepts import (
    compute_noun_priors,
    find_head_concepts,
    get_hypernym_distances,
    is_generic_label,
    parse_concept,
)
from ontoatlas.mining.components.documents import lemmatize_label

MIN_SHARED_SENSE_PRIOR = 0.5
MAX_HYPERNYM_STEPS = 2
MIN_DEFINING_FRACTION = 0.25

type _Pair = tuple[str, str]


class SynonymIndex:
    """Maps the key of a concept to that of its most frequent synonym.

    Two names are synonyms if an ontology states that such classes are equivalent, if their usual
    WordNet sense is the same, or if their senses are close and each one defines the other. They
    are not if the ontologies distinguish them: as two own classes, or as subclass and superclass.
    """

    def __init__(
        self, centres: list[Centre], class_names: pa.Table, equivalent_names: pa.Table
    ) -> None:
        self._name_of: dict[str, str] = {}
        self._frequency: Counter[str] = Counter()
        for centre in centres:
            if centre.is_class and not is_generic_label(centre.name):
                key, name = parse_concept(centre.name)
                self._name_of[key] = name.lower()
                self._frequency.update([key, *(head.key for head in find_head_concepts(name))])
        self._declaring: dict[str, set[str]] = defaultdict(set)
        self._definitions: dict[str, set[str]] = defaultdict(set)
        columns = "ontology", "name", "own", "definition"
        for ontology, name, own, definition in iter_tuples(class_names, *columns):
            if (key := parse_concept(name).key) in self._name_of:
                self._declaring[key].update([ontology] if own else [])
                self._definitions[key].update([definition] if definition else [])
        self._equating: dict[_Pair, set[str]] = defaultdict(set)
        for ontology, *names in iter_tuples(equivalent_names, "ontology", "first", "second"):
            first, second = (parse_concept(name).key for name in names)
            self._equating[first, second].add(ontology)
            self._equating[second, first].add(ontology)
        stated = set(self._equating)
        self._subsumptions = {
            (parse_concept(centre.name).key, parse_concept(ancestor.name).key)
            for centre in centres
            for ancestor in centre.ancestors
        } - stated
        self._synonyms_of = {key: [key] for key in self._name_of}
        lexical_pairs = list(self._iter_wordnet_pairs())
        self._merge_pairs(lexical_pairs)
        self._merge_pairs(pair for pair in stated if self._name_of.keys() >= set(pair))
        self._lexical_keys = {key for pair in lexical_pairs for key in pair}

    def get_key(self, label: str) -> str:
        """Return the key of the concept of `label`, which is equal for synonyms."""
        key = parse_concept(label).key
        return self._synonyms_of[key][0] if key in self._synonyms_of else key

    def get_head_key(self, phrase: str) -> str:
        """Return the key of `phrase` as a part of a label, where class equivalences do not apply.

        The classes Feature and Place can be equivalent, but an "accessibility feature" is no place.
        """
        key = parse_concept(phrase).key
        return self.get_key(phrase) if key in self._lexical_keys else key

    def list_synonyms(self, key: str) -> list[str]:
        return self._synonyms_of.get(key, [key])

    def _merge_pairs(self, pairs: Iterable[_Pair]) -> None:
        for pair in sorted(pairs):
            left, right = (self._synonyms_of[key] for key in pair)
            if left is not right and not any(map(self._is_distinguished, product(left, right))):
                merged = sorted(left + right, key=lambda key: (-self._frequency[key], key))
                self._synonyms_of |= dict.fromkeys(merged, merged)

    def _is_distinguished(self, pair: _Pair) -> bool:
        left, right = (self._declaring[key] for key in pair)
        distinguishing = (left & right) - self._equating[pair]
        is_declared_twice = 3 * len(distinguishing) > min(len(left), len(right))
        return is_declared_twice or not self._subsumptions.isdisjoint([pair, pair[::-1]])

    def _iter_wordnet_pairs(self) -> Iterator[_Pair]:
        keys_of_synset, usual_keys_of_synset = defaultdict(list), defaultdict(list)
        for key, name in self._name_of.items():
            for synset, prior in compute_noun_priors(name).items():
                keys_of_synset[synset].append(key)
                if prior >= MIN_SHARED_SENSE_PRIOR:
                    usual_keys_of_synset[synset].append(key)
        for keys in usual_keys_of_synset.values():
            yield from combinations(keys, 2)
        close_pairs = {
            pair
            for synset, keys in keys_of_synset.items()
            for hypernym, steps in get_hypernym_distances(synset).items()
            if steps <= MAX_HYPERNYM_STEPS
            for pair in product(keys, keys_of_synset.get(hypernym, ()))
        }
        for left, right in close_pairs:
            if left != right and self._defines(left, right) and self._defines(right, left):
                yield left, right

    def _defines(self, defining_key: str, defined_key: str) -> bool:
        """Return whether the name of `defining_key` is common in the definitions of the other."""
        name, definitions = self._name_of[defining_key], self._definitions[defined_key]
        count = sum(name in _get_first_sentence_lemmas(text) for text in definitions)
        return count >= max(1, MIN_DEFINING_FRACTION * len(definitions))


def _get_first_sentence_lemmas(definition: str) -> tuple[str, ...]:
    return lemmatize_label(definition.partition(". ")[0])
