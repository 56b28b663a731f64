"""Maps curated texts to HPO beside text2term's TF-IDF mapper.

text2term pins old libraries, so it has its own environment: `TEXT2TERM_PYTHON` is its interpreter.
`robot` must be on the PATH, to convert HPO to the OWL that text2term reads.
"""

import gzip
import json
import os
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import DATA, Command, Figure, Quality, make_cli_command

_HPO = DATA / "large/hp.obo.gz"
_TIMED_TEXT_COUNT = 10_000
_PEER_SETUP = "import text2term; text2term.cache_ontology('hp.owl', 'hp')"
_PEER_PROGRAM = """
import json, text2term
texts = open('texts.tsv').read().splitlines()[1:]
frame = text2term.map_terms(
    texts, 'hp', base_iris=('http://purl.obolibrary.org/obo/HP_',), use_cache=True,
    excl_deprecated=True, max_mappings=5,
).sort_values('Mapping Score', ascending=False, kind='stable')
json.dump(frame[['Source Term', 'Mapped Term CURIE']].values.tolist(), open('peer.json', 'w'))
"""


class Example(NamedTuple):
    text: str
    curies: list[str]


def split_examples() -> dict[str, list[Example]]:
    """Return a seeded split of the curated texts. Only the tuning half may be inspected."""
    lines = (DATA / "text-mapping/hpo.tsv").read_text("utf-8").splitlines()[1:]
    random.Random(0).shuffle(lines)
    cells = (line.split("\t") for line in lines)
    examples = [Example(text, curies.split("|")) for text, curies in cells]
    return {"tuning": examples[: len(lines) // 2], "held-out": examples[len(lines) // 2 :]}


def compute_accuracy(examples: list[Example], pairs: list[list[str]], top: int) -> float:
    """Return the fraction of `examples` with a curated term among their first `top` `pairs`."""
    curies_by_text: dict[str, list[str]] = {}
    for text, curie in pairs:
        curies_by_text.setdefault(text, []).append(curie)
    return sum(
        not set(curies).isdisjoint(curies_by_text.get(text, [])[:top]) for text, curies in examples
    ) / len(examples)


def measure_hpo() -> Iterator[Figure]:
    halves = split_examples()
    examples = [*halves["tuning"], *halves["held-out"]]
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        obo_text = gzip.decompress(_HPO.read_bytes()).decode()
        (directory / "hp.obo").write_text(obo_text, "utf-8")
        _run_command(make_cli_command("build", "hp.obo", "--only", "load"), directory)
        _run_command(["robot", "convert", "--input", "hp.obo", "--output", "hp.owl"], directory)
        _run_command([os.environ["TEXT2TERM_PYTHON"], "-c", _PEER_SETUP], directory)
        pairs, peer_pairs, _ = _map_with_both([example.text for example in examples], directory)
        *_, speed_ratio = _map_with_both(_generate_misspelled_labels(obo_text), directory)
    for half, members in (halves | {"all": examples}).items():
        for top, margin in ((1, 0.02), (5, 0.01)):
            peer_accuracy = compute_accuracy(members, peer_pairs, top)
            accuracy = compute_accuracy(members, pairs, top)
            yield Figure(f"{half}, top {top}, text2term", peer_accuracy)
            yield Figure(f"{half}, top {top}", accuracy, must=peer_accuracy + margin)
    yield Figure("text2term's CPU time over ours, 10,000 texts", speed_ratio, must=2)


def _generate_misspelled_labels(obo_text: str) -> list[str]:
    """Return labels with one character deleted, so that few are found by an exact lookup."""
    generator = random.Random(0)
    labels = [line[6:] for line in obo_text.splitlines() if line.startswith("name: ")]
    return [
        label[:index] + label[index + 1 :]
        for label in generator.sample(
            [each for each in labels if '"' not in each], _TIMED_TEXT_COUNT
        )
        for index in [generator.randrange(len(label))]
    ]


def _map_with_both(
    texts: list[str], directory: Path
) -> tuple[list[list[str]], list[list[str]], float]:
    """Return our (text, CURIE) pairs, text2term's, and the ratio of its CPU time to ours."""
    (directory / "texts.tsv").write_text("\n".join(["text", *texts, ""]), "utf-8")
    command = make_cli_command(
        "map", "texts.tsv", "--column", "text", "--top", 5, "--format", "json"
    )
    output, seconds = _run_command(command, directory)
    _, peer_seconds = _run_command([os.environ["TEXT2TERM_PYTHON"], "-c", _PEER_PROGRAM], directory)
    pairs = [[row["subject_label"], row["object_curie"]] for row in json.loads(output)]
    return pairs, json.loads((directory / "peer.json").read_bytes()), peer_seconds / seconds


def _run_command(command: Command, directory: Path) -> tuple[bytes, float]:
    """Return the standard output and the CPU seconds of `command`."""
    start = os.times()
    output = subprocess.run(command, cwd=directory, check=True, capture_output=True).stdout
    end = os.times()
    return output, sum(end[2:4]) - sum(start[2:4])


CASES = [Quality("hpo", measure_hpo, long=True)]
