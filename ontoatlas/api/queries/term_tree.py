"""The class and property trees: the children of a term, and its paths from the roots."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.api.reading.limit_notes import format_limit_note, limit_notes_enabled
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.reading.snapshot import Snapshot
from ontoatlas.api.row_types import TreeRow, get_columns
from ontoatlas.arrays.arrow import find_value_indices, to_mask
from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.model.vocabulary import THING
from ontoatlas.navigation.term_tree import NO_PARENT, Link, TermTree, mark_indirect_edges

_MAX_CACHED_TREES = 16
_NO_PART_OF_NOTE = "An earlier release built this atlas, with no `part of`; run `ontoatlas build`."
_CLASS_KINDS = pa.array(["class", "concept"])


class TreeOptions(NamedTuple):
    ontology: str | None
    inferred: bool
    part_of: bool
    properties: bool = False


class _TermTable:
    """The terms of a build in label order, and the trees over their indices."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        terms = snapshot.read_table("Term", ["id", "curie", "label", "kind", "obsolete"])
        names = pc.utf8_lower(pc.coalesce(terms["label"], terms["curie"]))
        terms = terms.append_column("name", names)
        self.terms = terms.sort_by([("name", "ascending"), ("id", "ascending")]).combine_chunks()
        self._iris = self.terms["id"].combine_chunks()
        self.is_property = to_mask(pc.ends_with(self.terms["kind"], "property"))
        self.get_tree: Callable[[TreeOptions], tuple[TermTree, list[str]]] = lru_cache(
            _MAX_CACHED_TREES
        )(self._build_tree)

    def find_index(self, iri: str) -> int:
        return int(pc.index(self._iris, iri).as_py())

    def select_matches(self, indices: Ints, text: str) -> Ints:
        """Return those of `indices` whose label or CURIE contains each word of `text`."""
        for word in text.encode(errors="replace").decode().lower().split():
            indices = indices[to_mask(pc.match_substring(self._search_texts.take(indices), word))]
        return indices

    @cached_property
    def _search_texts(self) -> pa.ChunkedArray:
        curies = pc.utf8_lower(self.terms["curie"])
        return pc.binary_join_element_wise(self.terms["name"], curies, " ")

    def _build_tree(self, options: TreeOptions) -> tuple[TermTree, list[str]]:
        """Return the tree, and notes on what it omits."""
        edge_type = "SUBPROPERTY_OF" if options.properties else "SUBCLASS_OF"
        edges, notes = self._read_edges(edge_type, options), []
        if options.inferred:
            edges = edges[:, ~mark_indirect_edges(*map(self._iris.take, edges[:2]))]
        has_kind = self.is_property
        if not options.properties:
            has_kind = to_mask(pc.is_in(self.terms["kind"], _CLASS_KINDS))
            if options.part_of and not self._snapshot.has_part_of_edges():
                notes.append(_NO_PART_OF_NOTE)
            elif options.part_of:
                part_edges = self._read_edges("PART_OF", options)
                edges = np.hstack([edges, part_edges[:, has_kind[part_edges[:2]].all(axis=0)]])
        is_own = has_kind & self._mark_own_terms(options.ontology)
        is_obsolete = to_mask(self.terms["obsolete"])
        tree = TermTree(edges[0], edges[1], edges[2], is_own & ~is_obsolete)
        if count := np.count_nonzero(is_own & ~tree.has_term):
            notes.append(f"Obsolete terms with no parent or child, not in the tree: {count:,}.")
        return tree, notes

    def _read_edges(self, edge_type: str, options: TreeOptions) -> Ints:
        """Return three rows: the child, the parent and the `Link` of each selected edge."""
        has_inferred = edge_type == "SUBCLASS_OF"
        columns = ["source", "target", "ontology", *["inferred"] * has_inferred]
        table = self._snapshot.read_table(f"Term-{edge_type}-Term", columns)
        table = table.filter(pc.field("target") != THING)
        if options.ontology:
            table = table.filter(pc.field("ontology") == options.ontology)
        links = np.full(len(table), Link.PART_OF if edge_type == "PART_OF" else Link.ASSERTED)
        if has_inferred:
            links[to_mask(table["inferred"].fill_null(False))] = Link.INFERRED
        ends = [find_value_indices(table[name], self._iris) for name in ("source", "target")]
        edges = np.array([*ends, links], np.int64)
        is_selected = (edges >= 0).all(axis=0) & (options.inferred | (links != Link.INFERRED))
        return edges[:, is_selected]

    def _mark_own_terms(self, ontology: str | None) -> Mask:
        defined = self._snapshot.read_table("Ontology-DEFINES-Term")
        if ontology:
            defined = defined.filter(pc.field("source") == ontology)
        return to_mask(pc.is_in(self._iris, defined["target"].combine_chunks()))


