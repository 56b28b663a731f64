"""Class-frame patterns: sets of axiom patterns that describe classes together (section 4.6)."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.arrow import STRINGS
from ontoatlas.arrays.indexing import Ints, hash64
from ontoatlas.arrays.ragged import (
    RaggedArray,
    compute_run_offsets,
    decode_pairs,
    encode_pairs,
    mark_run_starts,
)
from ontoatlas.mining.options import Options
from ontoatlas.mining.patterns.axioms import AxiomPatterns
from ontoatlas.mining.patterns.budget import (
    build_threshold_note,
    compute_work_limit,
    mine_within_budget,
)
from ontoatlas.mining.patterns.decoding import VariableNamer
from ontoatlas.mining.patterns.itemsets import Itemsets, mine_closed_itemsets
from ontoatlas.mining.patterns.nodes import build_rank_column, sample_examples
from ontoatlas.mining.patterns.ranking import rank_patterns
from ontoatlas.model.expression import Expression
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.results import Tables, build_edge_table, format_digest_ids

DEFAULT_SUPPORT = 4


class _Transactions:
    """The paper's Table 2: a row for each class with an axiom, a column for each axiom pattern."""

    def __init__(self, mined: AxiomPatterns) -> None:
        subject = mined.ontology.class_axioms.subject
        starts_class = mark_run_starts(subject)
        self.classes = subject[starts_class]
        row_of_tree = starts_class.cumsum() - 1
        self.axiom_counts = np.bincount(
            row_of_tree[mined.patterns_of_tree.lengths > 0], minlength=len(self.classes)
        )
        """The number of axioms of each class that match any pattern."""
        row = row_of_tree[mined.patterns_of_tree.row_indices]
        cells = encode_pairs(row, mined.patterns_of_tree.values)
        order = np.argsort(cells, kind="stable")
        cells = cells[order]
        start = compute_run_offsets(mark_run_starts(cells))
        self.patterns = RaggedArray.from_pairs(*decode_pairs(cells[start[:-1]]), len(self.classes))
        self._counts = np.diff(start)
        trees = hash64(mined.patterns_of_tree.row_indices[order])
        self._digests = np.add.reduceat(trees, start[:-1]) if len(trees) else trees

    def describe_matches(self, rows: Ints, patterns: Ints) -> tuple[Ints, Ints]:
        """Return the count and a digest of the axioms of each class in `rows` that match its entry
        of `patterns`.
        """
        cells = self.patterns.keys.searchsorted(encode_pairs(rows, patterns))
        return self._counts.take(cells), self._digests.take(cells)


def mine_frame_tables(mined: AxiomPatterns, options: Options) -> Tables:
    ontology, transactions = mined.ontology, _Transactions(mined)
    requested = options.frame_support or DEFAULT_SUPPORT
    frames, threshold = mine_within_budget(
        lambda threshold, budget: mine_closed_itemsets(transactions.patterns, threshold, budget),
        requested,
        compute_work_limit(
            len(mined.patterns_of_tree), is_explicit=options.frame_support is not None
        ),
    )
    members = _select_most_specific(frames.items, mined.subtrees.order.parents)
    min_counts, max_counts, matches = _match_members(frames, members, transactions)
    support, iris = (
        frames.transactions.lengths,
        ontology.expressions.get_leaf_values(transactions.classes),
    )
    digests = hash64(members.reduce_rows(np.add, mined.subtrees.patterns.digest))
    ids = format_digest_ids(f"{ontology.id}/frame/", digests)

    own = frames.transactions.filter_values(ontology.is_active_leaf[transactions.classes])
    ranking = _rank_frames(mined, members, own, transactions.axiom_counts)
    examples: list[list[str]] = [[]] * len(frames)
    for frame in ranking:
        examples[frame] = iris.take(sample_examples(own[frame])).to_pylist()
    nodes = {
        "id": ids,
        "ontology": pa.repeat(ontology.id, len(ids)),
        "text": pa.array(_render_frames(mined, members, min_counts, matches), pa.string()),
        "support": support,
        "coverage": support / max(len(iris), 1),
        "size": members.lengths,
        "maximal": frames.is_maximal,
        "rank": build_rank_column(ranking, len(frames)),
        "examples": pa.array(examples, STRINGS),
    }
    return {
        "FramePattern": pa.table(nodes),
        "FramePattern-INCLUDES-AxiomPattern": build_edge_table(
            ids.take(members.row_indices),
            mined.ids.take(members.values),
            fewest=min_counts,
            most=max_counts,
        ),
        "Term-FOLLOWS-FramePattern": build_edge_table(
            iris.take(frames.transactions.values), ids.take(frames.transactions.row_indices)
        ),
        "frame_threshold": pa.table({"threshold": [threshold]}),
        **build_threshold_note("class-frame patterns", requested, threshold),
    }


