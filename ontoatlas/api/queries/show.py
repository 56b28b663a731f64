"""Everything that an atlas stores about one term."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ontoatlas.api.queries.annotations import list_other_annotations
from ontoatlas.api.queries.decisions import describe_rejections, read_decisions, update_candidates
from ontoatlas.api.queries.search import fetch_labels
from ontoatlas.api.queries.waivers import describe_waived_count, list_waived_findings
from ontoatlas.api.reading.limit_notes import format_limit_note
from ontoatlas.api.reading.reader import Reader, has_stated_label
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import Item, TermDescriptionRow
from ontoatlas.loaders.curies import compact_iris
from ontoatlas.model.decisions import PREDICATES, Decision
from ontoatlas.model.vocabulary import SKOS

_TERM_QUERIES = {
    "term": "term",
    "usage": "term-ontologies",
    "axioms": "term-axioms",
    "candidates": "candidates",
    "findings": "term-findings",
    "patterns": "term-patterns",
    "templates": "templates-of-term",
    "clusters": "clusters-of-term",
    "components": "communities-of-term",
}
_LINK_QUERIES = {
    "outgoing": "edges-from",
    "incoming": "edges-to",
    "external": "term-external-mappings",
}
_PROPERTY_QUERIES = {"uses": "property-uses", "topics": "topics-of-predicate"}

# For each edge type, the section of the outgoing edges and that of the incoming edges.
_SECTIONS_BY_EDGE_TYPE = {
    "SUBCLASS_OF": ("parents", "children"),
    "SUBPROPERTY_OF": ("parents", "children"),
    "INSTANCE_OF": ("types", "instances"),
    "EQUIVALENT_TO": ("equivalents", "equivalents"),
    "DISJOINT_WITH": ("disjoint_with", "disjoint_with"),
    "REPLACED_BY": ("replaced_by", "replaces"),
    "HAS_DOMAIN": ("domains", "domain_of"),
    "HAS_RANGE": ("ranges", "range_of"),
    "RELATED": ("relations", "used_by"),
    "MAPS_TO": ("mappings", "mappings"),
    "REFERS_TO": ("mappings", "mappings"),
}
SECTIONS = (
    *("replaced_by", "replaces", "parents", "children", "equivalents", "disjoint_with"),
    *("related_concepts", "types", "instances", "domains", "ranges", "axioms", "relations"),
    *("used_by", "domain_of", "range_of", "uses", "annotations", "mappings", "candidates"),
    *("findings", "templates", "patterns", "clusters", "components", "topics"),
)
XREF = "oboInOwl:hasDbXref"
_LIST_COLUMNS = (
    *("exact_synonyms", "broad_synonyms", "narrow_synonyms", "related_synonyms", "subsets"),
    *("translations", "translation_languages", "alt_ids", "replaced_by"),
)
_NO_ANNOTATIONS_NOTE = (
    "Other annotations are not listed: they are in the atlas directory, not in Neo4j; "
    "name the one that was built with --atlas."
)
_INVERSES = {"skos:broadMatch": "skos:narrowMatch", "skos:narrowMatch": "skos:broadMatch"}


def describe_term(reader: Reader, term: str, limit: int | None) -> Rows[TermDescriptionRow]:
    validate_limit(limit)
    iri = reader.resolve_term(term)
    sections = _fetch_sections(reader, iri, _TERM_QUERIES)
    row: Any = sections["term"][0]
    # These are null in a Neo4j graph that was written before they were declared.
    row |= {column: row[column] or [] for column in _LIST_COLUMNS}
    if row["kind"].endswith("property"):
        sections |= _fetch_sections(reader, iri, _PROPERTY_QUERIES)
    for column, edge_type in (("defined_in", "DEFINES"), ("mentioned_in", "MENTIONS")):
        row[column] = [use["ontology"] for use in sections["usage"] if use["edge"] == edge_type]
    sections = defaultdict(list, sections | _fetch_links(reader, iri))
    sections["replaced_by"] = _list_replacements(row, sections["replaced_by"])
    notes = _absorb_merged_ids(reader, row, sections)
    _apply_decisions(reader, iri, sections)
    if findings := sections["findings"]:
        waived_ids = {finding["id"] for finding in list_waived_findings(reader)}
        sections["findings"] = [finding for finding in findings if finding["id"] not in waived_ids]
        notes += describe_waived_count(len(findings) - len(sections["findings"]))
    has_annotations = reader.get_snapshot().is_local and reader.generation is not None
    if has_annotations:
        sections["annotations"] = list_other_annotations(reader, row, sections)
    row |= {name: sections.get(name, [])[:limit] for name in SECTIONS}
    row["totals"] = {name: len(sections.get(name, [])) for name in SECTIONS}
    relations = [*row["relations"], *row["used_by"]]
    labels = fetch_labels(reader, (relation["property"] for relation in relations))
    for relation in relations:
        relation["property_label"] = labels.get(relation["property"])
    notes += [
        format_limit_note(len(row[name]), total, f"items of {name}")
        for name, total in row["totals"].items()
        if len(row[name]) < total
    ]
    notes += describe_rejections(reader, iri)
    return Rows([row], notes=notes if has_annotations else [*notes, _NO_ANNOTATIONS_NOTE])


def group_synonyms(term: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return the synonyms of `term`, a row of `describe_term`, by the heading of their scope."""
    groups = {
        f"{scope.capitalize()} synonyms": term[f"{scope}_synonyms"]
        for scope in ("exact", "broad", "narrow", "related")
    }
    scoped = {synonym for synonyms in groups.values() for synonym in synonyms}
    return groups | {"Synonyms": [name for name in term["synonyms"] if name not in scoped]}


