"""The components paper's evaluation, the agreement of the lexicon with its tools, and speed."""

import csv
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.harness import (
    DATA,
    ROOT,
    Figure,
    Quality,
    Timing,
    make_call_command,
    make_cli_command,
)

GO = DATA / "large" / "go.owl.gz"
STRENGTHS = (0.0, 0.1, 0.2, 0.3, 0.4)
SHUFFLES = 20
TABLES = (
    "Term-IN_COMMUNITY-Community",
    "Community-IMPLEMENTS-Component",
    "Component-INHERITS_FROM-Component",
    "Component",
    "community_words",
    "Component-KIND_OF-Component",
    "community_centres",
    "class_names",
)
SOURCES = {
    "held-out": [
        f"obo/{name}"
        for name in ("EDAM-1.9.owl", "eco-edit.owl", "maxo-base.owl", "obi-2017.owl", "zfa.obo")
    ]
}
SAMPLE_SEED = 2027
SAMPLE_SIZE = 50


def build_corpus(corpus_name: str, paper_rules: bool = False):
    """Build an atlas of a corpus, and return the rows of each of `TABLES`, by name."""
    from ontoatlas import Atlas

    paths = [DATA / name for name in SOURCES.get(corpus_name, [corpus_name])]
    with TemporaryDirectory() as directory, Atlas(Path(directory) / "atlas") as atlas:
        atlas.build(*paths, only="components", paper_rules=paper_rules, jobs=1)
        return {name: atlas.corpus().table(name).to_pylist() for name in TABLES}


def read_reference_links() -> list[tuple[str, str]]:
    from lxml import etree

    resource = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}resource"
    return [
        (cell.find("{*}entity1").get(resource), cell.find("{*}entity2").get(resource))
        for path in sorted((DATA / "conference-reference").iterdir())
        for cell in etree.parse(path).iter("{*}Cell")
    ]


def group_components_by_term(memberships, component_of) -> dict[str, set[str]]:
    components = defaultdict(set)
    for edge in memberships:
        components[edge["source"]].add(component_of[edge["target"]])
    return dict(components)


def compute_co_clustering(links, components_of, related=frozenset()) -> float:
    """Return the paper's `corr` over all `links`. A term in no component counts as a miss."""
    return mean(
        any(
            a == b or (a, b) in related or (b, a) in related
            for a in components_of.get(first, ())
            for b in components_of.get(second, ())
        )
        for first, second in links
    )


def compute_overlap(words, component_of) -> float:
    """Return the mean overlap coefficient of two components' synsets and frames."""
    from ontoatlas.mining.components.features import get_frame_distances

    senses = defaultdict(set)
    for row in words:
        if row["synset"] is not None:
            senses[component_of[row["community"]]].update(
                [row["synset"], *get_frame_distances(row["synset"])]
            )
    return mean(len(a & b) / min(len(a), len(b)) for a, b in combinations(senses.values(), 2))


def evaluate_corpus(corpus_name: str, paper_rules: bool) -> Iterator[Figure]:
    tables = build_corpus(corpus_name, paper_rules)
    memberships, implementations, hierarchy, components, words, *_ = tables.values()
    component_of = {edge["source"]: edge["target"] for edge in implementations}
    components_of = group_components_by_term(memberships, component_of)
    largest = max(row["size"] for row in components) / len(component_of)
    yield Figure("communities", len(component_of))
    yield Figure("components", len(components), must=50)
    yield Figure("fraction in the largest", largest, must=0.1, lower_is_better=True)
    components_per_term = mean(map(len, components_of.values()))
    yield Figure("components per term", components_per_term, must=2, lower_is_better=True)
    yield Figure("overlap coefficient", compute_overlap(words, component_of), lower_is_better=True)
    related = {
        min_strength: {
            (edge["source"], edge["target"]) for edge in hierarchy if edge["weight"] >= min_strength
        }
        for min_strength in STRENGTHS
    }
    for min_strength, pairs in related.items():
        max_relations = max(Counter(child for child, _ in pairs).values(), default=0)
        yield Figure(f"Table 2, strength {min_strength}: relations", len(pairs))
        yield Figure(f"Table 2, strength {min_strength}: maximum per component", max_relations)
        yield Figure(f"Table 2, strength {min_strength}: mean", len(pairs) / len(components))
    if not paper_rules:
        singleton_fraction = mean(row["size"] == 1 for row in components)
        yield Figure("with one community", singleton_fraction, lower_is_better=True)
        yield Figure(
            "contradicted parents", count_contradictions(tables), must=0, lower_is_better=True
        )
        yield from evaluate_samples(corpus_name, tables)
    if corpus_name == "heritage" and not paper_rules:
        yield Figure("components, at most", len(components), must=200, lower_is_better=True)
        for name, pattern in [
            ("Event", "event"),
            ("Agent", "agent|actor"),
            ("Place", "place|location"),
        ]:
            yield Figure(
                f"declaring ontologies in {name}", compute_recall(tables, name, pattern), must=0.9
            )
    if corpus_name.startswith("conference"):
        bounds = {} if paper_rules else {"must": 0.5}
        links = read_reference_links()
        yield Figure("reference links", len(links))
        yield Figure("Table 3, I", compute_co_clustering(links, components_of), **bounds)
        core = group_components_by_term(
            [edge for edge in memberships if edge["core"]], component_of
        )
        yield Figure("Table 3, I, core members only", compute_co_clustering(links, core))
        yield Figure(
            "Table 3, I, random clusters", compute_random_baseline(links, memberships, component_of)
        )
        for min_strength, pairs in related.items():
            yield Figure(
                f"Table 3, E {min_strength}", compute_co_clustering(links, components_of, pairs)
            )


