import random

import pytest

from ontoatlas import align, reason
from ontoatlas.loaders import load
from ontoatlas.mining.alignment.repair import find_incoherent_mappings
from tests.atlases import write_ontology
from tests.mining.alignment.test_matcher import declare_classes, get_name_pairs

NOTHING = "http://www.w3.org/2002/07/owl#Nothing"


def find_unsatisfiable_classes(paths, mappings):
    """Classify one file that has the axioms of `paths` and the equivalences `mappings`."""
    merged = paths[0].with_name("merged.ttl")
    equivalences = [f"<{left}> owl:equivalentClass <{right}> ." for left, right in mappings]
    merged.write_text("\n".join([*(path.read_text() for path in paths), *equivalences]))
    return {row["subclass"] for row in reason(merged) if row["superclass"] == NOTHING}


def test_a_conflict_through_a_restriction_is_repaired_and_counted(tmp_path):
    classes = declare_classes("Animal", "Machine", "Glider") + ":drives a owl:ObjectProperty . "
    source = (
        classes + ":Glider rdfs:subClassOf [ owl:onProperty :drives ; owl:someValuesFrom :Wing ] ."
    )
    source += ":drives rdfs:domain :Machine . :Wing a owl:Class ."
    target = classes + ":Glider rdfs:subClassOf :Animal . :Animal owl:disjointWith :Machine ."
    paths = write_ontology(tmp_path / "a.ttl", source), write_ontology(tmp_path / "b.ttl", target)
    rows = align(*paths)
    assert len({left for left, _ in get_name_pairs(rows)} & {"Animal", "Machine", "Glider"}) == 2
    assert any(note.endswith("make a class unsatisfiable: 1.") for note in rows.notes)


@pytest.mark.parametrize("seed", range(6))
def test_a_repaired_alignment_adds_no_unsatisfiable_class(tmp_path, seed):
    rng, paths = random.Random(seed), []
    for name in "ab":
        body = declare_classes("C0", *(f"C{i}<C{rng.randrange(i)}" for i in range(1, 14)))
        for _ in range(3):
            body += ":C{} owl:disjointWith :C{} . ".format(*rng.sample(range(4, 14), 2))
        paths.append(write_ontology(tmp_path / f"{name}.ttl", body))
    mappings = [
        (f"http://example.org/a#C{left}", f"http://example.org/b#C{right}")
        for left, right in zip(*(rng.sample(range(14), 12) for _ in "ab"), strict=True)
    ]
    removed = find_incoherent_mappings(*map(load, paths), mappings)
    repaired = [mapping for index, mapping in enumerate(mappings) if index not in removed]
    expected = find_unsatisfiable_classes(paths, [])
    assert find_unsatisfiable_classes(paths, mappings) > expected
    assert find_unsatisfiable_classes(paths, repaired) == expected
    assert len(repaired) > 2
