"""Seeded samples of topic names, first questions and paths, and their stored verdicts.

The verdicts in `topics_labels.tsv` are model-labelled. Each applies only while the output equals
the labelled text. `python -m benchmarks.topics_samples` prints the current samples for labelling.
"""

import csv
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import DATA, Figure

LABELS = Path(__file__).with_name("topics_labels.tsv")
TOPIC_SEED, PATH_SEED = 2027, 10
TOPICS_PER_CORPUS = 10
PATH_COUNTS = {"biology": 20, "assays": 10, "culture": 10}


def list_files(directory: str, names: str) -> list[Path]:
    return [DATA / directory / name for name in names.split()]


# Earlier samples of these corpora, with other seeds, were read while tuning.
TOPIC_CORPORA = {
    "heritage": [DATA / "heritage"],
    "bio2rdf": list_files("bio2rdf", "void instances"),
    "security": [DATA / "alignment/diso"],
    "materials": [
        path for name in ("mse", "ce") for path in sorted(DATA.glob(f"alignment/{name}/*/[st]*"))
    ],
    "life": list_files("obo", "obi-2017.owl eco-edit.owl pato-base.owl uberon-2010.obo zfa.obo"),
}
PATH_CORPORA = {
    "biology": [
        *list_files(
            "obo", "cl-edit.owl maxo-base.owl pato-base.owl uberon-2010.obo ma.owl zfa.obo"
        ),
        *list_files(".", "anatomy/human.owl large/hp.obo.gz large/go.obo.gz"),
    ],
    "assays": list_files("obo", "obi-2017.owl stato.obo"),
    "culture": list_files("heritage", "CIDOC-CRM.owl FRBR-OO.owl FABIO.owl BIBO.owl EDM.owl"),
}

type Sample = tuple[str, str, str, str]
"""The kind, the corpus, the output that is labelled, and context for the labeller."""


def build_atlases(corpora: dict[str, list[Path]], stage: str):
    from ontoatlas import Atlas

    for corpus, paths in corpora.items():
        with tempfile.TemporaryDirectory() as directory, Atlas(Path(directory, "atlas")) as atlas:
            atlas.build(*paths, only=stage, jobs=1)
            yield corpus, atlas


def sample_topics() -> Iterator[Sample]:
    for corpus, atlas in build_atlases(TOPIC_CORPORA, "topics"):
        topics = sorted(atlas.topics(), key=lambda topic: topic["id"])
        for topic in random.Random(TOPIC_SEED).sample(topics, min(TOPICS_PER_CORPUS, len(topics))):
            yield "name", corpus, topic["label"], "; ".join(topic["predicate_names"])
            for question in atlas.questions(topic["id"])[:1]:
                yield "question", corpus, question["text"], ""


def sample_paths() -> Iterator[Sample]:
    """Yield the paths between classes where the definition of one names the other.

    Only paths of several steps are sampled, since no other answer can be nonsensical.
    """
    for corpus, atlas in build_atlases(PATH_CORPORA, "alignments"):
        terms = atlas.query(
            "MATCH (t:Term) WHERE t.kind = 'class' AND NOT t.obsolete AND t.label IS NOT NULL "
            "RETURN t.id AS id, t.label AS label, t.definition AS definition ORDER BY id"
        )
        by_label = {term["label"].lower(): term for term in terms if len(term["label"]) > 4}
        rng, count = random.Random(PATH_SEED), 0
        for term in rng.sample(list(terms), len(terms)):
            words = re.findall(r"[\w-]+", (term["definition"] or "").lower())
            phrases = {" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words))}
            named = sorted(p for p in phrases & by_label.keys() if p not in term["label"].lower())
            if not named:
                continue
            other = by_label[max(named, key=len)]
            if len(steps := atlas.path(term["id"], other["id"])) > 1:
                route = " > ".join(step["target_label"] or step["target_curie"] for step in steps)
                text = f"{term['label']} > {route}"
                yield "path", corpus, text, "; ".join(step["text"] for step in steps)
                if (count := count + 1) == PATH_COUNTS[corpus]:
                    break


def measure_labelled_samples() -> Iterator[Figure]:
    """Yield the fraction of each sample with a good verdict. Changed outputs are counted apart."""
    with LABELS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        verdicts = {(row["kind"], row["corpus"], row["output"]): row["verdict"] for row in rows}
    samples = [sample[:3] for sample in (*sample_topics(), *sample_paths())]
    for kind, good_verdict, must in (
        ("name", "fits", 0.9),
        ("question", "useful", 0.7),
        ("path", "sensible", 0.9),
    ):
        is_good = [verdicts[s] == good_verdict for s in samples if s[0] == kind and s in verdicts]
        yield Figure(f"good {kind}s", sum(is_good) / max(len(is_good), 1), must)
    yield Figure("unlabelled", sum(s not in verdicts for s in samples), aim=0, lower_is_better=True)


if __name__ == "__main__":
    for current in (*sample_topics(), *sample_paths()):
        print(*current, sep="\t")
