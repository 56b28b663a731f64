"""Checks one ontology against its own patterns. It needs no atlas."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from ontoatlas.api.baselines import read_baseline
from ontoatlas.api.findings import (
    BASELINE_MARGIN,
    CheckRun,
    Findings,
    PathLike,
    get_finding_key,
    to_paths,
)
from ontoatlas.api.queries.deviations import parse_rules
from ontoatlas.api.row_types import FindingRow, WaivedFindingRow
from ontoatlas.api.standalone import LoadedInput, load_input, load_revision, open_input_revision
from ontoatlas.api.waivers import Waiver, WaiverFile, get_default_waivers_path
from ontoatlas.arrays.arrow import to_lookup_dict
from ontoatlas.loaders.dosdp import DesignPatterns, load_design_patterns
from ontoatlas.loaders.revisions import Revision
from ontoatlas.mining.deviations import DEFAULT_CONFIDENCE, Finding
from ontoatlas.mining.deviations.coverage import describe_coverage, describe_omissions
from ontoatlas.mining.deviations.detection import detect_deviations
from ontoatlas.model.design_patterns import DesignPattern
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.model.functional import to_functional_syntax
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.ontology import Ontology
from ontoatlas.pipeline.interpreter import disable_gc


def check(
    file: PathLike,
    baseline: PathLike | None = None,
    *,
    since: str | None = None,
    waivers: PathLike | None = None,
    patterns: PathLike | None = None,
    enable: str | Iterable[str] = (),
    min_confidence: float = DEFAULT_CONFIDENCE,
    background: PathLike | Iterable[PathLike] = (),
    language: str = "en",
    base_iris: str | Iterable[str] = (),
    fetch_imports: bool = False,
    refresh: bool = False,
) -> Findings:
    """Return the errors of `file` and its deviations from its own patterns, most severe first.

    `file` may be a directory, whose files are checked as one ontology. Omitted are the findings
    below `min_confidence`, in the `baseline` file, at the git revision `since`, or in the `waivers`
    file, which defaults to `NAME.waivers.txt` beside the ontology.
    `patterns` is a directory of DOSDP files to check against, and `enable` names opt-in rules.
    The files and directories in `background` provide the labels and ancestors of external terms.
    It raises `InputError` if the file has no term that the rules apply to.
    """
    if not 0 <= min_confidence <= 1:
        raise AtlasError(f"min_confidence must be between 0 and 1, got {min_confidence}")
    enabled_rules = parse_rules(enable)
    baseline_entries = {} if baseline is None else read_baseline(Path(baseline))
    waiver_file = None if waivers is None else WaiverFile(Path(waivers), is_required=True)
    load_path = partial(
        load_input,
        background=list(to_paths(background)),
        language=language,
        base_iris=base_iris if isinstance(base_iris, str) else list(base_iris),
        fetch_imports=fetch_imports,
    )
    loaded = load_path(file, refresh=refresh)
    source, ontology, warnings = loaded.source, loaded.ontology, loaded.warnings
    if not waiver_file and loaded.root_file:
        waiver_file = WaiverFile(get_default_waivers_path(loaded.root_file))
    design = None if patterns is None else load_design_patterns(Path(patterns), ontology)
    detect = partial(
        detect_deviations, patterns=design.patterns if design else (), enabled_rules=enabled_rules
    )
    old_confidences: dict[str, float] = {}
    revision_notes: list[str] = []
    if since is not None:
        with open_input_revision(loaded, since) as revision, disable_gc():
            revision_notes = revision.notes
            if old := _load_old_version(loaded, revision, load_path):
                old_patterns = (
                    _load_old_patterns(revision, Path(patterns), design, old)
                    if design and patterns
                    else []
                )
                old_confidences = detect(
                    old, min_confidence, patterns=old_patterns
                ).confidence_by_id
    with disable_gc():
        detection = detect(ontology, min_confidence)
    coverage = describe_coverage(ontology, detection)
    if not detection.checked_terms:
        cause = (
            f"nothing to check: {coverage}; the rules need labelled classes of this ontology "
            "with subclass or equivalence axioms"
        )
        raise InputError(source.display_name, "\n".join([cause, *loaded.notes, *warnings]))

    curies = to_lookup_dict(ontology.known_terms, "iri", "curie")
    manchester = ManchesterRenderer(ontology.name_of)
    row_by_id = {each.id: _create_row(each, manchester, curies) for each in detection.findings}
    waivers_by_id = {
        finding_id: matches
        for finding_id, row in row_by_id.items()
        if waiver_file and (matches := waiver_file.find_waivers(get_finding_key(row)))
    }
    unwaived = [finding for finding in detection.findings if finding.id not in waivers_by_id]
    known_ids = set(baseline_entries) | {
        finding_id
        for finding_id, confidence in old_confidences.items()
        if confidence >= min_confidence - BASELINE_MARGIN
    }
    run = CheckRun(
        loaded=loaded,
        reload=partial(load_path, source.location),
        detect=detect,
        input_paths=[
            *loaded.list_protected_paths(),
            *(design.paths if design else ()),
            *([waiver_file.path] if waiver_file else []),
        ],
        waiver_file=waiver_file,
        baseline=baseline,
        since=since,
        min_confidence=min_confidence,
        row_by_id=row_by_id,
        unwaived_findings=unwaived,
        new_findings=[finding for finding in unwaived if finding.id not in known_ids],
    )
    waived_rows: list[WaivedFindingRow] = [
        {**row_by_id[finding_id], "reason": matches[0].reason}
        for finding_id, matches in waivers_by_id.items()
    ]
    notes = [
        f"{source.display_name}: {coverage}.",
        *loaded.notes,
        *warnings,
        *(design.notes if design else ()),
        *revision_notes,
        *describe_omissions(detection, min_confidence),
        *(_describe_waivers(waiver_file, waivers_by_id, waivers is None) if waiver_file else ()),
        *_describe_resolved_findings(detection.findings, baseline_entries),
    ]
    return Findings((row_by_id[each.id] for each in run.new_findings), waived_rows, notes, run)


def _load_old_patterns(
    revision: Revision, directory: Path, current: DesignPatterns, ontology: Ontology
) -> list[DesignPattern]:
    """Return the patterns that `directory` has in `revision`, for the old `ontology`."""
    try:
        old_directory = revision.extract_directory(directory, current.paths)
        return load_design_patterns(old_directory, ontology).patterns
    except InputError:
        revision.notes.append(f"{directory} has no readable patterns at {revision.name}.")
        return []


def _load_old_version(
    loaded: LoadedInput, revision: Revision, load_path: Callable[[Path], LoadedInput]
) -> Ontology | None:
    """Return the ontology in `revision`. A change may be the repair of one that does not load."""
    ontology = None
    try:
        ontology = load_revision(loaded, revision, load_path)
    except InputError as error:
        revision.notes.append(f"warning: {error}.")
    if ontology is None:
        revision.notes.append("With no old version to compare, every finding is new.")
    return ontology


def _describe_waivers(
    waiver_file: WaiverFile, waivers_by_id: Mapping[str, list[Waiver]], is_default: bool
) -> Iterator[str]:
    if is_default and waiver_file.waivers:
        yield f"Waivers were read from {waiver_file.path.name}."
    used_waivers = {waiver for matches in waivers_by_id.values() for waiver in matches}
    if lines := [str(waiver.line) for waiver in waiver_file.waivers if waiver not in used_waivers]:
        yield f"Waivers that cover no finding, by line: {', '.join(lines)}."


def _describe_resolved_findings(
    findings: Sequence[Finding], baseline_entries: Mapping[str, bool]
) -> Iterator[str]:
    reported_ids = {key for key, was_reported in baseline_entries.items() if was_reported}
    if resolved_count := len(reported_ids - {finding.id for finding in findings}):
        yield f"Gone since the baseline: {resolved_count:,}; --write-baseline updates it."


def _create_row(
    finding: Finding, manchester: ManchesterRenderer, curies: Mapping[str, str]
) -> FindingRow:
    return FindingRow(
        id=finding.id,
        rule=finding.rule.value,
        term=finding.term,
        label=finding.label,
        message=finding.message,
        confidence=round(finding.confidence, 4),
        evidence=list(finding.evidence),
        suggestion=list(map(to_functional_syntax, finding.add)),
        removal=list(map(to_functional_syntax, finding.remove)),
        repair=finding.format_repair(manchester),
        curie=curies.get(finding.term, finding.term),
        severity=finding.severity.value,
        group=finding.group,
    )
