"""The labels and definitions of an ontology's terms as TF-IDF vectors."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from ontoatlas.arrays.indexing import Floats, Ints, compute_offsets, expand_ranges
from ontoatlas.arrays.ragged import deduplicate_pairs, factorize_keys
from ontoatlas.arrays.sparse import compute_row_dot_products
from ontoatlas.lexicon.idf import compute_idf
from ontoatlas.lexicon.tokenizer import STOP_WORDS

_PREFIX_LENGTH, _MIN_WORD_LENGTH = 5, 3
_MAX_DEFINITION_LENGTH = 300


class DefinitionVectors:
    """A unit vector for each term. A word's prefix stands for its stem, in any language."""

    def __init__(self, terms: pa.Table) -> None:
        definitions = pc.utf8_slice_codeunits(terms["definition"], 0, _MAX_DEFINITION_LENGTH)
        texts = pc.binary_join_element_wise(
            terms["label"], definitions, " ", null_handling="replace"
        ).combine_chunks()
        words = pc.split_pattern_regex(pc.utf8_lower(texts), r"\PL+")
        flat = pc.list_flatten(words)
        is_content = np.asarray(pc.utf8_length(flat)) >= _MIN_WORD_LENGTH
        is_content &= ~np.asarray(pc.is_in(flat, pa.array(sorted(STOP_WORDS))), bool)
        stems = pc.utf8_slice_codeunits(flat.filter(is_content), 0, _PREFIX_LENGTH)
        encoded = stems.dictionary_encode()
        term, stem = deduplicate_pairs(
            np.asarray(pc.list_parent_indices(words))[is_content], np.asarray(encoded.indices)
        )
        weights = compute_idf(np.bincount(stem), len(terms))[stem]
        weights /= np.sqrt(np.bincount(term, weights**2))[term]
        stem_hashes = np.array(list(map(hash, encoded.dictionary.to_pylist())), np.int64)
        self.stem_counts = np.bincount(term, minlength=len(terms))
        self.stems, self.weights = stem_hashes[stem], weights
        """The entries of all vectors, by term. The hashes are valid in this process only."""


def compute_definition_cosines(
    vectors: Sequence[DefinitionVectors], left: Ints, right: Ints
) -> Floats:
    """Return the cosine of each pair of the rows `left` and `right` of the stacked `vectors`."""
    terms, rows = np.unique(np.append(left, right), return_inverse=True)
    counts = np.concatenate([each.stem_counts for each in vectors])
    entries, _ = expand_ranges(compute_offsets(counts)[terms], counts[terms])
    stems, distinct = factorize_keys(np.concatenate([each.stems for each in vectors])[entries])
    weights = np.concatenate([each.weights for each in vectors])[entries]
    matrix = csr_array(
        (weights, stems, compute_offsets(counts[terms])), (len(terms), len(distinct))
    )
    left_rows, right_rows = rows.reshape(2, -1)
    # Rounding makes ties independent of the order of summation.
    return np.round(compute_row_dot_products(matrix, left_rows, matrix.copy(), right_rows), 9)