def _list_replacements(term: Item, loaded_rows: list[Item]) -> list[Item]:
    """Return `loaded_rows`, then the replacements of `term` that are not terms of the atlas."""
    unloaded_iris = set(term["replaced_by"]) - {row["id"] for row in loaded_rows}
    return [row | {"loaded": True} for row in loaded_rows] + [
        {
            "id": iri,
            "curie": curie,
            "label": None,
            "ontologies": term["defined_in"],
            "loaded": False,
        }
        for iri, curie in compact_iris(unloaded_iris, {}).items()
    ]


def _absorb_merged_ids(reader: Reader, term: Item, sections: dict[str, list[Item]]) -> list[str]:
    """Move the mappings of the ids merged into `term` to `sections`, as those ids denote `term`.

    Returns a note for each merged id that the files still use in other links.
    """
    notes = []
    for merged in list(sections["replaces"]):
        if merged["curie"] not in term["alt_ids"] or has_stated_label(merged):
            continue
        sections["replaces"].remove(merged)
        links = _fetch_links(reader, merged["id"])
        sections["mappings"] += [
            row | {"merged_id": merged["curie"]}
            for row in links.pop("mappings")
            if row["id"] != term["id"]
        ]
        del links["replaced_by"]
        if link_count := sum(map(len, links.values())):
            notes.append(
                f"Links not listed, as they use the merged id {merged['curie']}: {link_count:,}."
            )
    return notes


def _fetch_links(reader: Reader, iri: str) -> dict[str, list[Item]]:
    """Return the edges and the external mappings of the term `iri`, by section."""
    results = _fetch_sections(reader, iri, _LINK_QUERIES)
    links = defaultdict(list, _group_edges(results["outgoing"], results["incoming"]))
    links["mappings"] += [_describe_external_mapping(iri, row) for row in results["external"]]
    return links


def _describe_external_mapping(iri: str, mapping: Item) -> Item:
    """Return the `ExternalMapping` node `mapping` as an item of the mappings of the term `iri`."""
    is_incoming = mapping["subject_id"] != iri
    role = "subject" if is_incoming else "object"
    return {name: mapping[f"{role}_{name}"] for name in ("id", "curie", "label")} | {
        "predicate": _invert_predicate(mapping["predicate"])
        if is_incoming
        else mapping["predicate"],
        "confidence": mapping["confidence"],
        "loaded": False,
        "ontologies": [mapping["ontology"]],
    }


def _invert_predicate(predicate: str) -> str:
    is_symmetric = predicate in PREDICATES or predicate == XREF
    return _INVERSES.get(predicate) or (predicate if is_symmetric else f"inverse {predicate}")


def _fetch_sections(reader: Reader, iri: str, queries: dict[str, str]) -> dict[str, list[Item]]:
    results = reader.run_lookups((name, iri) for name in queries.values())
    return dict(zip(queries, results, strict=True))


def _apply_decisions(reader: Reader, iri: str, sections: dict[str, list[Item]]) -> None:
    """Update `sections` with the current decisions, which the graph has only after a build."""
    if not reader.generation:
        return
    decisions: list[Decision] = [
        each if each.subject == iri else each.to_inverse()
        for each in read_decisions(reader)
        if iri in each.pair and each.is_conclusive
    ]
    decided_iris = {each.object for each in decisions}
    accepted_iris = {each.object for each in decisions if each.accepted}
    terms, curie_by_iri = reader.fetch_terms(accepted_iris), compact_iris(accepted_iris, {})
    accepted: list[Item] = [
        {
            "id": each.object,
            "curie": terms.get(each.object, {}).get("curie", curie_by_iri[each.object]),
            "label": terms.get(each.object, {}).get("label"),
            "predicate": each.predicate_curie,
            "confidence": each.confidence,
            "loaded": each.object in terms,
            "ontologies": [],
        }
        for each in decisions
        if each.accepted
    ]
    stated = [row for row in sections.get("mappings", []) if row["ontologies"]]
    sections["mappings"] = accepted + [row for row in stated if row["id"] not in decided_iris]
    candidates = update_candidates(reader, iri, sections["candidates"])
    sections["candidates"] = [row for row in candidates if row["id"] not in decided_iris]


def _group_edges(outgoing: Iterable[Item], incoming: Iterable[Item]) -> dict[str, list[Item]]:
    """Return the edges by section, merging those that differ only in their ontology."""
    rows_by_section: dict[str, dict[tuple[Any, ...], Item]] = {}
    for is_incoming, edges in ((False, outgoing), (True, incoming)):
        for edge in edges:
            section = _SECTIONS_BY_EDGE_TYPE[edge["edge"]][is_incoming]
            row = {"id": edge["id"], "curie": edge["curie"], "label": edge["label"]}
            if edge["property"] == SKOS + "related" and edge["quantifier"] == "fact":
                section = "related_concepts"
            elif edge["edge"] == "RELATED":
                row |= {name: edge[name] for name in ("property", "quantifier", "cardinality")}
            elif section == "mappings":
                predicate = edge["predicate"] or XREF
                row["predicate"] = _invert_predicate(predicate) if is_incoming else predicate
                row |= {"confidence": edge["confidence"], "loaded": True}
            row = rows_by_section.setdefault(section, {}).setdefault(tuple(row.values()), row)
            if section in ("parents", "children"):
                # A link that any ontology asserts is not marked.
                row["inferred"] = row.get("inferred", True) and bool(edge["inferred"])
            ontologies = row.setdefault("ontologies", [])
            if edge["ontology"] and edge["ontology"] not in ontologies:
                ontologies.append(edge["ontology"])
    return {section: list(rows.values()) for section, rows in rows_by_section.items()}
