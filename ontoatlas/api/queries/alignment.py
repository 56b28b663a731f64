"""Alignment candidates and final mappings between the atlas's ontologies."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from ontoatlas.api.queries.decisions import (
    describe_rejections,
    get_file_rejections,
    read_current_corpus,
    read_decisions,
    update_candidates,
)
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import AtlasMappingRow, CandidateRow, get_columns
from ontoatlas.mining.alignment.mappings import (
    CANDIDATE_CAP_NOTE,
    LANGUAGE_NOTE,
    describe_acceptance,
)
from ontoatlas.navigation.search.aliases import NAME_FIELDS

_STAGE = "alignments"
_MAX_SCORED_TERMS = 12
_MAX_WORDS = 30
_MIN_TEXT_SCORE = 0.25
_MIN_LABEL_ONLY_SCORE = 0.6


def list_candidates(
    reader: Reader, term: str, ontology: str | None, limit: int | None
) -> Rows[CandidateRow]:
    validate_limit(limit)
    name, ontology = term.strip(), ontology and reader.resolve_node_id("Ontology", ontology)
    # A synonym is matched as a text, so that the term that has it is among the candidates.
    terms = [row for row in reader.find_terms(name) if row.get("field") not in NAME_FIELDS]
    if not terms and reader.get_term_index().is_identifier(name):
        raise reader.create_unknown_term_error(name)
    if ontology and terms and _is_label_in_ontology(reader, name, terms, ontology):
        # The term itself is the best candidate in its own ontology.
        rows = _list_text_candidates(reader, name, ontology, limit)
    elif len(terms) == 1:
        iri = reader.resolve_term(name)
        rows = _list_term_candidates(reader, iri, ontology)
        _add_stated_confidences(reader, iri, rows)
        rows.notes += describe_rejections(reader, iri)
    else:
        rows = _list_text_candidates(reader, name, ontology, limit)
        if not rows:
            rows.notes.append(f"No term has a name like {name!r}.")
        elif terms:
            rows.notes.append(f"{name!r} names {len(terms)} terms; give a CURIE to pick one.")
    return rows.truncate(limit, "candidates")


def _is_label_in_ontology(
    reader: Reader, name: str, terms: list[dict[str, Any]], ontology: str
) -> bool:
    """Return whether `name` is the label, not the identifier, of one of `terms` in `ontology`."""
    return any(
        use["ontology"] == ontology and (use["label"] or "").casefold() == name.casefold()
        for term in terms
        for use in reader.run_lookup("term-summary", term["id"])
    )


def list_mappings(
    reader: Reader, ontology: str | None, target: str | None, limit: int | None
) -> Rows[AtlasMappingRow]:
    from ontoatlas.mining.alignment.alignments import describe_omissions, list_atlas_mappings

    validate_limit(limit)
    corpus = read_current_corpus(reader)
    source, target = (
        name and reader.resolve_node_id("Ontology", name) for name in (ontology, target)
    )
    subject_ids = [source] if source else [name for name in corpus.ids if name != target]
    corpus = replace(corpus, ids=tuple(subject_ids))
    mappings = [
        row for row in list_atlas_mappings(corpus) if not target or row["object_source"] == target
    ]
    rows = Rows(cast(list[AtlasMappingRow], mappings), get_columns(AtlasMappingRow))
    reader.add_stage_notes(rows, _STAGE).truncate(limit, "mappings")
    rows.notes += describe_omissions(corpus)
    return rows


def _add_stated_confidences(reader: Reader, iri: str, rows: Rows[CandidateRow]) -> None:
    """Add to the evidence of `rows` each confidence that a file gives the pair with `iri`."""
    row_by_id = {row["id"]: row for row in rows}
    for mapping in reader.run_lookup("stated-mappings", iri):
        row = row_by_id.get(mapping["subject_id"]) or row_by_id.get(mapping["object_id"])
        if row and mapping["stated_in"] and mapping["confidence"] is not None:
            phrase = f"{mapping['stated_in']} maps them with confidence {mapping['confidence']:.3g}"
            row["evidence"] = [*row["evidence"], phrase]


def _list_term_candidates(reader: Reader, iri: str, ontology: str | None) -> Rows[CandidateRow]:
    """Return the accepted mappings of the term `iri`, then its undecided candidates by score."""
    stored_rows = [
        cast(CandidateRow, row | {"status": "proposed"})
        for row in update_candidates(reader, iri, reader.run_lookup("candidates", iri))
        if not ontology or row["ontology"] == ontology
    ]
    # Reversed, so that the first row of each term is the one that remains.
    proposals = {row["id"]: row for row in reversed(stored_rows)}
    rows: Rows[CandidateRow] = Rows(columns=get_columns(CandidateRow))
    if not stored_rows:
        rows.notes += reader.get_cached(_explain_missing_candidates)
        proposals = _match_by_label(reader, iri, ontology, has_stage_results=not rows.notes)
    for decision in [*read_decisions(reader), *get_file_rejections(reader)]:
        if iri not in decision.pair or not decision.is_conclusive:
            continue
        oriented = decision if decision.subject == iri else decision.to_inverse()
        proposal = proposals.pop(oriented.object, None)
        if decision.accepted and (
            row := proposal or _create_unscored_candidate(reader, oriented.object, ontology)
        ):
            row["score"] = 1.0 if decision.confidence is None else decision.confidence
            row["evidence"] = [describe_acceptance(oriented), *row["evidence"]]
            row["aligned"], row["status"] = decision.is_equivalence, "accepted"
            rows.append(row)
    rows += sorted(proposals.values(), key=lambda row: (-row["score"], row["id"]))
    if not rows and not rows.notes:
        rows.notes.append("No term of another ontology is like this one.")
    return rows


def _create_unscored_candidate(
    reader: Reader, iri: str, ontology: str | None
) -> CandidateRow | None:
    """Return a row for the term `iri`, or None if it is not in `ontology` or not in the atlas."""
    for use in reader.run_lookup("term-summary", iri):
        if not ontology or use["ontology"] == ontology:
            return _create_candidate(use, use["ontology"], 0, [])
    return None


def _create_candidate(
    term: dict[str, Any], ontology: str | None, score: float, evidence: list[str]
) -> CandidateRow:
    return CandidateRow(
        id=term["id"],
        curie=term["curie"],
        label=term["label"],
        kind=term["kind"],
        ontology=ontology,
        score=score,
        evidence=evidence,
        aligned=False,
        status="proposed",
    )


def _match_by_label(
    reader: Reader, iri: str, ontology: str | None, has_stage_results: bool
) -> dict[str, CandidateRow]:
    """Return candidates, by IRI, for a term that is external or that the stage has not scored."""
    if has_stage_results and reader.run_lookup("term-owners", iri):
        return {}
    uses = reader.run_lookup("term-summary", iri)
    if not uses or not uses[0]["label"]:
        return {}
    own_ontologies = {use["ontology"] for use in uses}
    is_property = uses[0]["kind"].endswith("property")
    return {
        row["id"]: {**row, "evidence": [*row["evidence"], "by name alone"]}
        for row in _list_text_candidates(reader, uses[0]["label"], ontology, None)
        if row["ontology"] not in own_ontologies
        and row["score"] >= _MIN_LABEL_ONLY_SCORE
        and row["kind"].endswith("property") == is_property
    }


def _explain_missing_candidates(reader: Reader) -> list[str]:
    """Return the notes that say why the stage stored no candidates at all."""
    notes = reader.add_stage_notes(Rows(), _STAGE).notes
    return [note for note in notes if not note.startswith((CANDIDATE_CAP_NOTE, LANGUAGE_NOTE))]


def _list_text_candidates(
    reader: Reader, text: str, ontology: str | None, limit: int | None
) -> Rows[CandidateRow]:
    index = reader.get_term_index()
    mask = index.build_ontology_mask(ontology) if ontology else None
    matches, match_count = index.search_with_count(
        text, max(limit or 0, _MAX_SCORED_TERMS), mask, partial=True
    )
    rows = [
        row for row in _rescore_matches(text, matches, ontology) if row["score"] >= _MIN_TEXT_SCORE
    ]
    counts = {
        f"Terms with a word of the text that were not scored (the best {len(matches):,} were; "
        "a higher limit scores more)": match_count - len(matches),
        f"Terms left out as obsolete or scoring below {_MIN_TEXT_SCORE}": len(matches) - len(rows),
    }
    notes = [f"{description}: {count:,}." for description, count in counts.items() if count]
    return Rows(sorted(rows, key=lambda row: -row["score"]), get_columns(CandidateRow), notes)


def _rescore_matches(
    text: str, matches: list[dict[str, Any]], ontology: str | None
) -> Iterator[CandidateRow]:
    """Yield the search `matches` as candidates, with a score that also penalizes extra words."""
    from ontoatlas.mining.alignment.normalization import normalize_name
    from ontoatlas.mining.alignment.word_comparison import (
        compute_unweighted_similarity,
        correct_spelling,
        describe_name_pair,
        describe_word_pairs,
    )

    query_words = normalize_name(text)[:_MAX_WORDS]
    for match in matches:
        if match["obsolete"]:
            continue
        name, field = match["matched"], match["field"]
        words = normalize_name(name.partition(":")[2] if field == "curie" else name)[:_MAX_WORDS]
        display_name = f"'{name}'" if field == "label" else f"'{name}' ({field})"
        similarity = compute_unweighted_similarity(correct_spelling(query_words, words), words)
        evidence = [
            describe_name_pair(f"'{text}'", display_name, set(query_words) == set(words)),
            *describe_word_pairs(query_words, words),
        ]
        yield _create_candidate(
            match,
            ontology or next(iter(match["ontologies"]), None),
            round((similarity + match["score"]) / 2, 3),
            evidence,
        )