def count_contradictions(tables) -> int:
    """Count the `KIND_OF` edges whose parent has a central subclass of one in the child."""
    component_of = {e["source"]: e["target"] for e in tables["Community-IMPLEMENTS-Component"]}
    centres_of, ancestors_of = defaultdict(set), defaultdict(set)
    for row in tables["community_centres"]:
        iris_of = ancestors_of if row["distance"] else centres_of
        iris_of[component_of[row["community"]]].add(row["iri"])
    edges = tables["Component-KIND_OF-Component"]
    return sum(not centres_of[e["source"]].isdisjoint(ancestors_of[e["target"]]) for e in edges)


def compute_recall(tables, component: str, pattern: str) -> float:
    """Return the fraction in `component` of the ontologies with a class named like `pattern`."""
    declaring = {
        row["ontology"]
        for row in tables["class_names"]
        if re.fullmatch(rf"(\w\d+[ _])?({pattern})( entity)?", row["name"], re.IGNORECASE)
    }
    [members] = [row["ontologies"] for row in tables["Component"] if row["label"] == component]
    return len(declaring.intersection(members)) / len(declaring)


def draw_samples(tables) -> dict[str, list[str]]:
    """Return seeded samples of the components' names and of the hierarchy's edges."""
    label_of = {row["id"]: row["label"] for row in tables["Component"]}
    edges = tables["Component-KIND_OF-Component"]
    populations = {
        "name": sorted(label_of.values()),
        "edge": sorted(f"{label_of[e['source']]} < {label_of[e['target']]}" for e in edges),
    }
    return {
        kind: random.Random(SAMPLE_SEED).sample(items, min(SAMPLE_SIZE, len(items)))
        for kind, items in populations.items()
    }


