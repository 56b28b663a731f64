"""Aligns two files. It needs no atlas, and never modifies them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, cast

from ontoatlas.api.errors import create_write_error
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import MappingRow, get_columns
from ontoatlas.export import Destination
from ontoatlas.loaders import Input, LoadOptions, Source, load_ontology
from ontoatlas.loaders.inputs import find_single_source
from ontoatlas.loaders.options import create_load_options
from ontoatlas.mining.alignment.coherence import OntologyConstraints
from ontoatlas.mining.alignment.mappings import BROAD_MATCH, NARROW_MATCH, Row
from ontoatlas.mining.alignment.matcher import Matching, match_ontologies
from ontoatlas.mining.alignment.pairwise import compute_alignment, rank_candidates
from ontoatlas.mining.alignment.profile import OntologyProfile, build_profile
from ontoatlas.mining.alignment.selection import DEFAULT_CONFIDENCE
from ontoatlas.model.decisions import (
    EXACT_MATCH,
    PREDICATES,
    Decision,
    find_rejections,
    merge_rejections,
)
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.pipeline.decision_file import DecisionFile
from ontoatlas.pipeline.interpreter import disable_gc
from ontoatlas.pipeline.load_notes import describe_load_report
from ontoatlas.store.directory import DECISIONS_FILE

_MAX_CANDIDATES = 1000
_MAX_CACHED_NAMES = 50_000
_PROPOSED_PREDICATES = (EXACT_MATCH, BROAD_MATCH, NARROW_MATCH)


class _LoadedOntology(NamedTuple):
    profile: OntologyProfile
    constraints: OntologyConstraints
    iri: str | None
    warnings: list[str]
    rejections: list[Decision]
    term_count: int


class Mappings(Rows[MappingRow]):
    """The result of `align`: rows with SSSOM's column names, which can be written to a file."""

    def __init__(
        self,
        rows: Iterable[MappingRow],
        notes: Iterable[str],
        ontology_iris: list[str | None],
        input_paths: list[Path],
        decisions: list[Decision],
    ) -> None:
        super().__init__(rows, get_columns(MappingRow), notes)
        self._ontology_iris, self._input_paths = ontology_iris, input_paths
        self._decisions = decisions

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write SSSOM if `path` ends in .tsv; the OAEI's Alignment format if in .rdf or .xml."""
        from ontoatlas.export.oaei import format_alignment
        from ontoatlas.export.sssom import add_provenance, format_mappings

        out = Path(path).expanduser()
        validate_output_path(out)
        if out.exists() and any(each.exists() and out.samefile(each) for each in self._input_paths):
            raise AtlasError(f"{out} is an input of this alignment; write to another file")
        rows = add_provenance(map(dict, self), self._decisions)
        is_table = out.suffix.lower() == ".tsv"
        try:
            content = (
                format_mappings(rows) if is_table else format_alignment(rows, *self._ontology_iris)
            )
            Destination(out).write_file(content)
        except OSError as error:
            raise create_write_error(out, error) from error


def validate_output_path(path: Path) -> None:
    if path.suffix.lower() not in (".tsv", ".rdf", ".xml"):
        raise AtlasError(f"{path} must end in .tsv for SSSOM, or in .rdf for the OAEI's format")
    if path.name == DECISIONS_FILE:
        raise AtlasError(f"{DECISIONS_FILE} is the name of a curator's decisions; choose another")


