"""Pages for templates, and for drafting a new term."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.queries.template_drafts import TemplateDraft
from ontoatlas.api.reading.rows import Rows
from ontoatlas.model.errors import AtlasError
from ontoatlas.web.view import FormQuery, Id, LazyRows, OntologyFilter, View, define_page

Fillers = Annotated[
    tuple[str, ...],
    Query(description="A term for each variable, in order; an empty one is read from `label`."),
]


@dataclass(frozen=True)
class DraftForm:
    """The fields that describe a new term. It is false if all are blank."""

    label: str
    definition: str
    parent: str
    fillers: tuple[str, ...]
    term_id: str

    def __bool__(self) -> bool:
        texts = self.label, self.definition, self.parent, *self.fillers, self.term_id
        return any(map(str.strip, texts))

    def fill_template(self, atlas: Atlas, template: str) -> TemplateDraft:
        declarations = atlas.node("Template", template)["variables"]
        if len(self.fillers) > len(declarations):
            raise AtlasError(
                f"filler must have at most {len(declarations)} values, got {len(self.fillers)}"
            )
        pairs = zip(declarations, self.fillers, strict=False)
        return atlas.fill_template(
            template,
            self.label,
            self.parent.strip(),
            definition=self.definition,
            fillers={text.partition(":")[0]: name for text, name in pairs if name.strip()},
            term_id=self.term_id.strip(),
        )


@define_page("templates", section="templates")
def build_templates_view(
    atlas: Atlas, ontology: OntologyFilter = "", label: str = "", parent: str = ""
) -> View:
    """The templates; with `label` or `parent`, those that match a new term, and likely parents."""
    ontology_id, parent_name = ontology or None, parent.strip() or None
    if not (label.strip() or parent_name):
        return View("Templates", lists={"templates": atlas.templates(ontology_id)})

    def draft_subclass() -> Rows:
        drafts = {
            syntax: atlas.draft_term(label, parent_name, ontology_id, syntax=syntax, choice=0)
            for syntax in ("obo", "ofn")
        }
        rows = ({"syntax": syntax, "text": draft.text} for syntax, draft in drafts.items())
        return Rows(rows, notes=drafts["obo"].notes)

    lists = {"drafts": FormQuery(lambda: atlas.new_term(label, parent_name, ontology_id))}
    if label.strip() and atlas.generation:
        lists["parents"] = FormQuery(lambda: atlas.suggest_parents(label, ontology=ontology_id))
        if parent_name:
            lists["subclass"] = FormQuery(draft_subclass)
    parent_label = atlas.labels([parent]).get(parent)
    subject = {"parent": {"id": parent, "label": parent_label}} if parent_label else {}
    return View("Templates", subject, lists)


@define_page("template", section="templates")
def build_template_view(
    atlas: Atlas,
    id: Id,
    label: str = "",
    definition: str = "",
    parent: str = "",
    filler: Fillers = (),
    term_id: str = "",
) -> View:
    """A template with the terms that follow it; the other parameters draft a new term."""
    subject = atlas.node("Template", id)
    if subject["kind"] not in ("definition", "frame"):
        axioms = atlas.query("template-axioms", template=id)
        return View("Pattern", subject, {"axioms": axioms})
    lists: dict[str, Any] = {
        "terms": LazyRows(lambda limit: atlas.template_table(id, limit), subject["support"])
    }
    if form := DraftForm(label, definition, parent, filler, term_id):
        drafts: Rows = Rows()

        def fetch_draft() -> Rows:
            drafts.append(asdict(form.fill_template(atlas, id)))
            return Rows(drafts)

        def fetch_parents() -> Rows[Any]:
            # The label may have been generated from the fillers.
            if not (drafts and (text := drafts[0]["label"])):
                return Rows()
            return atlas.suggest_parents(text, definition, ontology=subject["ontology"])

        lists |= {"draft": FormQuery(fetch_draft), "parents": FormQuery(fetch_parents)}
    return View(subject["label"].replace("_", " "), subject, lists)
