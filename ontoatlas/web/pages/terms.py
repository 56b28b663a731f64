"""Pages for term search, the hierarchy and term details."""

from typing import Annotated, Any

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.queries.show import group_synonyms
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import LazyRows, OntologyFilter, TermName, View, define_page

Inferred = Annotated[bool, Query(description="The inferred hierarchy, not the asserted one.")]
PartOf = Annotated[bool, Query(description="A part is also a child of its whole.")]

_MAX_PATH_ROWS = 300


@define_page("search", section="terms", live=True)
def build_search_view(
    atlas: Atlas, q: str = "", ontology: OntologyFilter = "", kind: str = ""
) -> View:
    """The terms whose name, CURIE or cross-reference matches `q`, best first."""
    matches = LazyRows(
        lambda limit: atlas.search(q, ontology or None, kind or None, limit),
        lambda: atlas.count_matches(q, ontology or None, kind or None),
    )
    return View("Search", lists={"terms": matches if q.strip() else Rows()})


@define_page("tree", section="tree", live=True, size=100)
def build_tree_view(
    atlas: Atlas,
    parent: TermName = "",
    ontology: OntologyFilter = "",
    inferred: Inferred = False,
    part_of: PartOf = False,
    properties: Annotated[bool, Query(description="List the roots of the properties.")] = False,
    q: Annotated[str, Query(description="Words of a child's label or CURIE.")] = "",
) -> View:
    """The children of `parent` in the hierarchy, by label; without `parent`, the roots."""
    iri = atlas.term_id(parent) if parent else None
    options: dict[str, Any] = {"inferred": inferred, "part_of": part_of, "properties": properties}
    children = LazyRows(
        lambda limit: atlas.list_children(iri, ontology, limit, text=q, **options),
        atlas.count_children(iri, ontology, text=q, **options),
    )
    title = f"Children of {atlas.labels([iri])[iri]}" if iri else "Browse"
    return View(title, {"id": iri}, {"children": children})


@define_page("term", section="tree", live=True)
def build_term_view(
    atlas: Atlas,
    id: TermName,
    ontology: Annotated[str, Query(description="Only this ontology's links in `tree`.")] = "",
    inferred: Inferred = False,
    part_of: PartOf = False,
) -> View:
    """A term: its paths from the roots, neighbours and axioms, and the results that include it."""
    rows = atlas.show(id)
    subject: dict[str, Any] = {
        **rows[0],
        "synonym_groups": group_synonyms(rows[0]),
        "notes": rows.notes,
    }
    tables = {name: Rows(subject.pop(name)) for name in subject.pop("totals")}
    # Disjointness axioms go last: there may be dozens, which would hide the definition.
    tables["axioms"].sort(key=lambda row: row["kind"].startswith(("disjoint_classes", "different")))
    paths: Rows[Any] = Rows()
    if subject["kind"] not in ("individual", "datatype"):
        options: dict[str, Any] = {"inferred": inferred, "part_of": part_of}
        paths = atlas.list_root_paths(subject["id"], ontology, **options)
        is_property = subject["kind"].endswith("property")
        roots = atlas.count_children(None, ontology, properties=is_property, **options)
        subject["root_count"] = roots
    if len(paths) > _MAX_PATH_ROWS:
        paths.notes.append(f"The first {_MAX_PATH_ROWS} of {len(paths):,} rows are shown.")
        del paths[_MAX_PATH_ROWS:]
    return View(subject["label"] or subject["curie"], subject, tables, {"tree": paths})


@define_page("named", section="terms", live=True)
def build_named_view(atlas: Atlas, name: TermName, ontology: OntologyFilter = "") -> View:
    """The terms called `name`. A browser is redirected if there is exactly one."""
    rows = atlas.terms_named(name, ontology or None)
    redirect = ("term", {"id": rows[0]["id"]}) if len(rows) == 1 else None
    return View(name, lists={"terms": rows}, redirect=redirect)
