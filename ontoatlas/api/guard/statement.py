"""Validates untrusted Cypher on its syntax tree.

No database receives the original text: each gets a statement generated from the tree, which has no
node for anything but reading. Differences between a database's lexer and ours do not matter.
"""

from collections.abc import Mapping
from typing import Any

from ontoatlas.api.guard.errors import RefusedError
from ontoatlas.api.guard.limits import validate_query_text
from ontoatlas.api.guard.loops import reject_long_loops
from ontoatlas.api.guard.scoping import scope_to_atlas
from ontoatlas.cypher.analysis import limit_rows
from ontoatlas.cypher.evaluation.functions import (
    FUNCTIONS,
    ID_FUNCTION_NAMES,
    NULL_AWARE_NAMES,
    create_unknown_function_error,
)
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import CypherError, create_unsupported_error
from ontoatlas.cypher.syntax.parser import parse_query
from ontoatlas.cypher.syntax.printer import format_query
from ontoatlas.cypher.validation import validate_parameters
from ontoatlas.store.database import Statement

_ALLOWED_FUNCTIONS = {*FUNCTIONS, *NULL_AWARE_NAMES, *ID_FUNCTION_NAMES, *tree.AGGREGATE_NAMES}


def sanitize_cypher(
    cypher: str, parameters: Mapping[str, Any], is_for_neo4j: bool, max_rows: int
) -> Statement:
    """Return the statement to run for `cypher`, or raise `RefusedError`.

    For Neo4j it is regenerated, scoped to the atlas and limited to `max_rows`. The embedded engine
    generates its own statement from the same parser's tree.
    """
    validate_query_text(cypher)
    try:
        query = parse_query(cypher)
        _validate_calls(query)
        validate_parameters(query, parameters)
        if not is_for_neo4j:
            return cypher, parameters
        reject_long_loops(query)
        return format_query(scope_to_atlas(limit_rows(query, parameters, max_rows)), parameters)
    except CypherError as error:
        raise RefusedError(str(error)) from None


def _validate_calls(query: tree.Query) -> None:
    for node in tree.walk_tree(query):
        if isinstance(node, tree.Call):
            advice = "use a COLLECT, COUNT or EXISTS subquery"
            raise create_unsupported_error(node.position, "CALL", advice)
        if isinstance(node, tree.FunctionCall) and node.name not in _ALLOWED_FUNCTIONS:
            raise create_unknown_function_error(node)
