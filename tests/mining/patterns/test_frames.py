from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontoatlas.arrays.ragged import RaggedArray
from ontoatlas.mining.options import Options
from ontoatlas.mining.patterns import budget, mine_patterns
from ontoatlas.mining.patterns.budget import Budget
from ontoatlas.mining.patterns.itemsets import mine_closed_itemsets
from tests.mining.patterns.shorthand import EX, HEART, ORGANS, build_ontology, some, subclass_of


@given(st.lists(st.frozensets(st.integers(0, 6)), max_size=12), st.integers(1, 4))
def test_closed_itemsets_agree_with_brute_force(transactions, threshold):
    all_itemsets = (
        frozenset(items) for size in range(1, 8) for items in combinations(range(7), size)
    )
    rows_of_itemset = {
        items: {n for n, row in enumerate(transactions) if items <= row} for items in all_itemsets
    }
    frequent = {items: rows for items, rows in rows_of_itemset.items() if len(rows) >= threshold}
    expected = [
        (sorted(items), sorted(rows), not any(items < superset for superset in frequent))
        for items, rows in frequent.items()
        if not any(
            items < superset and rows == superset_rows
            for superset, superset_rows in frequent.items()
        )
    ]
    pairs = [(n, item) for n, row in enumerate(transactions) for item in row]
    ragged = RaggedArray.from_pairs(*np.array(pairs, int).reshape(-1, 2).T, len(transactions))
    itemsets = mine_closed_itemsets(ragged, threshold, Budget(10**9))
    assert sorted(expected) == sorted(
        (itemsets.items[n].tolist(), itemsets.transactions[n].tolist(), itemsets.is_maximal[n])
        for n in range(len(itemsets))
    )


def mine_frames(axioms, **options):
    tables = mine_patterns(build_ontology(axioms), Options(**options))
    follows = tables["Term-FOLLOWS-FramePattern"].to_pylist()
    frames = {row["text"]: row for row in tables["FramePattern"].to_pylist()}
    for row in frames.values():
        row["classes"] = [e["source"].removeprefix(EX) for e in follows if e["target"] == row["id"]]
    return frames, tables


def test_the_frames_of_the_papers_table_2():
    frames, _ = mine_frames(HEART + ORGANS, min_support=2, frame_support=2)
    assert {
        text: (row["classes"], row["coverage"], row["maximal"]) for text, row in frames.items()
    } == {
        "?x SubClassOf hasTopology some Solid\n?x SubClassOf isServedBy some ?y": (
            ["Kidney", "Liver"],
            0.5,
            True,
        ),
        "?x SubClassOf ?p some ?y": (["Heart", "Kidney", "Liver", "Tubular"], 1, False),
    }


def make_dish_axioms(count):
    return [
        axiom
        for n in range(count)
        for axiom in [
            subclass_of(f"Dish{n}", "Dish"),
            *(subclass_of(f"Dish{n}", some("contains", f"Food{n}_{k}")) for k in range(2 + n)),
        ]
    ]


def test_a_pattern_counts_once_per_class_and_its_repeats_are_reported():
    frames, tables = mine_frames(make_dish_axioms(4), min_support=6)
    assert frames["?x SubClassOf contains some ?y (at least 2 times)"]["support"] == 4
    (edge,) = tables["FramePattern-INCLUDES-AxiomPattern"].to_pylist()
    assert (edge["fewest"], edge["most"]) == (2, 5)


def test_the_default_frame_support_is_four():
    assert not mine_frames(make_dish_axioms(3))[0]
    (frame,) = mine_frames(make_dish_axioms(4))[0].values()
    assert (frame["size"], frame["rank"], len(frame["examples"])) == (2, 1, 3)


def test_exceeding_the_budget_raises_the_frame_threshold_with_a_note(monkeypatch):
    monkeypatch.setattr(budget, "_BASE_LIMIT", 100_000)
    axioms = [subclass_of(f"T{n}", f"G{k}") for n in range(14) for k in range(14) if k != n]
    frames, tables = mine_frames(axioms, min_support=13)
    used = tables["PatternStatistics"]["frame_support"][0].as_py()
    assert used > 4
    assert all(frame["support"] >= used for frame in frames.values())
    assert tables["notes"]["text"][0].as_py().endswith(f"raised to {used}.")


def test_two_patterns_of_one_axiom_are_one_line():
    cells = [(0, 0), (0, 0), (0, 1), (0, 2), (1, 0), (2, 0)]
    axioms = [subclass_of(f"C{n}", some(f"p{p}", f"F{f}")) for n, (p, f) in enumerate(cells)]
    frames, _ = mine_frames(axioms, min_support=3, frame_support=2)
    [text] = [text for text, row in frames.items() if row["classes"] == ["C0", "C1"]]
    assert frames[text]["size"] == 2
    assert text.count("SubClassOf") == 1
    assert text.endswith("(1 of 2 patterns of the same axiom)")
