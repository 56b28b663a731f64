"""Pages for components and their implementations in each ontology."""

from collections import Counter, defaultdict
from typing import Annotated, Any

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import (
    FormQuery,
    Id,
    LazyRows,
    ListSource,
    OntologyFilter,
    View,
    define_page,
)

Needs = Annotated[
    list[str] | None, Query(description="What must be modelled; repeated, or separated by commas.")
]
CommunityIds = Annotated[list[str] | None, Query(description="A community's id; repeated.")]

_MAX_CARD_LINKS = 9


@define_page("components", section="components")
def build_components_view(atlas: Atlas, ontology: OntologyFilter = "", like: str = "") -> View:
    """The components by ontology count; with `like`, the fragments similar to that text."""
    rows = atlas.components(ontology or None, like=like.strip() or None)
    return View("Components", lists={"fragments" if like.strip() else "components": rows})


@define_page("component-hierarchy", section="components")
def build_component_hierarchy_view(atlas: Atlas) -> View:
    """Each component with its parent component and its ontologies."""
    tree = atlas.component_tree()
    ontologies_of = {row["id"]: row["ontologies"] for row in atlas.components()}
    rows = (row | {"ontologies": ontologies_of[row["id"]]} for row in tree)
    components = Rows(rows, [*tree.columns, "ontologies"])
    return View("Component hierarchy", unpaginated={"components": components})


@define_page("component-matrix", section="components", size=1000)
def build_component_matrix_view(atlas: Atlas, need: Needs = None) -> View:
    """Which ontologies implement which components; with `need`, the ontologies by needs met."""
    components, marks_of = atlas.components(), defaultdict[str, dict[str, Any]](dict)
    for mark in atlas.query("component-marks"):
        marks_of[mark.pop("component_id")][mark.pop("ontology")] = mark
    rows = (row | {"marks": marks_of[row["id"]]} for row in components)
    lists: dict[str, ListSource] = {
        "components": Rows(rows, [*components.columns, "marks"], components.notes)
    }
    texts = (text.strip() for value in need or () for text in value.split(","))
    if needs := list(dict.fromkeys(filter(None, texts))):
        lists["ranking"] = FormQuery(lambda: atlas.cover_needs(needs))
    count_of = Counter(ontology for row in components for ontology in row["ontologies"])
    totals = Rows(
        ({"id": row["id"], "components": count_of[row["id"]]} for row in atlas.ontologies()),
        ["id", "components"],
    )
    subject = {"needs": needs}
    return View("Ontologies by components", subject, lists, {"ontologies": totals})


@define_page("component", section="components", size=8)
def build_component_view(atlas: Atlas, id: Id, ontology: OntologyFilter = "") -> View:
    """A component and its implementations."""
    subject = atlas.node("Component", id)
    implementations = atlas.implementations(id, ontology or None)
    unpaginated = {"kinds": atlas.query("component-kin", component=id)}
    sources = {"implementations": _add_diagrams(atlas, implementations)}
    return View(subject["label"], subject, sources, unpaginated)


@define_page("community", section="components", size=30)
def build_community_view(atlas: Atlas, id: Id) -> View:
    """One ontology's implementation of a component: its links, terms and axioms."""
    subject = _fetch_community(atlas, id)
    sources: dict[str, Rows | LazyRows] = {
        "links": LazyRows(lambda limit: atlas.links(id, limit), subject["links"]),
        "terms": atlas.query("community-terms", community=id),
        "axioms": atlas.query("fragment", community=id),
    }
    subclasses = atlas.query("community-subclasses", community=id)
    return View(subject["label"], subject, sources, {"subclasses": subclasses})


@define_page("compare", section="components", live=True, size=8)
def build_compare_view(atlas: Atlas, id: CommunityIds = None, like: str = "") -> View:
    """The communities `id` side by side, and others to add: those similar to the text `like`, or
    else those of the same components.
    """
    communities = [_fetch_community(atlas, each) for each in dict.fromkeys(id or ())]
    ids = [row["id"] for row in communities]

    def fetch_choices() -> Rows:
        components = dict.fromkeys(row["component_id"] for row in communities)
        rows: list[Any] = (
            atlas.components(like=like)
            if like.strip()
            else [row for component in components for row in atlas.implementations(component)]
        )
        columns = ["ontology", "label", "size", "id"]
        return Rows(({key: r[key] for key in columns} for r in rows if r["id"] not in ids), columns)

    sources = {"implementations": _add_diagrams(atlas, Rows(communities))}
    return View("Compare implementations", {"ids": ids}, sources, {"choices": fetch_choices()})


def _fetch_community(atlas: Atlas, community_id: str) -> dict[str, Any]:
    community = atlas.node("Community", community_id)
    return community | atlas.query("community-component", community=community_id)[0]


def _add_diagrams(atlas: Atlas, communities: Rows[Any]) -> LazyRows:
    """Return `communities`, each with its first links as `diagram`, and its `subclasses`."""

    def fetch_rows(limit: int) -> Rows:
        rows = (
            row
            | {
                "diagram": atlas.links(row["id"], _MAX_CARD_LINKS),
                "subclasses": atlas.query("community-subclasses", community=row["id"]),
            }
            for row in communities[:limit]
        )
        return Rows(rows, [*communities.columns, "diagram", "subclasses"])

    return LazyRows(fetch_rows, len(communities))
