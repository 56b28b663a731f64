"""Pages for the corpus and for each ontology."""

from collections import Counter

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import Id, ListSource, View, define_page

_STAGE_OF = {
    "patterns": "patterns",
    "findings": "deviations",
    "components": "components",
    "topics": "topics",
}


@define_page("overview", section="overview")
def build_overview_view(atlas: Atlas) -> View:
    """The corpus: its ontologies, their sizes, and the counts of results."""
    # Load reports are stored only in the atlas directory, which is optional with Neo4j.
    ontologies = atlas.ontologies()
    diagnostics = atlas.account(flaws=True) if atlas.generation else Rows()
    statistics = {row["ontology"]: row for row in atlas.query("pattern-statistics")}
    verdict_of = {row["ontology"]: row["verdict"] for row in atlas.query("uniformity")}
    finding_counts: Counter[str] = Counter()
    for row in atlas.count_findings():
        finding_counts[row["ontology"]] += row["findings"]
    diagnostic_counts: Counter[str] = Counter()
    for diagnostic in diagnostics:
        diagnostic_counts[diagnostic["ontology"]] += diagnostic["count"]
    ontology_rows = Rows(
        {
            **row,
            "patterns": statistics.get(row["id"], {}).get("patterns"),
            "coverage": statistics.get(row["id"], {}).get("coverage"),
            "verdict": verdict_of.get(row["id"]),
            "findings": finding_counts[row["id"]],
            "flaws": diagnostic_counts[row["id"]],
            "has_account": bool(atlas.generation),
        }
        for row in ontologies
    )
    terms, axioms = atlas.query("term-kinds"), atlas.query("axiom-kinds")
    components = atlas.query("components")
    totals = {
        "ontologies": len(ontologies),
        "terms": sum(row["count"] for row in terms),
        "axioms": sum(row["count"] for row in axioms),
        "patterns": sum(row["patterns"] for row in statistics.values()),
        "findings": finding_counts.total(),
        "components": len(components),
        "topics": len(atlas.query("topics")),
    }
    # A count of 0 for a stage that was not run would suggest that there is nothing to find.
    stages = {stage for row in atlas.query("stages") for stage in row["stages"]}
    not_mined = {name: None for name, stage in _STAGE_OF.items() if stage not in stages}
    charts = {"terms": terms, "axioms": axioms, "components": components}
    charts["datasets"] = Rows(sorted(atlas.query("datasets"), key=lambda row: -row["predicates"]))
    tables: dict[str, ListSource] = {"ontologies": ontology_rows, "flaws": diagnostics}
    return View("Overview", totals | not_mined, tables, charts)


@define_page("ontology", section="overview")
def build_ontology_view(atlas: Atlas, id: Id) -> View:
    """One ontology: its load report, its top classes and its top-ranked results."""
    subject = atlas.node("Ontology", id)
    return View(
        id,
        subject,
        {
            "account": atlas.account(id) if atlas.generation else Rows(),
            "roots": atlas.query("top-classes", ontology=id),
            "components": atlas.query("components", ontology=id),
            "notes": atlas.query("notes", ontology=id),
            "patterns": atlas.query("top-patterns", ontology=id),
            "missing": atlas.query("missing-components", ontology=id, least=2),
        },
        {"axioms": atlas.query("axiom-kinds", ontology=id)},
    )
