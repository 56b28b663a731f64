"""Replays the terms that editors added: are their parents and logical definitions predicted?"""

import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from benchmarks.harness import DATA, Figure, Quality, Timing, make_cli_command

if TYPE_CHECKING:
    from ontoatlas import Atlas
    from ontoatlas.model.expression import Expression
    from ontoatlas.model.ontology import Ontology

ROOT_FILE_OF = {
    "cl": "src/ontology/cl-edit.owl",
    "eco": "src/ontology/eco-edit.owl",
    "so": "so-edit.obo",
    "wb": "src/ontology/wbphenotype-edit.owl",
    "po": "plant-ontology.obo",
    "nbo": "src/ontology/nbo-edit.owl",
}
DEVELOPMENT_ONTOLOGIES = ("cl", "eco", "so", "wb")
MEASURES = (
    Figure("label alone, first", 0),
    Figure("label alone, in the top 5", 0, must=0.68, aim=0.80),
    Figure("with the definition, first", 0, must=0.56, aim=0.70),
    Figure("with the definition, in the top 5", 0, must=0.79, aim=0.90),
)
HELD_OUT_FRACTION = 0.15


class AddedTerm(NamedTuple):
    iri: str
    label: str
    definition: str | None
    parents: set[str]


def get_history_path(name: str, version: str) -> Path:
    return DATA / "history" / name / version / ROOT_FILE_OF[name]


def list_added_terms(old: Ontology, new: Ontology) -> list[AddedTerm]:
    """Return the own, non-obsolete classes of `new` that `old` does not mention."""
    parents_of = defaultdict(set)
    for link in new.parents.to_pylist():
        parents_of[link["child"]].add(link["parent"])
    return [
        AddedTerm(term["iri"], term["label"], term["definition"], parents_of[term["iri"]])
        for term in new.terms.to_pylist()
        if term["own"] and term["kind"] == "class" and term["label"] and not term["obsolete"]
        if term["iri"] not in old.name_of
    ]


def select_placeable_terms(old: Ontology, new: Ontology) -> list[AddedTerm]:
    """Return the added terms whose asserted parents all exist in `old`."""
    terms = list_added_terms(old, new)
    return [term for term in terms if term.parents and term.parents <= old.name_of.keys()]


@contextmanager
def open_old_atlas(name: str, stage: str, *further_paths: Path) -> Iterator[Atlas]:
    from ontoatlas import Atlas

    with tempfile.TemporaryDirectory() as directory, Atlas(Path(directory, "atlas")) as atlas:
        atlas.build([get_history_path(name, "old"), *further_paths], only=stage, jobs=1)
        yield atlas


def compute_accuracies(
    terms: Sequence[AddedTerm], rankings: Sequence[Sequence[Sequence[str]]]
) -> list[float]:
    """Return `MEASURES`. `rankings` has each term's best parents, without and with definitions."""
    return [
        statistics.fmean(
            not term.parents.isdisjoint(iris[:limit])
            for term, iris in zip(terms, ranking, strict=True)
        )
        for ranking in rankings
        for limit in (1, 5)
    ]


def replay_parents(name: str) -> tuple[int, list[float], list[float]]:
    """Return the number of terms of `name`, `MEASURES`, and the CPU seconds of each call."""
    from ontoatlas.loaders import load

    terms = select_placeable_terms(*(load(get_history_path(name, v)) for v in ("old", "new")))
    rankings: list[list[list[str]]] = [[], []]
    seconds = []
    with open_old_atlas(name, "load") as atlas:
        for term in terms:
            for ranking, definition in zip(rankings, (None, term.definition), strict=True):
                start = time.process_time()
                ranking.append([row["id"] for row in atlas.suggest_parents(term.label, definition)])
                seconds.append(time.process_time() - start)
    return len(terms), compute_accuracies(terms, rankings), seconds


def describe_accuracies(name: str, term_count: int, values: Sequence[float]) -> Iterator[Figure]:
    for measure, value in zip(MEASURES, values, strict=True):
        yield Figure(f"{name}, {term_count} terms: {measure.name}", value)


def measure_history() -> Iterator[Figure]:
    accuracies, first_calls, later_calls = [], [], []
    for name in DEVELOPMENT_ONTOLOGIES:
        term_count, values, seconds = replay_parents(name)
        yield from describe_accuracies(name, term_count, values)
        accuracies.append(values)
        first_calls.append(seconds[0])
        later_calls += seconds[1:]
    for measure, column in zip(MEASURES, zip(*accuracies, strict=True), strict=True):
        yield replace(measure, name=f"mean: {measure.name}", value=statistics.fmean(column))
    yield Figure("slowest first call, CPU seconds", max(first_calls))
    percentile = 1000 * statistics.quantiles(later_calls, n=20)[-1]
    yield Figure("later calls, 95th percentile in ms", percentile, must=50, lower_is_better=True)


