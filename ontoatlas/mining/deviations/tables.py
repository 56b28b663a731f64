"""The deviations stage, which stores findings as nodes."""

import pyarrow as pa

from ontoatlas.arrays.arrow import STRINGS, to_string_array
from ontoatlas.mining.deviations.detection import detect_deviations
from ontoatlas.mining.options import Options
from ontoatlas.model.functional import to_functional_syntax
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Tables, build_edge_table, build_note_tables
from ontoatlas.reasoning.reasoner import SubsumptionLimitError


def mine_deviations(ontology: Ontology, options: Options) -> Tables:
    if not len(ontology.class_axioms):
        return {}
    try:
        detection = detect_deviations(ontology)
    except SubsumptionLimitError as error:
        return build_note_tables(f"Deviation detection was skipped: {error}.")
    findings = detection.findings
    note_tables = build_note_tables(*detection.notes) if detection.notes else {}
    if not findings:
        return note_tables
    manchester = ManchesterRenderer(ontology.name_of)
    ids = [f"{ontology.id}/deviation/{finding.id}" for finding in findings]
    nodes = {
        "id": ids,
        "ontology": [ontology.id] * len(ids),
        "text": [finding.message for finding in findings],
        "finding": [finding.id for finding in findings],
        "rule": [finding.rule.value for finding in findings],
        "severity": [finding.severity.value for finding in findings],
        "template": [finding.group for finding in findings],
        "confidence": [finding.confidence for finding in findings],
        "evidence": pa.array([finding.evidence for finding in findings], STRINGS),
        "suggestion": pa.array([list(map(to_functional_syntax, f.add)) for f in findings], STRINGS),
        "removal": pa.array([list(map(to_functional_syntax, f.remove)) for f in findings], STRINGS),
        "repair": pa.array([finding.format_repair(manchester) for finding in findings], STRINGS),
    }
    examples = [(id_, iri) for id_, f in zip(ids, findings, strict=True) for iri in f.examples]
    return note_tables | {
        "Deviation": pa.table(nodes),
        "Term-HAS_DEVIATION-Deviation": build_edge_table(
            to_string_array(f.term for f in findings), to_string_array(ids)
        ),
        "Deviation-UNLIKE-Term": build_edge_table(
            to_string_array(id_ for id_, _ in examples), to_string_array(iri for _, iri in examples)
        ),
    }