def evaluate_samples(corpus: str, tables) -> Iterator[Figure]:
    """Yield the fraction of each sample that is model-labelled right. No label counts as wrong."""
    with Path(__file__).with_name("components_labels.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["corpus"] == corpus]
    verdict_of = {(row["kind"], row["item"]): row["model_label"] for row in rows}
    for kind, items in draw_samples(tables).items():
        verdicts = [verdict_of.get((kind, item)) for item in items]
        yield Figure(f"sampled {kind}s with no label", verdicts.count(None), lower_is_better=True)
        fraction = verdicts.count("right") / len(verdicts)
        yield Figure(
            f"sampled {kind}s that are right", fraction, must=0.9 if kind == "name" else 0.8
        )


def compute_random_baseline(links, memberships, component_of) -> float:
    """Return the mean `corr` with the communities assigned at random to components of the same
    sizes.
    """
    rng, components = random.Random(0), list(component_of.values())
    permutations = (rng.sample(components, len(components)) for _ in range(SHUFFLES))
    return mean(
        compute_co_clustering(
            links,
            group_components_by_term(
                memberships, dict(zip(component_of, permutation, strict=True))
            ),
        )
        for permutation in permutations
    )


def read_framester_frames() -> dict[int, set[str]]:
    """Return the FrameNet 1.7 frames that Framester gives each synset."""
    import pyoxigraph

    from ontoatlas.lexicon.framenet import load_framenet
    from ontoatlas.lexicon.wordnet import load_wordnet

    pos_of = {"noun": "n", "verb": "v", "adjective": "a", "adjectivesatellite": "a", "adverb": "r"}
    frames = defaultdict(set)
    for quad in pyoxigraph.parse(path=DATA / "frames" / "framester-wordnet30.ttl", lenient=True):
        frame = quad.subject.value.rpartition("/")[2]
        name = re.search(r"/synset-(.+)-([a-z]+)-(\d+)$", quad.object.value)
        if name and frame in load_framenet().parents_by_frame:
            word, number = name[1].replace("_", " ").lower(), int(name[3])
            senses = [s for s in load_wordnet().get_senses(word, pos_of[name[2]]) if s.word == word]
            if number <= len(senses):
                frames[senses[number - 1].synset].add(frame)
    return frames


def compare_with_framester() -> Iterator[Figure]:
    from ontoatlas.lexicon.framenet import load_framenet
    from ontoatlas.lexicon.wordnet import load_wordnet

    theirs = read_framester_frames()
    synsets = range(len(load_wordnet().get_column("synsets", "frames")))
    ours = {
        synset: set(frames)
        for synset in synsets
        if (frames := load_framenet().get_evoked_frames(synset))
    }
    both = ours.keys() & theirs.keys()
    agreed = sum(len(ours[synset] & theirs[synset]) for synset in both)
    yield Figure("synsets with a frame, ours", len(ours))
    yield Figure("synsets with a frame, Framester", len(theirs))
    yield Figure("synsets with a frame in both", len(both))
    yield Figure("of those, sharing one", mean(bool(ours[s] & theirs[s]) for s in both))
    yield Figure("our pairs that Framester has", agreed / sum(map(len, ours.values())))
    yield Figure("Framester's pairs that we have", agreed / sum(map(len, theirs.values())))


def build_graphs(path: str):
    from ontoatlas.loaders import load
    from ontoatlas.mining.components.graph import IntensionalGraph
    from ontoatlas.mining.components.paper_rules import extract_paper_links

    files = sorted(Path(path).iterdir())
    return [IntensionalGraph.from_links(extract_paper_links(load(file))) for file in files]


def detect_with_ontoatlas(path: str) -> float:
    from ontoatlas.mining.components.detection import detect_communities

    graphs, started = build_graphs(path), time.perf_counter()
    for graph in graphs:
        detect_communities(graph)
    return time.perf_counter() - started


def detect_with_networkx(path: str) -> float:
    """Return the seconds that networkx, which the paper uses, takes on the same graphs."""
    import networkx as nx

    from tests.mining.components.networkx_reference import detect_by_networkx

    graphs, started = build_graphs(path), time.perf_counter()
    for graph in graphs:
        detect_by_networkx(nx.Graph(graph.edges))
    return time.perf_counter() - started


def time_communities(path: str) -> float:
    """Return the seconds from the loaded ontology at `path` to its labelled communities."""
    import gc

    from ontoatlas.loaders import load
    from ontoatlas.mining.options import Options

    # As in the workers of a build.
    gc.disable()
    ontology, started = load(path), time.perf_counter()
    from ontoatlas.mining.components import mine_communities

    mine_communities(ontology, Options())
    return time.perf_counter() - started


def make_build_command(path: Path):
    return make_cli_command("build", path, "--only", "components")


CASES = [
    Quality("conference", partial(evaluate_corpus, "conference", False)),
    Quality("conference-paper-rules", partial(evaluate_corpus, "conference-inferred", True)),
    Quality("heritage", partial(evaluate_corpus, "heritage", False), long=True),
    Quality("heritage-paper-rules", partial(evaluate_corpus, "heritage", True), long=True),
    Quality("held-out", partial(evaluate_corpus, "held-out", False), long=True),
    Quality("frames", compare_with_framester),
    Timing(
        "detection",
        make_call_command(detect_with_ontoatlas, DATA / "heritage"),
        peer=make_call_command(detect_with_networkx, DATA / "heritage"),
        peer_name="networkx",
        must=2,
    ),
    Timing("build-conference", make_build_command(DATA / "conference"), max_seconds=10),
    Timing("build-heritage", make_build_command(DATA / "heritage"), max_seconds=30),
    Timing("go-communities", make_call_command(time_communities, GO), max_seconds=10, long=True),
    Timing("build-go", make_build_command(GO), long=True),
    Timing(
        "like",
        make_cli_command("components", "--like", "membership"),
        prepare=make_build_command(ROOT / "examples"),
    ),
]
