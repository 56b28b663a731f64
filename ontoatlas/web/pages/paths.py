"""The page for paths between terms."""

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import FormQuery, ListSource, TermName, View, define_page


@define_page("path", section="path", live=True)
def build_path_view(
    atlas: Atlas, source: TermName = "", target: TermName = "", hubs: bool = False
) -> View:
    """The lowest-cost path from `source` to `target`; with `hubs`, also through general terms."""

    def fetch_steps() -> Rows:
        rows = atlas.path(source, target, through_hubs=hubs)
        label_of = atlas.labels(row["property"] for row in rows if row["property"])
        labelled = (row | {"property_label": label_of.get(row["property"] or "")} for row in rows)
        return Rows(labelled, [*rows.columns, "property_label"], rows.notes)

    lists: dict[str, ListSource] = {
        f"{end}_terms": atlas.find_terms(name) if name.strip() else Rows()
        for end, name in {"source": source, "target": target}.items()
    }
    if source and target:
        lists["steps"] = FormQuery(fetch_steps)
    return View("Paths", lists=lists)
