"""Conceptual components, and the communities that implement them."""

from collections import Counter
from copy import deepcopy
from typing import TYPE_CHECKING

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import (
    CommunityMatchRow,
    CommunityRow,
    ComponentRow,
    ComponentTreeRow,
    ImplementationRow,
    LinkRow,
    get_columns,
)
from ontoatlas.api.row_types.components import CoverageRow
from ontoatlas.lexicon.tokenizer import extract_content_words
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.vocabulary import OWL

if TYPE_CHECKING:
    import pyarrow as pa

_STAGE = "components"
_LINK_ROLES = "subject", "property", "filler"


def list_components(reader: Reader, ontology: str | None, limit: int | None) -> Rows[ComponentRow]:
    rows = reader.run_query("components", ontology=ontology, limit=limit)
    return reader.add_stage_notes(rows, _STAGE, ontology)


def list_communities(
    reader: Reader, ontology: str | None = None, limit: int | None = None
) -> Rows[CommunityRow]:
    rows = reader.run_query("communities", ontology=ontology, limit=limit)
    return reader.add_stage_notes(rows, _STAGE, ontology).add_sample_note("terms", "size")


def list_implementations(
    reader: Reader, component: str, ontology: str | None, limit: int | None
) -> Rows[ImplementationRow]:
    rows = reader.run_query("implementations", component=component, ontology=ontology, limit=limit)
    return rows.add_sample_note("terms", "size")


def search_communities(
    reader: Reader, text: str, ontology: str | None, limit: int | None
) -> Rows[CommunityMatchRow]:
    """Return the communities that match the description `text`, best first."""
    from ontoatlas.mining.components.matching import match_communities

    _validate_description(text)
    validate_limit(limit)
    ontology = ontology and reader.resolve_node_id("Ontology", ontology)
    columns = get_columns(CommunityMatchRow)
    communities = [
        row
        for row in reader.get_cached(list_communities)
        if not ontology or row["ontology"] == ontology
    ]
    if not communities:
        return Rows([], columns, list_communities(reader, ontology).notes)
    match_by_id = match_communities(reader.get_cached(_read_community_words), text)
    matches: list[CommunityMatchRow] = [
        {"score": match[0], "matched": match[1], **row}
        for row in communities
        if (match := match_by_id.get(row["id"]))
    ]
    if not matches:
        return Rows([], columns, [f"No fragment is like {text!r}."])
    matches.sort(key=lambda row: -row["score"])
    rows = Rows(matches, columns).truncate(limit, "fragments")
    # The rows' lists belong to the cache, and the caller may modify its result.
    rows[:] = map(deepcopy, rows)
    return reader.add_stage_notes(rows, _STAGE, ontology).add_sample_note("terms", "size")


def rank_ontologies_by_coverage(
    reader: Reader, needs: list[str], ontology: str | None, limit: int | None
) -> Rows[CoverageRow]:
    """Return the ontologies, and the pairs that cover more than either one, most `needs` first."""
    from ontoatlas.mining.components.coverage import find_need_evidence, rank_selections

    if not needs:
        raise AtlasError("give at least one need, such as 'event'")
    for need in needs:
        _validate_description(need)
    validate_limit(limit)
    ontology = ontology and reader.resolve_node_id("Ontology", ontology)
    columns, communities = get_columns(CoverageRow), reader.get_cached(list_communities)
    if not communities:
        return Rows([], columns, list_communities(reader, ontology).notes)
    community_of = {c["id"]: (c["ontology"], c["label"], c["component_id"]) for c in communities}
    corpus, words = reader.read_corpus(), reader.get_cached(_read_community_words)
    tables = words, corpus.table("component_concepts"), corpus.table("class_names")
    evidence_of = {need: find_need_evidence(need, community_of, *tables) for need in needs}
    rows: list[CoverageRow] = [
        {
            "ontologies": list(selection.ontologies),
            "covered": len(selection.evidence_of),
            "score": round(selection.total_score / len(evidence_of), 3),
            "needs": list(selection.evidence_of),
            "missing": [need for need in evidence_of if need not in selection.evidence_of],
            "evidence": [
                f"{need}: {text} ({name})"
                for need, (_, text, name) in selection.evidence_of.items()
            ],
        }
        for selection in rank_selections(evidence_of)
        if not ontology or ontology in selection.ontologies
    ]
    notes = [f"No ontology models {need!r}." for need in evidence_of if not evidence_of[need]]
    ranked = Rows(rows, columns, notes).truncate(limit, "ontologies and pairs")
    return reader.add_stage_notes(ranked, _STAGE, ontology)


def _validate_description(text: str) -> None:
    if not extract_content_words(text):
        raise AtlasError(f"{text!r} has no word to look for; try one such as 'event'")


def list_links(reader: Reader, community: str, limit: int | None) -> Rows[LinkRow]:
    links = reader.run_query("community-links", community=community)
    degrees = Counter(link[role] for link in links for role in ("subject", "filler"))
    links.sort(key=lambda link: -degrees[link["subject"]])
    links.truncate(limit, "links")
    # One query for the community's terms is several times faster than a lookup for each.
    members = reader.run_query("community-terms", community=community) if links else []
    terms = {row["term"]: row for row in members if row["label"]}
    iris = {link[role] for link in links for role in _LINK_ROLES}
    terms |= reader.fetch_terms(iris - terms.keys())
    for link in links:
        for role in _LINK_ROLES:
            # An implicit range, such as rdfs:Literal, is not a term of the atlas.
            term = terms.get(link[role], {})
            name = term.get("label") or term.get("curie")
            link[f"{role}_label"] = name or link[role].rpartition("#")[2]
        default_kind = "class" if link["filler"].startswith(OWL) else "datatype"
        link["filler_kind"] = terms.get(link["filler"], {}).get("kind", default_kind)
    return Rows(links, get_columns(LinkRow), links.notes)


def build_component_tree(reader: Reader) -> Rows[ComponentTreeRow]:
    """Return each component with its heaviest "kind of" parent that does not form a cycle."""
    components = reader.run_query("components")
    parents: dict[str, str] = {}
    for edge in sorted(reader.run_query("component-kinds"), key=lambda edge: -edge["weight"]):
        root = edge["kind_of"]
        while root in parents:
            root = parents[root]
        if root != edge["component"]:
            parents.setdefault(edge["component"], edge["kind_of"])
    rows = (
        ComponentTreeRow(
            id=row["id"],
            label=row["label"],
            spread=row["spread"],
            size=row["size"],
            parent=parents.get(row["label"]),
        )
        for row in components
    )
    return Rows(rows, get_columns(ComponentTreeRow))


def _read_community_words(reader: Reader) -> pa.Table:
    return reader.read_corpus().table("community_words")
