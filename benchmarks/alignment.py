"""Alignment quality against the OAEI reference alignments, and alignment speed."""

import os
from math import isnan

from benchmarks.alignment_tasks import compute_metrics, list_tasks
from benchmarks.harness import DATA, Figure, Quality, Timing, make_call_command, make_cli_command

# The required and the target mean F1 of each track.
F1_BOUNDS = {
    "anatomy": (0.93, 0.95),
    "conference": (0.72, 0.79),
    "archaeology": (0.22, 0.45),
    "ce": (0.5, 0.65),
    "dh": (0.68, 0.8),
    "diso": (0.8, 0.96),
    "mse": (0.89, 0.93),
    "multifarm": (None, None),
    "other": (None, None),
}
MULTIFARM_F1_BOUNDS, TOP_5_BOUNDS = (0.4, 0.55), (0.9, 0.97)
MULTILINGUAL_TRACKS = ("archaeology", "multifarm")
GO, HPO = DATA / "large/go.obo.gz", DATA / "large/hp.obo.gz"


def align_track(track, embeddings=None, top=5):
    """Yield each task of `track`, the confidence of each mapping, and the `top` candidates."""
    from ontoatlas import align

    def align_task(task, top):
        rows = align(task.source, task.target, top, embeddings=embeddings)
        return {(row["subject_id"], row["object_id"]): row["confidence"] for row in rows}

    for task in list_tasks():
        if task.track == track:
            yield task, align_task(task, None), align_task(task, top) if top else {}


def build_figures(track, variant, outcomes, f1_bounds=(), top_bounds=()):
    f1, top_recall, confident_precision = compute_metrics(outcomes)
    yield Figure(f"{track} F1, {variant}", f1, *f1_bounds)
    yield Figure(f"{track} recall in the top 5, {variant}", top_recall, *top_bounds)
    if not isnan(confident_precision):
        yield Figure(f"{track} precision from 0.9, {variant}", confident_precision, aim=0.9)


def measure_quality():
    for track, bounds in F1_BOUNDS.items():
        top_bounds = () if track in MULTILINGUAL_TRACKS else TOP_5_BOUNDS
        yield from build_figures(track, "as shipped", align_track(track), bounds, top_bounds)


def measure_held_out_quality():
    from benchmarks.alignment_fitting import match_tasks, predict_held_out

    matched_tasks = match_tasks()
    for track in F1_BOUNDS:
        yield from build_figures(track, "held out", predict_held_out(matched_tasks, track))


def measure_multilingual_quality():
    """`ONTOATLAS_MULTILINGUAL_MODEL` can name a directory from `alignment_tools`."""
    model = os.environ.get("ONTOATLAS_MULTILINGUAL_MODEL", "default")
    for track in MULTILINGUAL_TRACKS:
        bounds = MULTIFARM_F1_BOUNDS if track == "multifarm" else ()
        yield from build_figures(track, "with a model", align_track(track, model), bounds)


def count_unrelated_mappings():
    count = sum(len(mappings) for _, mappings, _ in align_track("unrelated", top=None))
    yield Figure("mappings between unrelated ontologies", count, 3, 0, lower_is_better=True)


def align_conference_pairs():
    from itertools import combinations

    from ontoatlas import align

    for pair in combinations(sorted((DATA / "conference").glob("*.owl")), 2):
        align(*pair)


def measure_candidates_latency(column):
    """Return the 95th percentile latency for a term's IRI, or its label without the first word."""
    import time

    from ontoatlas import Atlas

    with Atlas("atlas") as atlas:
        terms = atlas.query("MATCH (t:Term) WHERE t.label CONTAINS ' ' RETURN t.id, t.label")
        sample = sorted(tuple(row.values()) for row in terms)[:: len(terms) // 400]
        seconds = []
        for iri, label in sample:
            started = time.perf_counter()
            atlas.candidates(iri if column == "term" else label.partition(" ")[2])
            seconds.append(time.perf_counter() - started)
    return sorted(seconds)[len(seconds) * 95 // 100]


ANATOMY = [DATA / "anatomy/mouse.owl", DATA / "anatomy/human.owl"]
LARGE_ATLAS = make_cli_command(
    "build", GO, HPO, DATA / "anatomy", DATA / "obo", "--only", "alignments"
)
CASES = [
    Quality("quality", measure_quality),
    Quality("held-out", measure_held_out_quality),
    Quality("unrelated", count_unrelated_mappings),
    Quality("multilingual", measure_multilingual_quality, long=True),
    Timing("anatomy", make_cli_command("align", *ANATOMY, "--format", "json"), max_seconds=5),
    Timing("conference-pairs", make_call_command(align_conference_pairs), max_seconds=5),
    Timing(
        "conference-atlas",
        make_cli_command("build", DATA / "conference", "--only", "alignments"),
        max_seconds=5,
    ),
    Timing("heritage-atlas", make_cli_command("build", DATA / "heritage", "--only", "alignments")),
    Timing(
        "go-hpo",
        make_cli_command("align", GO, HPO, "--format", "json"),
        max_seconds=30,
        max_megabytes=3000,
    ),
    *(
        Timing(
            f"candidates-of-{given}",
            make_call_command(measure_candidates_latency, given),
            prepare=LARGE_ATLAS,
            max_seconds=0.02,
            long=True,
        )
        for given in ("term", "text")
    ),
    Timing(
        "candidates-command",
        make_cli_command("candidates", "heart valve growth"),
        prepare=LARGE_ATLAS,
        max_seconds=1,
        long=True,
    ),
]
