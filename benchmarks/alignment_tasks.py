"""The OAEI tasks and their references, and the metrics of an alignment."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from lxml import etree

from benchmarks.harness import DATA
from ontoatlas.model.vocabulary import RDF

PARTIAL_TRACKS = ("diso",)
"""In these, a pair is judged only if the reference has one of its terms."""
_UNRELATED_PAIRS = [
    *product(
        ["classic/pizza.owl", "classic/wine.owl", "classic/amino-acid.owl"],
        ["conference/edas.owl", "conference/iasted.owl", "anatomy/mouse.owl"],
    ),
    *product(
        ["alignment/multifarm/cmt-conference-de-nl/target.owl.gz"],
        [f"alignment/archaeology/idai-pactols_{name}/target.owl.gz" for name in ("de-en", "de-fr")],
    ),
]


@dataclass(frozen=True)
class Task:
    track: str
    name: str
    source: Path
    target: Path
    reference_path: Path | None = None

    @cached_property
    def reference(self):
        if not self.reference_path:
            return set()
        return {
            tuple(cell.find(f"{{*}}entity{side}").get(f"{{{RDF}}}resource") for side in (1, 2))
            for cell in etree.parse(self.reference_path).iter("{*}Cell")
        }

    @cached_property
    def _reference_terms(self):
        return {iri for pair in self.reference for iri in pair}

    def is_judged(self, pair):
        return self.track not in PARTIAL_TRACKS or not self._reference_terms.isdisjoint(pair)


def list_tasks():
    """Return the tasks of all tracks; those of the track "unrelated" have no mappings."""
    tasks = [
        Task(
            track, path.stem, *(DATA / track / f"{name}.owl" for name in path.stem.split("-")), path
        )
        for track in ("anatomy", "conference")
        for path in sorted((DATA / f"{track}-reference").glob("*.rdf"))
    ]
    files = ("source.owl.gz", "target.owl.gz", "reference.rdf")
    tasks += [
        Task(directory.parent.name, directory.name, *(directory / name for name in files))
        for directory in sorted(DATA.glob("alignment/*/*/"))
    ]
    return tasks + [
        Task("unrelated", f"{source} {target}", DATA / source, DATA / target)
        for source, target in _UNRELATED_PAIRS
    ]


def compute_metrics(outcomes):
    """Return the mean F1, the top-5 recall, and the precision at a confidence of 0.9 or more.

    Each of `outcomes` is a task, the confidence of each selected pair, and the top-5 pairs.
    """
    f1_values, top_hits, confident = [], [], []
    for task, confidence_by_pair, top_pairs in outcomes:
        predicted = set(filter(task.is_judged, confidence_by_pair))
        hit_count = len(predicted & task.reference)
        f1_values.append(2 * hit_count / max(len(predicted) + len(task.reference), 1))
        top_hits += [pair in top_pairs for pair in task.reference]
        confident += [
            pair in task.reference for pair in predicted if confidence_by_pair[pair] >= 0.9
        ]
    return [
        sum(values) / len(values) if values else float("nan")
        for values in (f1_values, top_hits, confident)
    ]
