"""Mappings as SSSOM/TSV: a YAML block of metadata, and a table of CURIEs."""

import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import yaml

from ontoatlas.export.delimited import format_tsv
from ontoatlas.export.destination import Destination, NothingToExportError
from ontoatlas.loaders.curies import build_curies
from ontoatlas.loaders.iris import split_iris
from ontoatlas.loaders.sssom_records import RESERVED_PREFIXES
from ontoatlas.mining.alignment.mappings import COLUMNS, Row
from ontoatlas.model.decisions import ORCID, PROVENANCE_COLUMNS, Decision, from_decision_table
from ontoatlas.model.results import Corpus
from ontoatlas.model.vocabulary import SKOS

IRI_COLUMNS = ("subject_id", "predicate_id", "object_id", "mapping_justification")

# `sssom parse` reads a urn: id as a CURIE with an undeclared prefix. This is its own default.
_MAPPING_SET_NAMESPACE = "https://w3id.org/sssom/mappings/"
_UNSPECIFIED_LICENCE = "https://w3id.org/sssom/license/unspecified"


def write_sssom(corpus: Corpus, destination: Destination) -> None:
    destination.write_file(format_mappings(collect_mappings(corpus, destination)))


def collect_mappings(corpus: Corpus, destination: Destination) -> list[Row]:
    """Return the mappings to export, and count in `destination.notes` those that are left out."""
    from ontoatlas.mining.alignment.alignments import describe_omissions, list_atlas_mappings

    rows = list_atlas_mappings(corpus)
    destination.notes += describe_omissions(corpus)
    if not rows:
        raise NothingToExportError("there are no aligned or accepted mappings to export")
    return add_provenance(rows, from_decision_table(corpus.table("decisions")))


def add_provenance(mappings: Iterable[Row], decisions: Iterable[Decision]) -> list[Row]:
    """Return `mappings`, with the `PROVENANCE_COLUMNS` of each that one of `decisions` accepts."""
    provenance_by_key = {
        each.statement_key: {name: getattr(each, name) for name in PROVENANCE_COLUMNS}
        for each in decisions
        if each.accepted
    }
    return [
        row | provenance_by_key.get(mapping.statement_key, {})
        for row in mappings
        for mapping in [Decision(row["subject_id"], row["predicate_id"], row["object_id"], True)]
    ]


def format_mappings(mappings: Sequence[Row], notes: Sequence[str] = ()) -> str:
    """Return `mappings` as SSSOM/TSV. A `comment` is the curator's, or else the evidence."""
    rows = [row | {"comment": row.get("comment") or "; ".join(row["evidence"])} for row in mappings]
    provenance_columns = [name for name in PROVENANCE_COLUMNS if any(row.get(name) for row in rows)]
    columns = list(dict.fromkeys([*COLUMNS[:-1], "comment", *provenance_columns]))
    metadata = {"mapping_tool": "ontoatlas"} | ({"comment": " ".join(notes)} if notes else {})
    return format_sssom(rows, columns, metadata)


def format_sssom(rows: Sequence[Row], columns: Sequence[str], metadata: Mapping[str, Any]) -> str:
    """Return `rows` as SSSOM/TSV, adding the required keys that `metadata` lacks.

    The `IRI_COLUMNS` and the `author_id` of `rows` must contain full IRIs.
    """
    declared = dict(metadata.get("curie_map") or {})
    iris = sorted({row[column] for row in rows for column in IRI_COLUMNS if row.get(column)})
    curie_of, prefixes = _compress_iris(iris, declared)
    cells = [
        {
            name: curie_of.get(cell, cell) if name in IRI_COLUMNS else _format_cell(name, cell)
            for name, cell in row.items()
        }
        for row in rows
    ]
    for row_cells in cells:
        if author_ids := str(row_cells.get("author_id") or ""):
            authors = (_compress_author_id(author, prefixes) for author in author_ids.split("|"))
            row_cells["author_id"] = "|".join(authors)
    table = format_tsv(cells, columns)
    # sssom-py reads a URN as a CURIE, and rejects the file unless its prefix is declared.
    if str(metadata.get("mapping_set_id")).startswith("urn:"):
        prefixes.setdefault("urn", "urn:")
    header = {
        "mapping_set_id": f"{_MAPPING_SET_NAMESPACE}{uuid.uuid5(uuid.NAMESPACE_URL, table)}",
        "license": _UNSPECIFIED_LICENCE,
        **metadata,
        "curie_map": dict(sorted((prefixes or {"skos": SKOS}).items())),
    }
    lines = yaml.safe_dump(header, sort_keys=False, allow_unicode=True, width=10**6).splitlines()
    return "".join(f"#{line}\n" for line in lines) + table


def _format_cell(column: str, cell: object) -> object:
    """Return a label unchanged, and any other text on one line."""
    is_free_text = isinstance(cell, str) and not column.endswith("_label")
    return " ".join(str(cell).split()) if is_free_text else cell


def _compress_author_id(author_id: str, prefixes: dict[str, str]) -> str:
    """Return the CURIE of `author_id`, and add its prefix to `prefixes`."""
    scheme, colon, remainder = author_id.partition(":")
    if not remainder.startswith("//"):
        if colon:  # An IRI such as mailto:name is a CURIE whose prefix expands to itself.
            prefixes.setdefault(scheme, f"{scheme}:")
        return author_id
    if author_id.startswith(ORCID):
        prefixes.setdefault("orcid", ORCID)
    curie_of, used_prefixes = _compress_iris([author_id], prefixes)
    prefixes |= used_prefixes
    return curie_of[author_id]


def _compress_iris(
    iris: list[str], declared: dict[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the CURIE of each of `iris`, and the prefix map.

    SSSOM forbids full IRIs, so a namespace with no derivable prefix gets `ns1`, `ns2` and so on.
    """
    namespaces, local_names = split_iris(pa.array(iris, pa.string()))
    curies, namespace_of = build_curies(namespaces, local_names, RESERVED_PREFIXES | declared)
    curie_of, used_prefixes = {}, dict(declared)
    entries = zip(iris, curies.to_pylist(), namespaces.to_pylist(), strict=True)
    for iri, curie, namespace in entries:
        prefix, _, local_name = curie.partition(":")
        if namespace_of.get(prefix, "") + local_name != iri or not re.fullmatch(
            r"[A-Za-z_][\w.-]*", prefix
        ):
            generated_prefixes = (f"ns{number}" for number in range(1, len(namespace_of) + 2))
            prefix = next(
                name
                for name in generated_prefixes
                if namespace_of.get(name, namespace) == namespace
            )
            namespace_of[prefix], local_name = namespace, iri.removeprefix(namespace)
        used_prefixes[prefix], curie_of[iri] = namespace_of[prefix], f"{prefix}:{local_name}"
    return curie_of, used_prefixes
