"""Pages for patterns of every kind."""

from typing import Any, Literal

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import Id, LazyRows, OntologyFilter, View, define_page


@define_page("patterns", section="patterns")
def build_patterns_view(
    atlas: Atlas,
    kind: Literal["axiom", "frame", "corpus", "shared", "general", "property"] = "axiom",
    ontology: OntologyFilter = "",
    unranked: bool = False,
) -> View:
    """The patterns of one kind, in rank order, with example terms."""
    rows = atlas.patterns(ontology or None, kind=kind, ranked=not unranked)
    examples_of = atlas.find_pattern_examples(row["id"] for row in rows)
    patterns: Rows[Any] = Rows(
        ({**row, "example_terms": examples_of[row["id"]]} for row in rows),
        [*rows.columns, "example_terms"],
        rows.notes,
    )
    return View("Patterns", lists={"patterns": patterns})


@define_page("pattern", section="patterns")
def build_pattern_view(atlas: Atlas, id: Id) -> View:
    """An axiom pattern: its terms, generalisations, specialisations and templates."""
    subject = atlas.node("AxiomPattern", id)
    axioms = LazyRows(
        lambda limit: atlas.query("pattern-terms", pattern=id, limit=limit), subject["support"]
    )
    tables = {
        "general": atlas.query("pattern-generalisations", pattern=id),
        "specific": atlas.query("pattern-specialisations", pattern=id),
        "templates": atlas.query("pattern-templates", pattern=id),
    }
    return View("Axiom pattern", subject, {"terms": axioms, **tables})


@define_page("frame-pattern", section="patterns")
def build_frame_pattern_view(atlas: Atlas, id: Id) -> View:
    """A class-frame pattern: its axiom patterns, and the classes that have them all."""
    subject, axiom_patterns = atlas.node("FramePattern", id), atlas.query("frame-parts", frame=id)
    terms = LazyRows(
        lambda limit: atlas.query("frame-terms", frame=id, limit=limit), subject["support"]
    )
    return View("Frame pattern", subject, {"parts": axiom_patterns, "terms": terms})


@define_page("corpus-pattern", section="patterns")
def build_corpus_pattern_view(atlas: Atlas, id: Id) -> View:
    """A pattern across ontologies, and which of them have it."""
    tables = {"ontologies": atlas.query("pattern-ontologies", pattern=id)}
    return View("Corpus pattern", atlas.node("CorpusPattern", id), tables)
