"""Pages for findings."""

from collections import Counter
from typing import Annotated, Any

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.queries.deviations import parse_rules
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import Id, LazyRows, ListSource, OntologyFilter, View, define_page


@define_page("findings", section="findings")
def build_findings_view(
    atlas: Atlas,
    ontology: OntologyFilter = "",
    rule: str = "",
    waived: Annotated[bool, Query(description="The waived findings, not the open ones.")] = False,
) -> View:
    """The terms that deviate from their ontology's patterns, with the evidence and the repair."""
    open_rules = Rows(row for row in atlas.count_findings() if ontology in ("", row["ontology"]))
    all_waived = atlas.list_waived(ontology or None)
    waived_rows = Rows((row for row in all_waived if rule in ("", row["rule"])), all_waived.columns)
    open_counts: Counter[str] = Counter()
    for row in open_rules:
        if rule in ("", row["rule"]):
            open_counts[row["ontology"]] += row["findings"]
    subject = {
        "open": open_counts.total(),
        "waived": len(waived_rows),
        "open_by_ontology": dict(open_counts),
        "rule_description": _describe_rule(rule),
    }
    if not (open_rules or all_waived):
        counts = atlas.query("checked-classes", ontology=ontology)
        subject["checked_classes"] = sum(row["classes"] for row in counts)
    rules: Rows[Any] = open_rules
    findings: ListSource = LazyRows(
        lambda limit: atlas.deviations(ontology or None, rule=rule or None, limit=limit),
        open_counts.total(),
    )
    if waived:
        waived_counts = Counter((row["ontology"], row["rule"]) for row in all_waived)
        findings = waived_rows
        rules = Rows(
            {"ontology": ontology_id, "rule": name, "findings": count}
            for (ontology_id, name), count in waived_counts.most_common()
        )
    return View("Findings", subject, {"findings": findings}, {"rules": rules})


@define_page("finding", section="findings")
def build_finding_view(atlas: Atlas, id: Id) -> View:
    """One finding, the `reason` if it is waived, and terms that conform to the pattern."""
    subject = atlas.node("Deviation", id) | atlas.query("deviation-term", deviation=id)[0]
    reasons = (row["reason"] for row in atlas.list_waived() if row["id"] == id)
    subject["message"] = subject.pop("text")
    subject |= {"reason": next(reasons, None), "rule_description": _describe_rule(subject["rule"])}
    examples = atlas.query("deviation-examples", deviation=id)
    return View(subject["label"] or subject["term"], subject, {"examples": examples})


def _describe_rule(name: str) -> str:
    return "".join(f"{rule.description} {rule.repair_help}" for rule in parse_rules(name or ()))