def _select_most_specific(items: RaggedArray, parents: RaggedArray) -> RaggedArray:
    """Remove from each row of `items` the patterns that generalise another in that row."""
    general, index = parents.gather_values(items.values)
    is_specific = np.ones(len(items.values), bool)
    is_specific[items.keys.searchsorted(encode_pairs(items.row_indices[index], general))] = False
    return items.filter_entries(is_specific)


def _match_members(
    frames: Itemsets, members: RaggedArray, transactions: _Transactions
) -> tuple[Ints, Ints, RaggedArray]:
    """Return, for each pattern of each frame, the minimum and maximum axiom count per class, and
    a digest of the axioms in each class.
    """
    rows = frames.transactions.take_rows(members.row_indices)
    repeats, digests = transactions.describe_matches(rows.values, members.values[rows.row_indices])
    return (
        np.minimum.reduceat(repeats, rows.offsets[:-1]),
        np.maximum.reduceat(repeats, rows.offsets[:-1]),
        replace(rows, values=digests),
    )


def _rank_frames(
    mined: AxiomPatterns, members: RaggedArray, own: RaggedArray, axioms_of_class: Ints
) -> list[int]:
    members = members.filter_values(mined.is_non_redundant)
    nontrivial_count = members.filter_values(mined.triviality == 0).lengths
    tier = (nontrivial_count < 2).astype(np.int64) + (nontrivial_count < 1)
    is_listed = (members.lengths > 1) & (own.lengths > 1)
    # Exclude frames whose patterns mostly match the same axiom, such as one long definition.
    is_listed &= members.lengths * own.lengths <= own.reduce_rows(np.add, axioms_of_class)
    value = np.bincount(members.row_indices, mined.information[members.values], len(members))
    return rank_patterns(own, np.where(is_listed, value, 0.0), tier, np.ones(len(axioms_of_class)))


def _render_frames(
    mined: AxiomPatterns, members: RaggedArray, min_counts: Ints, matches: RaggedArray
) -> list[str]:
    """Return each frame's text: a line for each pattern that matches axioms of its own."""
    renderer = ManchesterRenderer(mined.ontology.name_of)
    patterns = [mined.expressions[pattern] for pattern in members.values.tolist()]
    information, repeats = mined.information[members.values].tolist(), min_counts.tolist()
    texts = []
    for start, end in pairwise(members.offsets.tolist()):
        entries = sorted(range(start, end), key=lambda entry: -information[entry])
        pattern_count_of = _group_by_axioms(entries, patterns, matches)
        namer, lines = VariableNamer(), []
        for entry in sorted(pattern_count_of, key=patterns.__getitem__):
            line = renderer(namer.name_variables(patterns[entry]))
            remarks = [f"at least {repeats[entry]} times"] if repeats[entry] > 1 else []
            if (count := pattern_count_of[entry]) > 1:
                remarks.append(f"1 of {count} patterns of the same axiom")
            lines.append(f"{line} ({'; '.join(remarks)})" if remarks else line)
        texts.append("\n".join(lines))
    return texts


def _group_by_axioms(
    entries: list[int], patterns: list[Expression], matches: RaggedArray
) -> dict[int, int]:
    """Return the first entry and the size of each group of `entries` whose `patterns` match the
    same axioms in most classes.
    """
    size_of: dict[int, int] = {}
    for entry in entries:
        same_axioms = (
            first
            for first in size_of
            if patterns[first].op == patterns[entry].op
            and 2 * np.count_nonzero(matches[first] == matches[entry]) > len(matches[entry])
        )
        first = next(same_axioms, entry)
        size_of[first] = size_of.get(first, 0) + 1
    return size_of
