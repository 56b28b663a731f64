"""The `Atlas` methods that list templates and draft new terms."""

from collections.abc import Mapping

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import (
    new_term,
    parents,
    template_drafts,
    templates,
    term_drafts,
)
from ontoatlas.api.reading.rows import Rows


class TemplateMethods(AtlasState):
    def templates(
        self, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.TemplateRow]:
        """Return the templates that five or more terms follow, logical definitions first."""
        return self._reader.call_with_retry(templates.list_templates, ontology, limit)

    def template_table(
        self, template: str, limit: int | None = None
    ) -> Rows[row_types.TemplateTermRow]:
        """Return the terms that follow the template with the id `template`, with their fillers."""
        return self._reader.call_with_retry(templates.list_template_terms, template, limit)

    def template_files(
        self, template: str, kind: str = "dosdp", draft: template_drafts.TemplateDraft | None = None
    ) -> dict[str, str]:
        """Return the text of each file of `template`, by name. `kind` is `dosdp` or `robot`.

        `draft`, a result of `fill_template`, is added to the table.
        """
        render_files = template_drafts.render_template_files
        return self._reader.call_with_retry(render_files, template, kind, draft)

    def fill_template(
        self,
        template: str,
        label: str | None = None,
        parent: str | None = None,
        *,
        definition: str | None = None,
        fillers: Mapping[str, str] | None = None,
        term_id: str | None = None,
    ) -> template_drafts.TemplateDraft:
        """Return a new term that follows `template`, with its `slots` and `axioms`.

        The slots that `fillers` does not set are read from `label` and `parent`. A missing `label`
        or `definition` is generated from the fillers. A complete draft has an `id`, which is
        `term_id` or an unused one, and its text as `obo` and `ofn`. No file is changed.
        """
        request = new_term.TermRequest(label, parent, None, definition, fillers or {})
        create_draft = template_drafts.draft_from_template
        return self._reader.call_with_retry(create_draft, template, request, term_id)

    def suggest_parents(
        self,
        label: str,
        definition: str | None = None,
        limit: int | None = 5,
        *,
        ontology: str | None = None,
    ) -> Rows[row_types.ParentRow]:
        """Return the likely parents of a new term with `label` and text `definition`; best first.

        They are classes of `ontology`, by default the one whose labels are most similar. The first
        call for an ontology learns from it, which takes a second or more.
        """
        return self._reader.call_with_retry(
            parents.suggest_parents, label, definition, limit, ontology
        )

    def find_duplicates(
        self, label: str, ontology: str | None = None
    ) -> Rows[row_types.DuplicateTermRow]:
        """Return the terms of the atlas, and of the imports of `ontology`, named like `label`.

        `match` is `label`, `synonym`, or `words` for a name with other word order or inflection.
        """
        return self._reader.call_with_retry(parents.list_duplicates, label, ontology)

    def new_term(
        self,
        label: str | None = None,
        parent: str | None = None,
        ontology: str | None = None,
        limit: int | None = None,
        *,
        definition: str | None = None,
        fillers: Mapping[str, str] | None = None,
    ) -> Rows[row_types.NewTermRow]:
        """Return the templates for a new term with this `label`, `parent` or both; best first.

        Each row has the axioms, with variables bound where possible, and the unbound `slots`. If
        there are none, `inferred_parents` has the reasoner's direct superclasses; else it is None.
        `definition` is the text definition. `fillers` sets variables, by name, to terms.
        """
        request = new_term.TermRequest(label, parent, ontology, definition, fillers or {})
        return self._reader.call_with_retry(new_term.propose_templates, request, limit)

    def draft_term(
        self,
        label: str,
        parent: str | None = None,
        ontology: str | None = None,
        *,
        definition: str | None = None,
        fillers: Mapping[str, str] | None = None,
        syntax: str = "obo",
        choice: int | None = None,
        term_id: str | None = None,
        id_range: str | None = None,
    ) -> term_drafts.TermDraft:
        """Return a new term as `text` in `syntax`: `obo`, `ofn` or `dosdp`. No file is changed.

        `choice` is a row of `new_term`, from 1, or 0 for only a parent; by default the first row if
        it expresses the whole label, else 0. The id is `term_id`, or else the next one of the owner
        `id_range` in the `*-idranges.owl` beside the ontology's file. `label`, `parent`,
        `definition` and `fillers` are as for `new_term`.
        """
        request = new_term.TermRequest(label, parent, ontology, definition, fillers or {})
        options = term_drafts.DraftOptions(syntax, choice, term_id, id_range)
        return self._reader.call_with_retry(term_drafts.draft_term, request, options)