def remove_classes(ontology: Ontology, *, is_random: bool) -> Ontology:
    """Return `ontology` without the descriptions of some own classes: those with the highest ids,
    or a seeded sample of those with no subclass.
    """
    import pyarrow.compute as pc

    iris = ontology.select_iris(pc.field("own") & (pc.field("kind") == "class")).to_pylist()
    removed = iris[int((1 - HELD_OUT_FRACTION) * len(iris)) :]
    if is_random:
        leaves = sorted(set(iris) - set(ontology.parents["parent"].to_pylist()))
        removed = random.Random(1).sample(leaves, len(removed))
    return replace(ontology, terms=ontology.terms.filter(~pc.field("iri").isin(removed)))


def measure_held_out() -> Iterator[Figure]:
    """Measure PO, and NBO, which has no old version: see `remove_classes`."""
    from ontoatlas.loaders import load
    from ontoatlas.mining.parents.ranker import ParentRanker

    yield from describe_accuracies("po", *replay_parents("po")[:2])
    new = load(get_history_path("nbo", "new"))
    for name, is_random in (("nbo, highest ids", False), ("nbo, random leaves", True)):
        old = remove_classes(new, is_random=is_random)
        terms, ranker = select_placeable_terms(old, new), ParentRanker(old)
        ranker.fit_weights()
        rankings = [
            [[score.iri for score in ranker.rank_new_term(t.label, text)] for t, text in pairs]
            for pairs in ([(t, "") for t in terms], [(t, t.definition or "") for t in terms])
        ]
        yield from describe_accuracies(name, len(terms), compute_accuracies(terms, rankings))


def collect_definitions(ontology: Ontology) -> dict[str, set[Expression]]:
    from ontoatlas.model.expression import Op

    definitions = defaultdict(set)
    for axiom in ontology.get_axiom_trees(Op.EQUIVALENT_CLASSES):
        named, *_, expression = axiom.to_canonical().operands
        if named.op is Op.CLASS and expression.op is not Op.CLASS:
            definitions[named.value].add(expression)
    return definitions


def replay_definitions(name: str, *further_paths: Path) -> Iterator[Figure]:
    """Count the added terms whose logical definition `new_term` gives exactly, from the label.

    Only definitions over entities that the old version or `further_paths` have are counted.
    """
    from ontoatlas.api.queries.new_term import instantiate_template
    from ontoatlas.loaders import load
    from ontoatlas.mining.templates.discovery import find_templates

    new = load(get_history_path(name, "new"))
    definitions_of = collect_definitions(new)
    with open_old_atlas(name, "patterns", *further_paths) as atlas:
        ontologies = list(atlas.corpus())
        old = next(each for each in ontologies if each.id == new.id)
        sources = filter(None, [*ontologies, old.imported])
        known = {iri for source in sources for iri in source.name_of}
        template_of = {template.id: template for template in find_templates(old)}
        ranks, wrong_count = [], 0
        for term in list_added_terms(old, new):
            expected = definitions_of.get(term.iri, set())
            if not any(known.issuperset(each.iter_entities()) for each in expected):
                continue
            rows = atlas.new_term(term.label, ontology=old.id, limit=3)
            is_right = [
                not row["slots"]
                and instantiate_template(
                    template_of[str(row["template"])], row["fillers"], "", None
                )[0]
                .operands[1]
                .to_canonical()
                in expected
                for row in rows
            ]
            ranks.append(is_right.index(True) if any(is_right) else None)
            wrong_count += bool(rows) and not rows[0]["slots"] and not is_right[0]
    title = " with ".join([name, *(path.stem for path in further_paths)]) + f", of {len(ranks)}"
    yield Figure(f"{title}: first", ranks.count(0))
    yield Figure(f"{title}: in the top 3", len(ranks) - ranks.count(None))
    yield Figure(f"{title}: first is filled in, and differs", wrong_count)


def measure_definitions() -> Iterator[Figure]:
    for name in ("cl", "eco", "wb"):
        yield from replay_definitions(name)
    # CL's Uberon import is not in the data, so most of its fillers have no label.
    yield from replay_definitions("cl", DATA / "obo" / "uberon-2010.obo")


CASES = [
    Quality("history", measure_history),
    Quality("held-out", measure_held_out),
    Quality("definitions", measure_definitions),
    Timing(
        "new-term",
        make_cli_command("new-term", "fibroblast of gallbladder"),
        prepare=make_cli_command("build", get_history_path("cl", "old"), "--only", "patterns"),
        max_seconds=5,
    ),
]
