"""Construction of CSR matrices, and vectorised access to their rows."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from ontoatlas.arrays.indexing import Floats, Ints, compute_offsets, expand_ranges
from ontoatlas.arrays.ragged import compute_stable_order, mark_run_starts

type Sparse = csr_array[Any, tuple[int, int]]

_BATCH_SIZE = 50_000


def factorize_names(names: pa.ChunkedArray) -> tuple[list[str], Ints]:
    """Return the sorted distinct `names`, and the index of each name in that list."""
    distinct = pc.unique(names).sort()
    return distinct.to_pylist(), np.asarray(pc.index_in(names, distinct), np.int32)


def build_incidence_matrix(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """Return a binary matrix with a 1 at each (`rows`, `columns`) cell, ignoring duplicates."""
    positions = rows.astype(np.int32), columns.astype(np.int32)
    return binarize_matrix(csr_array((np.ones(len(rows), np.float32), positions), shape=shape))


def build_weighted_matrix(
    rows: Ints, columns: Ints, values: Floats | float, shape: tuple[int, int]
) -> Sparse:
    """Return a matrix with `values` at (`rows`, `columns`); a duplicate cell gets its maximum."""
    weights = np.broadcast_to(np.asarray(values, np.float64), rows.shape)
    cells = rows.astype(np.int64) * shape[1] + columns
    order = compute_stable_order(cells)
    run_starts = np.flatnonzero(mark_run_starts(cells[order]))
    selected, maxima = order[run_starts], np.maximum.reduceat(weights[order], run_starts)
    starts = compute_offsets(np.bincount(rows[selected], minlength=shape[0]))
    return csr_array((maxima, columns[selected], starts), shape=shape)


def binarize_matrix(matrix: Sparse) -> Sparse:
    """Return a matrix with a 1 at each stored entry of `matrix`."""
    matrix.sum_duplicates()
    ones = np.ones(matrix.nnz, np.float32)
    return csr_array((ones, matrix.indices, matrix.indptr), shape=matrix.shape)


def stack_matrices(blocks: list[Sparse]) -> Sparse:
    return csr_array(vstack(blocks, format="csr"))


def count_row_entries(matrix: Sparse) -> Ints:
    return np.diff(matrix.indptr)


def compute_entry_rows(matrix: Sparse) -> Ints:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), count_row_entries(matrix))


def gather_entry_positions(matrix: Sparse, rows: Ints) -> tuple[Ints, Ints]:
    """Return the positions in `matrix.data` of the entries of `rows`, and each one's index in
    `rows`.
    """
    return expand_ranges(matrix.indptr[rows], matrix.indptr[rows + 1] - matrix.indptr[rows])


def to_coordinates(matrix: Sparse) -> tuple[Ints, Ints, Floats]:
    """Return the row, column and value of each entry of `matrix`."""
    return compute_entry_rows(matrix).astype(np.int64), matrix.indices.astype(np.int64), matrix.data


def gather_row_entries(matrix: Sparse, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """Return the index in `rows`, the column and the value of each entry of `rows`."""
    positions, row_index = gather_entry_positions(matrix, rows)
    return row_index, matrix.indices[positions].astype(np.int64), matrix.data[positions]


def get_cell_values(matrix: Sparse, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):
        return np.zeros(0)
    matrix.sum_duplicates()  # SciPy uses binary search only in rows that are marked as sorted.
    return np.asarray(matrix[rows, columns], np.float64)


def compute_row_dot_products(
    left: Sparse, left_rows: Ints, right: Sparse, right_rows: Ints
) -> Floats:
    """Return the dot product of each row of `left` in `left_rows` with its match in `right_rows`.

    The cost is proportional to the number of entries in the rows of `left`.
    """
    products = np.zeros(len(left_rows))
    if left.nnz and right.nnz:
        for start in range(0, len(left_rows), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            pair, column, value = gather_row_entries(left, left_rows[batch])
            terms = value * get_cell_values(right, right_rows[batch][pair], column)
            products[batch] = np.bincount(pair, terms, len(left_rows[batch]))
    return products


def get_row_columns(matrix: Sparse, row: int) -> Ints:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def build_membership_matrix(groups: list[Ints], size: int) -> Sparse:
    """Return a binary matrix of `size` columns with a row for the members of each of `groups`."""
    rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return build_incidence_matrix(rows, np.concatenate([rows[:0], *groups]), (len(groups), size))
