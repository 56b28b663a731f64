"""The fraction of seeded corruptions that the detectors find, with the defaults of `check`."""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

from benchmarks.harness import DATA, Figure, Quality, Timing, make_call_command, make_cli_command

SEEDS = (1, 2, 3)
LOW_CONFIDENCE = 0.2
CL = "obo/cl-edit.owl"
GO = "large/go.obo.gz"
# Each file with its required recall and its target recall, if any.
RECALL = {
    GO: (0.90, None),
    "obo/eco-edit.owl": (0.95, None),
    "obo/uberon-2010.obo": (0.65, None),
    "obo/pato-base.owl": (0.5, None),
    CL: (None, 0.3),
    "obo/maxo-base.owl": (None, None),
    "obo/so.obo": (None, None),
    "obo/obi-2017.owl": (None, None),
}
CORRUPTED_FILES = (GO, "obo/eco-edit.owl", "obo/uberon-2010.obo", "obo/pato-base.owl", "obo/so.obo")


def _get_seeds(file: str) -> tuple[int, ...]:
    return SEEDS[:1] if file == GO else SEEDS


def measure_knock_out(file: str) -> Iterator[Figure]:
    from benchmarks.deviations_corruption import count_recovered_definitions
    from ontoatlas.loaders import load

    ontology = load(DATA / file)
    counts = [count_recovered_definitions(ontology, seed) for seed in _get_seeds(file)]
    removed, proposed, correct = map(sum, zip(*counts, strict=True))
    required, target = RECALL[file]
    yield Figure("recall", correct / removed, must=required, aim=target)
    if proposed:
        yield Figure("precision", correct / proposed, must=0.9 if required or target else None)
    if file == CL:
        counts = [count_recovered_definitions(ontology, seed, LOW_CONFIDENCE) for seed in SEEDS]
        removed, proposed, correct = map(sum, zip(*counts, strict=True))
        yield Figure(f"recall from confidence {LOW_CONFIDENCE}", correct / removed)
        yield Figure(f"precision from confidence {LOW_CONFIDENCE}", correct / max(proposed, 1))


def measure_corruption(file: str) -> Iterator[Figure]:
    from benchmarks.deviations_corruption import CORRUPTIONS, count_restored_restrictions
    from ontoatlas.loaders import load

    ontology = load(DATA / file)
    for name, corruption in CORRUPTIONS.items():
        counts = [
            count_restored_restrictions(ontology, corruption, seed) for seed in _get_seeds(file)
        ]
        corrupted, restored, named, named_restored = map(sum, zip(*counts, strict=True))
        if corrupted:
            yield Figure(f"{name}: found", restored / corrupted, aim=0.8)
        if named:
            yield Figure(f"{name}: found where the label names the filler", named_restored / named)


def measure_held_out_prior() -> Iterator[Figure]:
    from benchmarks.deviations_fitting import cross_validate_prior

    losses = cross_validate_prior()
    for file, loss in losses.items():
        yield Figure(f"log loss on {_get_case_name(file)}", loss, lower_is_better=True)
    yield Figure("mean log loss", fmean(losses.values()), must=0.6, lower_is_better=True)


def measure_held_out_error_rates() -> Iterator[Figure]:
    from sklearn.metrics import log_loss

    from benchmarks.deviations_fitting import cross_validate_error_rates, read_labels
    from ontoatlas.mining.deviations import DEFAULT_CONFIDENCE

    is_error, confidences = cross_validate_error_rates()
    is_reported = confidences >= DEFAULT_CONFIDENCE
    yield Figure("model-labelled exceptions", len(is_error))
    yield Figure("labels with no exception, unused", len(read_labels()) - len(is_error))
    yield Figure("precision", is_error[is_reported].mean(), aim=DEFAULT_CONFIDENCE)
    yield Figure("recall", is_reported[is_error].mean())
    yield Figure("log loss", log_loss(is_error, confidences), lower_is_better=True)


def measure_held_out_parents() -> Iterator[Figure]:
    from benchmarks.deviations_parents import cross_validate_parent_weights
    from ontoatlas.mining.deviations import DEFAULT_CONFIDENCE

    is_correct, confidences = cross_validate_parent_weights()
    is_reported = confidences >= DEFAULT_CONFIDENCE
    yield Figure("model-labelled candidates", len(is_correct))
    yield Figure("precision", is_correct[is_reported].mean(), must=0.8)
    yield Figure("recall", is_reported[is_correct].mean())


def measure_history() -> Iterator[Figure]:
    from benchmarks.deviations_history import HISTORY_FILES, ReplayCounts, replay_history
    from ontoatlas.loaders import load

    counts = {
        name: replay_history(load(DATA / path.format("old")), load(DATA / path.format("new")))
        for name, path in HISTORY_FILES.items()
    }
    for name, each in counts.items():
        yield Figure(f"{name}: findings", each.finding_count)
        yield Figure(f"{name}: predicted", each.resolved_error_count + each.adopted_repair_count)
    total = ReplayCounts(*map(sum, zip(*counts.values(), strict=True)))
    yield Figure("terms with logical edits", total.edited_term_count)
    yield Figure("errors resolved", total.resolved_error_count)
    yield Figure("repairs adopted", total.adopted_repair_count)
    yield Figure("edits predicted", total.resolved_error_count + total.adopted_repair_count, aim=20)
    findings_per_term = total.finding_count / total.term_count
    yield Figure("findings per term", findings_per_term, must=0.05, lower_is_better=True)


def time_detection(file: str) -> float:
    import time

    from ontoatlas.loaders import load
    from ontoatlas.mining.deviations import find_deviations
    from ontoatlas.pipeline.interpreter import disable_gc

    ontology = load(DATA / file)
    start = time.perf_counter()
    with disable_gc():
        find_deviations(ontology)
    return time.perf_counter() - start


def _get_case_name(file: str) -> str:
    return file.split("/")[-1].split(".")[0]


CASES = [
    *(
        Quality(f"knock-out-{_get_case_name(f)}", partial(measure_knock_out, f), long=f == GO)
        for f in RECALL
    ),
    *(
        Quality(f"corruption-{_get_case_name(f)}", partial(measure_corruption, f), long=f == GO)
        for f in CORRUPTED_FILES
    ),
    Quality("held-out-prior", measure_held_out_prior, long=True),
    Quality("held-out-error-rates", measure_held_out_error_rates, long=True),
    Quality("held-out-parents", measure_held_out_parents, long=True),
    Quality("history", measure_history, long=True),
    Timing("stage-on-go", make_call_command(time_detection, GO), long=True),
    Timing("check-cl", make_cli_command("check", DATA / CL), max_seconds=3, statuses=(0, 1)),
    Timing(
        "check-go", make_cli_command("check", DATA / GO), max_seconds=20, statuses=(0, 1), long=True
    ),
]