def list_children(
    reader: Reader, parent: str | None, options: TreeOptions, text: str, limit: int | None
) -> Rows[TreeRow]:
    validate_limit(limit)
    table, tree, parent_index, notes = _open_tree(reader, parent, options)
    children = _select_children(table, tree, parent_index, text)
    selected = children[:limit]
    rows = _create_rows(table, tree, selected, np.full(len(selected), parent_index))
    if len(selected) < len(children) and limit_notes_enabled.get():
        rows.notes.append(format_limit_note(len(selected), len(children), "terms"))
    rows.notes += notes if parent is None else [note for note in notes if note == _NO_PART_OF_NOTE]
    return _add_reasoning_notes(reader, rows, options)


def count_children(reader: Reader, parent: str | None, options: TreeOptions, text: str) -> int:
    table, tree, parent_index, _ = _open_tree(reader, parent, options)
    return len(_select_children(table, tree, parent_index, text))


def list_root_paths(reader: Reader, term: str, options: TreeOptions) -> Rows[Any]:
    table, tree, term_index, notes = _open_tree(reader, term, options)
    entries = list(tree.iter_paths(term_index))
    terms, parents = np.array([(entry.term, entry.parent) for entry in entries]).T
    rows: Rows[Any] = _create_rows(table, tree, terms, parents)
    for row, entry in zip(rows, entries, strict=True):
        row |= {"depth": entry.depth, "repeated": entry.is_repeated}
    rows = Rows(rows, notes=[note for note in notes if note == _NO_PART_OF_NOTE])
    return _add_reasoning_notes(reader, rows, options)


def _add_reasoning_notes(reader: Reader, rows: Rows[Any], options: TreeOptions) -> Rows[Any]:
    return reader.add_stage_notes(rows, "reasoning", options.ontology) if options.inferred else rows


def _open_tree(
    reader: Reader, term: str | None, options: TreeOptions
) -> tuple[_TermTable, TermTree, int, list[str]]:
    """Return the terms, the tree for the kind of `term`, the index of `term`, and notes."""
    table = reader.get_snapshot().get_derived(_TermTable)
    ontology = reader.resolve_node_id("Ontology", options.ontology) if options.ontology else None
    options, index = options._replace(ontology=ontology), NO_PARENT
    if term is not None:
        index = table.find_index(reader.resolve_term(term))
        options = options._replace(properties=bool(table.is_property[index]))
    tree, notes = table.get_tree(options)
    return table, tree, index, notes


def _select_children(table: _TermTable, tree: TermTree, parent: int, text: str) -> Ints:
    children = tree.roots if parent == NO_PARENT else tree.children_of[parent]
    return table.select_matches(children, text)


def _create_rows(table: _TermTable, tree: TermTree, terms: Ints, parents: Ints) -> Rows[TreeRow]:
    has_parent = parents != NO_PARENT
    links = np.full(len(terms), None, object)
    link_names = np.array([link.name.lower() for link in Link], object)
    links[has_parent] = link_names[tree.get_links(parents[has_parent], terms[has_parent])]
    rows = (
        table.terms.select(["id", "curie", "label", "obsolete"])
        .take(terms)
        .append_column("link", pa.array(links, pa.string()))
        .append_column("children", pa.array(tree.children_of.lengths[terms]))
    )
    return Rows(rows.to_pylist(), get_columns(TreeRow))
