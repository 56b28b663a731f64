"""Compares the rows that the embedded database and Neo4j give for a query."""

import json
import re


def normalize_rows(rows, cypher, is_ordered):
    """Return `rows` without what Cypher leaves open: rounding and unrequested orders."""
    is_collected = re.search(r"(?i)collect|\[\(|\[\w+ = \(|keys\(", cypher)
    ignores_list_order = is_collected and not re.search(r"(?i)ORDER BY.*(collect|\})", cypher)

    def normalize_value(value):
        if isinstance(value, dict):
            return {key: normalize_value(item) for key, item in value.items()}
        if isinstance(value, list):
            items = [normalize_value(item) for item in value]
            return sorted(items, key=dump_json) if ignores_list_order else items
        return float(f"{value:.10g}") if isinstance(value, float) else value

    texts = [dump_json([normalize_value(value) for value in row]) for row in rows]
    return texts if is_ordered else sorted(texts)


def dump_json(value):
    """Return `value` as JSON, in which 1, 1.0 and true differ."""
    return json.dumps(value, sort_keys=True)


def normalize_result(result, cypher, is_ordered=False):
    return result.columns, normalize_rows(result.rows, cypher, is_ordered)
