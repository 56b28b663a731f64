"""Builds a generated corpus of many small ontologies, from nothing and after one file changes."""

import random
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import ROOT, Figure, Quality, make_cli_command

_CLASS_COUNT, _DOMAIN_COUNT, _LABELS_PER_DOMAIN = 60, 15, 200
_VOCABULARY_SIZE, _ROOT_COUNT = 3_000, 4
_HEADER = """@prefix : <http://example.org/{name}#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/{name}> a owl:Ontology .
:C0 owl:disjointWith :C1 .
"""


def write_corpus(directory: Path, file_count: int, seed: int = 0) -> list[Path]:
    """Write `file_count` taxonomies of 60 classes to `directory`, and return their paths.

    Labels are one to three WordNet words with Zipfian frequencies. Each file draws half of its
    labels from those of one of 15 domains, so files of the same domain overlap.
    """
    from ontoatlas.lexicon.storage import read_column

    generator = random.Random(seed)
    words = [word for word in read_column("words", "word").to_pylist() if word.isalpha()]
    vocabulary = generator.sample(words, _VOCABULARY_SIZE)
    weights = list(accumulate(1 / (rank + 20) for rank in range(_VOCABULARY_SIZE)))

    def generate_labels(count: int) -> list[str]:
        lengths = generator.choices([1, 2, 2, 2, 3], k=count)
        return [" ".join(generator.choices(vocabulary, cum_weights=weights, k=k)) for k in lengths]

    domains = [generate_labels(_LABELS_PER_DOMAIN) for _ in range(_DOMAIN_COUNT)]
    directory.mkdir(parents=True, exist_ok=True)
    paths = [directory / f"o{number:03}.ttl" for number in range(file_count)]
    for number, path in enumerate(paths):
        labels = generator.sample(domains[number % _DOMAIN_COUNT], _CLASS_COUNT // 2)
        labels += generate_labels(_CLASS_COUNT - len(labels))
        lines = [_HEADER.format(name=path.stem)]
        for index, label in enumerate(labels):
            lines.append(f':C{index} a owl:Class ; rdfs:label "{label}" .\n')
            if index >= _ROOT_COUNT:
                lines.append(f":C{index} rdfs:subClassOf :C{generator.randrange(index)} .\n")
        path.write_text("".join(lines), encoding="utf-8")
    return paths


def measure_build_seconds(corpus_directory: Path, atlas_directory: Path) -> float:
    """Return the CPU time of a build in one process."""
    command = make_cli_command("build", corpus_directory, "--atlas", atlas_directory, "--jobs", 1)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_incremental_build(file_count: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as temp_directory:
        directories = Path(temp_directory, "corpus"), Path(temp_directory, "atlas")
        paths = write_corpus(directories[0], file_count)
        full_seconds = measure_build_seconds(*directories)
        with paths[file_count // 2].open("a", encoding="utf-8") as file:
            file.write(':Added a owl:Class ; rdfs:label "added class" ; rdfs:subClassOf :C0 .\n')
        incremental_seconds = measure_build_seconds(*directories)
    yield Figure("CPU seconds of a full build", full_seconds)
    yield Figure("CPU seconds after one file changes", incremental_seconds)
    fraction = incremental_seconds / full_seconds
    yield Figure("fraction of a full build", fraction, must=0.25, aim=0.1, lower_is_better=True)


CASES = [Quality("one-changed", lambda: measure_incremental_build(300), long=True)]