def align(
    source: Input,
    target: Input,
    top: int | None = None,
    *,
    min_confidence: float | None = None,
    one_to_one: bool = True,
    predicates: str | Iterable[str] = "exact",
    individuals: bool | None = None,
    decisions: str | os.PathLike[str] | None = None,
    embeddings: str | None = None,
    language: str = "en",
    base_iris: str | Iterable[str] = (),
) -> Mappings:
    """Return the alignment of `source` with `target`, most confident first.

    With `top`, return that many candidates for each source term instead. `min_confidence`
    defaults to 0.35 for an alignment and 0 for candidates. If `one_to_one` is false, a term can
    have several mappings. `predicates` has any of "exact", "broad" and "narrow". `individuals`
    says whether to match individuals; by default they are matched if most of the names in common
    are theirs. `decisions` is an SSSOM file, or an atlas, whose accepted pairs are included and
    whose rejected ones are not proposed. `embeddings` adds a sentence model: "default", a name on
    the Hugging Face hub, or a directory.
    """
    if top is not None and not 1 <= top <= _MAX_CANDIDATES:
        raise AtlasError(f"top must be from 1 to {_MAX_CANDIDATES:,}, not {top}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise AtlasError(f"min_confidence must be between 0 and 1, got {min_confidence}")
    predicate_iris = _parse_predicates(predicates)
    if top and predicate_iris != {EXACT_MATCH}:
        raise AtlasError("top ranks exact matches only; omit either top or predicates")
    decided = [] if decisions is None else _read_decisions(Path(decisions).expanduser())
    options = create_load_options(language, base_iris=base_iris)
    sources = [_resolve_source(each) for each in (source, target)]
    with disable_gc():
        ontologies = [_load_profile(each, options) for each in sources]
        decided = merge_rejections(decided, [*ontologies[0].rejections, *ontologies[1].rejections])
        left, right = (ontology.profile for ontology in ontologies)
        constraints = ontologies[0].constraints, ontologies[1].constraints
        rows: list[Row] = []
        matching, incoherent_count = None, 0
        if left.names and right.names:
            matching = match_ontologies(left, right, top or 0, embeddings, individuals)
        if matching and top:
            rows = rank_candidates(matching, constraints, top, min_confidence or 0, decided)
        elif matching:
            threshold = DEFAULT_CONFIDENCE if min_confidence is None else min_confidence
            rows, incoherent_count = compute_alignment(
                matching, constraints, threshold, decided, one_to_one, predicate_iris
            )
    notes = [warning for ontology in ontologies for warning in ontology.warnings]
    notes += [
        f"{each.display_name} has no classes, properties or concepts of its own."
        for each, ontology in zip(sources, ontologies, strict=True)
        if not ontology.profile.names
    ]
    if matching and not rows:
        notes.append(
            "No mapping was found" + ("." if top else "; --top 3 shows what comes nearest.")
        )
    if matching:
        notes += _describe_coverage(matching, sources, ontologies, embeddings)
    notes += _describe_omissions(ontologies, decided, incoherent_count)
    input_paths = [Path(each.path) for each in sources] + ([Path(decisions)] if decisions else [])
    iris = [ontology.iri for ontology in ontologies]
    return Mappings(cast(list[MappingRow], rows), notes, iris, input_paths, decided)


def _parse_predicates(predicates: str | Iterable[str]) -> set[str]:
    """Return the IRIs of `predicates`, which are short names or CURIEs."""
    iris = set()
    for name in predicates.split(",") if isinstance(predicates, str) else list(predicates) or [""]:
        iri = PREDICATES.get(name.strip()) or PREDICATES.get(f"skos:{name.strip()}Match", name)
        if iri not in _PROPOSED_PREDICATES:
            raise AtlasError(f"predicates must be among exact, broad and narrow, got {name!r}")
        iris.add(iri)
    return iris


def _describe_coverage(
    matching: Matching,
    sources: list[Source],
    ontologies: list[_LoadedOntology],
    embeddings: str | None,
) -> Iterator[str]:
    """Yield notes on the terms that were not compared, and on a difference in language."""
    pool, individual_counts = matching.pool, []
    for side, (source, loaded) in enumerate(zip(sources, ontologies, strict=True)):
        is_on_side = pool.side_of_term == side
        individual_counts.append(int((is_on_side & pool.is_individual).sum()))
        if (count := int((is_on_side & pool.is_described).sum())) < loaded.term_count:
            yield (
                f"{source.display_name}: compared {count:,} of {loaded.term_count:,} terms; the "
                "rest are obsolete or described elsewhere, or are individuals, datatypes or "
                "annotation properties."
            )
    if all(individual_counts) and not (pool.is_individual & pool.is_described).any():
        yield (
            f"Individuals that were not compared: {individual_counts[0]:,} and "
            f"{individual_counts[1]:,}; --individuals matches them."
        )
    if pool.has_different_languages and not embeddings:
        languages = " and ".join(", ".join(sorted(each.languages)) for each in pool.profiles)
        yield (
            f"The labels are in different languages ({languages}), so terms match only by similar "
            "spelling and most mappings are missed; --embeddings default adds a multilingual model."
        )


def _describe_omissions(
    ontologies: list[_LoadedOntology], decisions: list[Decision], incoherent_count: int
) -> list[str]:
    """Return sentences that count the pairs which were left out, and the unused `decisions`."""
    iri_sets = [loaded.constraints.described_iris for loaded in ontologies]
    applicable = [each for each in decisions if all(each.pair & iris for iris in iri_sets)]
    rejected = {each.pair for each in applicable if each.is_conclusive and not each.accepted}
    counts = {
        "Pairs left out because they contradict a hierarchy or make a class unsatisfiable": (
            incoherent_count
        ),
        "Pairs left out as rejected": len(rejected),
        "Decisions ignored because they are on other terms": len(decisions) - len(applicable),
    }
    return [f"{description}: {count:,}." for description, count in counts.items() if count]


def _resolve_source(location: Input) -> Source:
    if isinstance(location, str | os.PathLike) and Path(location).is_dir():
        raise InputError(os.fspath(location), "this is a directory; align takes two files")
    return find_single_source(location)


def _read_decisions(path: Path) -> list[Decision]:
    if not path.exists():
        raise InputError(str(path), "there is no such file of decisions, or atlas")
    return DecisionFile(path / DECISIONS_FILE if path.is_dir() else path).decisions


_cache: dict[tuple[Source, str, LoadOptions], _LoadedOntology] = {}


def _load_profile(source: Source, options: LoadOptions) -> _LoadedOntology:
    """Return the profile of `source`, cached so that pairwise alignment loads a small file once."""
    key = source, source.compute_digest(), options
    if loaded := _cache.get(key):
        return loaded
    ontology = load_ontology(source, options)
    warnings = [
        f"warning: {source.display_name}: {each.outcome}: "
        f"{each.description} ({each.occurrence_count:,})"
        for each in ontology.load_report
        if each.outcome == "not understood"
    ]
    warnings += [
        f"{source.display_name}: {note}" for note in describe_load_report(ontology.load_report)
    ]
    loaded = _LoadedOntology(
        build_profile(ontology),
        OntologyConstraints(ontology),
        ontology.iri,
        warnings,
        find_rejections(ontology.mapping_records),
        len(ontology.terms),
    )
    _cache[key] = loaded
    if sum(len(each.profile.names) + 100 for each in list(_cache.values())) > _MAX_CACHED_NAMES:
        _cache.clear()
    return loaded
