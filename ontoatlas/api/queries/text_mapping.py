"""Maps texts to the terms of an atlas."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, cast

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import get_columns
from ontoatlas.api.row_types.text_mapping import TextMatchRow
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.vocabulary import SKOS
from ontoatlas.pipeline.interpreter import disable_gc

if TYPE_CHECKING:
    from ontoatlas.api.reading.snapshot import Snapshot
    from ontoatlas.mining.text_mapping.matcher import Match, TextMatcher

DEFAULT_MIN_CONFIDENCE = 0.1

_MISSING_VALUES = ("None", "nan", "<NA>")
_EXCLUDED_KINDS = ("annotation_property", "datatype")
# The predicate and the comment for a text that equals a name. A broad synonym is broader than its
# term, so the term is a narrow match of the text.
_RELATION_BY_FIELD = {
    "identifier": ("exactMatch", "identifier"),
    "label": ("exactMatch", "label"),
    "exact_synonyms": ("exactMatch", "exact synonym"),
    "translations": ("exactMatch", "translation"),
    "narrow_synonyms": ("broadMatch", "narrow synonym"),
    "broad_synonyms": ("narrowMatch", "broad synonym"),
    "related_synonyms": ("closeMatch", "related synonym"),
    "synonyms": ("closeMatch", "synonym"),
    "replaced": ("closeMatch", "label of a replaced term"),
}
_MIN_EXACT_CONFIDENCE = 0.9


class Targets(NamedTuple):
    matcher: TextMatcher
    notes: list[str]


def to_text_list(texts: str | Iterable[object]) -> list[str]:
    """Return `texts` as strings. A missing value of a data frame is an empty text."""
    return [
        text if isinstance(text, str) else "" if str(text) in _MISSING_VALUES else str(text)
        for text in ([texts] if isinstance(texts, str) else texts)
    ]


@disable_gc()
def map_texts(
    reader: Reader,
    texts: list[str],
    top: int,
    ontology: str | None,
    min_confidence: float,
    embeddings: str | None,
) -> Rows[TextMatchRow]:
    if top < 1:
        raise AtlasError(f"top must be 1 or more, got {top}")
    if not 0 <= min_confidence <= 1:
        raise AtlasError(f"min_confidence must be between 0 and 1, got {min_confidence}")
    matcher, notes = load_targets(reader, ontology and reader.resolve_node_id("Ontology", ontology))
    name_embeddings = None
    if embeddings:
        from ontoatlas.api.queries.name_embeddings import load_name_embeddings

        name_embeddings = load_name_embeddings(matcher.names, embeddings)
    distinct_texts = [text for text in dict.fromkeys(texts) if text.strip()]
    all_matches = matcher.match_texts(distinct_texts, top, name_embeddings)
    matches_by_text = dict(zip(distinct_texts, all_matches, strict=True))
    rows: Rows[TextMatchRow] = Rows(columns=get_columns(TextMatchRow))
    unmatched_count = 0
    for row_number, text in enumerate(texts, 1):
        matches = matches_by_text.get(text, [])
        if matches and matches[0].confidence >= min_confidence:
            rows += [_create_row(row_number, text, matcher, match) for match in matches]
        else:
            unmatched_count += 1
            reason = _explain_no_match(text, matcher, matches)
            rows.append(_create_unmatched_row(row_number, text, f"no match: {reason}"))
    summary = f"Texts with a match: {len(texts) - unmatched_count:,} of {len(texts):,}."
    if unmatched_count:
        summary += f" Without one: {unmatched_count:,}; `comment` gives the reason."
    rows.notes += [summary, *notes]
    return rows


def load_targets(reader: Reader, ontology_id: str | None) -> Targets:
    """Return the matcher for the own terms of `ontology_id`, or for all; cached for each build."""
    snapshot = reader.get_snapshot()
    return snapshot.get_cached(
        (load_targets, ontology_id or None), lambda: _build_targets(snapshot, ontology_id)
    )


def _build_targets(snapshot: Snapshot, ontology_id: str | None) -> Targets:
    from ontoatlas.mining.text_mapping.matcher import TextMatcher
    from ontoatlas.mining.text_mapping.names import FIELDS, TERM_COLUMNS

    edges = snapshot.read_table("Ontology-DEFINES-Term").sort_by([("source", "descending")])
    source_by_iri = {
        edge["target"]: edge["source"]
        for edge in edges.to_pylist()
        if not ontology_id or edge["source"] == ontology_id
    }
    all_terms = [
        term | {"ontology": source_by_iri.get(term["id"])}
        for term in snapshot.read_table("Term", [*TERM_COLUMNS, *FIELDS[:-1]]).to_pylist()
        if not ontology_id or term["id"] in source_by_iri
    ]
    obsolete_terms = [term for term in all_terms if term["obsolete"]]
    terms = [
        term for term in all_terms if not term["obsolete"] and term["kind"] not in _EXCLUDED_KINDS
    ]
    terms.sort(
        key=lambda term: (not term["ontology"], term["kind"].endswith("property"), term["id"])
    )
    counts = {
        "Obsolete terms not proposed (their replacements are)": len(obsolete_terms),
        "Annotation properties and datatypes not proposed": (
            len(all_terms) - len(terms) - len(obsolete_terms)
        ),
    }
    notes = [f"{description}: {count:,}." for description, count in counts.items() if count]
    return Targets(TextMatcher(terms, obsolete_terms), notes)


def _create_row(row_number: int, text: str, matcher: TextMatcher, match: Match) -> TextMatchRow:
    term = matcher.terms[match.name.term_index]
    predicate, field_name = _RELATION_BY_FIELD[match.name.field]
    comment = f"{'equals' if match.is_equal else 'resembles'} the {field_name}"
    if not match.is_equal:
        predicate = "closeMatch"
    elif match.confidence < _MIN_EXACT_CONFIDENCE:
        predicate, comment = "closeMatch", f"{comment}, as for another term"
    return TextMatchRow(
        row=row_number,
        subject_label=text,
        predicate_id=SKOS + predicate,
        object_id=term["id"],
        object_curie=term["curie"],
        object_label=term["label"],
        object_source=term["ontology"],
        confidence=round(match.confidence, 3),
        match_string=match.name.text,
        comment=comment,
    )


def _create_unmatched_row(row_number: int, text: str, comment: str) -> TextMatchRow:
    cells = {"row": row_number, "subject_label": text, "comment": comment}
    return cast(TextMatchRow, dict.fromkeys(get_columns(TextMatchRow)) | cells)


def _explain_no_match(text: str, matcher: TextMatcher, matches: list[Match]) -> str:
    if not text.strip():
        return "the text is empty"
    if (flags := matcher.parse_text(text).is_negated) and all(flags):
        return "the text is negated"
    if not matches:
        return "no term has a similar name"
    best = matches[0]
    term = matcher.terms[best.name.term_index]
    description = f"{term['curie']} ({term['label']}), at {best.confidence:.2f}"
    if best.is_equal and best.confidence < _MIN_EXACT_CONFIDENCE:
        return f"several terms have this name, such as {description}; choose an ontology"
    return f"the nearest is {description}"
