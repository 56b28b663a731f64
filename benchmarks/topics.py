"""Topics on the nine Bio2RDF datasets, and on a synthetic schema of 10,000 predicates."""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.harness import DATA, Figure, Quality, Timing, make_call_command, make_cli_command
from benchmarks.topics_samples import measure_labelled_samples

NINE_DATASETS = DATA / "bio2rdf" / "nine-datasets.tsv"
MAPPINGS = DATA / "bio2rdf" / "sio-mappings.ttl"


def write_schema(path: Path, predicate_count: int) -> None:
    """Write a schema of fifty datasets to `path`. A third of the ends are shared types, with a Zipf
    distribution.
    """
    rng = random.Random(0)
    shared = [f"http://example.org/shared/T{number}" for number in range(predicate_count // 10)]
    weights = [1 / rank for rank in range(1, len(shared) + 1)]

    def draw_type(dataset: str) -> str:
        if rng.random() < 1 / 3:
            return rng.choices(shared, weights)[0]
        return f"http://example.org/{dataset}/T{rng.randrange(predicate_count // 100)}"

    lines = ["dataset\tsubject_type\tpredicate\tobject_type"]
    for number in range(predicate_count):
        dataset = f"d{number % 50}"
        predicate = f"http://example.org/{dataset}/p{number}"
        for _ in range(rng.randint(1, 4)):
            lines.append("\t".join([dataset, draw_type(dataset), predicate, draw_type(dataset)]))
    path.write_text("\n".join(lines) + "\n")


def build_synthetic_schema(predicate_count: str) -> float:
    from ontoatlas import Atlas

    with tempfile.TemporaryDirectory() as directory:
        schema = Path(directory, "schema.tsv")
        write_schema(schema, int(predicate_count))
        start = time.perf_counter()
        with Atlas(Path(directory, "atlas")) as atlas:
            atlas.build(schema, only="topics")
        return time.perf_counter() - start


def measure_nine_datasets() -> Iterator[Figure]:
    """Yield the PHAL figures. The targets are the paper's, on its own data and after refinement."""
    from ontoatlas import Atlas

    with tempfile.TemporaryDirectory() as directory, Atlas(Path(directory, "atlas")) as atlas:
        atlas.build(NINE_DATASETS, MAPPINGS, only="topics")
        phal = atlas.query("topic-methods")[0]
    yield Figure("topics", phal["topics"], must=20, aim=43)
    yield Figure(
        "cross-domain fraction", phal["cross_domain"] / phal["topics"], must=0.8, aim=40 / 43
    )
    yield Figure("datasets per topic", phal["datasets"], must=3, aim=4.14)
    yield Figure("association", phal["association"], must=0.2, aim=0.42)
    yield Figure("fraction in the largest", phal["largest"] / 312, must=0.2, lower_is_better=True)


def write_dataset_subsets(directory: Path) -> Iterator[Path]:
    """Yield ten seeded tables, each with five of the nine datasets."""
    header, *lines = NINE_DATASETS.read_text().splitlines(keepends=True)
    datasets = sorted({line.partition("\t")[0] for line in lines})
    for seed in range(10):
        prefixes = tuple(f"{name}\t" for name in random.Random(seed).sample(datasets, 5))
        path = directory / f"subset-{seed}.tsv"
        path.write_text(header + "".join(line for line in lines if line.startswith(prefixes)))
        yield path


def compare_with_paper_rules() -> Iterator[Figure]:
    """Yield the mean PHAL figures by the default and by the paper's rules, on three inputs."""
    from ontoatlas.loaders import load
    from ontoatlas.mining.options import Options
    from ontoatlas.mining.topics.pipeline import find_topics

    with tempfile.TemporaryDirectory() as directory:
        mappings = load(MAPPINGS)
        corpora = {
            "nine": [[load(NINE_DATASETS), mappings]],
            "five of nine": [[load(p), mappings] for p in write_dataset_subsets(Path(directory))],
            "void": [[load(path) for path in sorted((DATA / "void").glob("*.ttl"))]],
        }
    for name, inputs in corpora.items():
        for rules in ("default", "paper"):
            options = Options(paper_rules=rules == "paper")
            runs = [
                [
                    t
                    for t in find_topics(each, options)["Topic"].to_pylist()
                    if t["method"] == "phal"
                ]
                for each in inputs
            ]
            yield Figure(f"{name}, {rules}: topics", mean(map(len, runs)))
            for column in ("cross_domain", "datasets", "association"):
                value = mean(mean(topic[column] for topic in run) for run in runs)
                yield Figure(f"{name}, {rules}: {column}", value)
            sizes = [[topic["predicates"] for topic in run] for run in runs]
            yield Figure(f"{name}, {rules}: largest", mean(max(run) / sum(run) for run in sizes))


CASES = [
    Quality("paper-rules", compare_with_paper_rules, long=True),
    Quality("labelled-samples", measure_labelled_samples, long=True),
    Quality("nine-dataset-topics", measure_nine_datasets),
    Timing(
        "nine-datasets",
        make_cli_command("build", NINE_DATASETS, MAPPINGS, "--only", "topics"),
        max_seconds=2,
    ),
    Timing(
        "10000-predicates",
        make_call_command(build_synthetic_schema, "10000"),
        max_seconds=60,
        max_megabytes=4000,
        long=True,
    ),
]
