"""Checks a query's variables and aggregates, and its names against the graph schema."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ontoatlas.cypher.analysis import (
    collect_variables,
    expand_items,
    has_aggregate,
    is_aggregate,
    iter_aggregates,
)
from ontoatlas.cypher.graph_schema import (
    EDGE_TYPES,
    PROPERTY_TYPES_BY_TABLE,
    list_orientations,
    select_edges,
    select_labels,
)
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import CypherError, create_error, create_unsupported_error
from ontoatlas.cypher.syntax.parser import parse_query
from ontoatlas.store.database import MARKER_LABEL
from ontoatlas.store.schema import LABELS

_MAX_LISTED_NAMES = 30
_MIN_SUGGESTION_SCORE = 60
_PROPERTY_NAMES = {name for types in PROPERTY_TYPES_BY_TABLE.values() for name in types}
# The names that other graphs give to the same things.
_NAME_BY_SYNONYM = {
    **{"name": "label", "title": "label", "iri": "id", "uri": "id", "description": "definition"},
    **{"deprecated": "obsolete", "is_a": "SUBCLASS_OF", "isa": "SUBCLASS_OF", "class": "Term"},
}

type Scope = dict[str, frozenset[str] | None]
"""The tables that each variable's node or edge can be in; None for any other value."""


def validate_query(query: tree.Query) -> list[str]:
    """Return notes on the parts of `query` that can match nothing; raise `CypherError` if it is
    invalid or has a name that the schema lacks.
    """
    validator = _Validator()
    validator.check_query(query, {}, {}, needs_return=True)
    return list(dict.fromkeys(validator.notes))


def list_name_notes(cypher: str) -> list[str]:
    """Return notes on the names in `cypher` that the schema lacks; none if it is invalid."""
    validator = _Validator(rejects_unknown_names=False)
    try:
        validator.check_query(parse_query(cypher), {}, {}, needs_return=True)
    except CypherError:
        return []
    return list(dict.fromkeys(validator.notes))


def validate_parameters(query: tree.Query, parameters: Mapping[str, Any]) -> None:
    for node in tree.walk_tree(query):
        if isinstance(node, tree.Parameter) and node.name not in parameters:
            raise create_error(node.position, f"the parameter ${node.name} has no value")


def suggest_name(name: str, choices: Collection[str]) -> str:
    """Return " (did you mean X?)" for the closest of `choices` to `name`; "" if none is close."""
    from rapidfuzz import fuzz, process

    if (synonym := _NAME_BY_SYNONYM.get(name.lower())) in choices:
        return f" (did you mean {synonym}?)"
    match = process.extractOne(
        name,
        sorted(choices),
        scorer=fuzz.ratio,
        processor=str.casefold,
        score_cutoff=_MIN_SUGGESTION_SCORE,
    )
    return f" (did you mean {match[0]}?)" if match else ""


class _Validator:
    def __init__(self, rejects_unknown_names: bool = True) -> None:
        self._rejects_unknown_names = rejects_unknown_names
        self.notes: list[str] = []

    def check_query(
        self, query: tree.Query, scope: Scope, imports: Scope, needs_return: bool
    ) -> Scope:
        """Return the columns of `query`. `imports` stay in scope after a WITH."""
        results = [
            self._check_branch(branch, scope, imports, needs_return) for branch in query.branches
        ]
        for branch, columns in zip(query.branches, results, strict=True):
            if columns.keys() != results[0].keys():
                raise create_error(branch.position, "each part of a UNION needs the same columns")
        return dict.fromkeys(results[0]) if results[1:] else results[0]

    def _check_branch(
        self, branch: tree.Branch, scope: Scope, imports: Scope, needs_return: bool
    ) -> Scope:
        first = branch.clauses[0]
        starts_with_import = isinstance(first, tree.Projection) and first.keyword == "WITH"
        scope = dict(scope if starts_with_import else imports)
        for clause in branch.clauses:
            match clause:
                case tree.Match(paths, where):
                    self._declare_patterns(paths, scope)
                    self._check_expressions([*paths, where], scope)
                case tree.Unwind(source, variable):
                    self._check_expressions([source], scope)
                    scope[variable] = None
                case tree.Call():
                    scope |= self._check_call(clause, scope)
                case tree.Projection(keyword):
                    columns = self._check_projection(clause, scope, imports)
                    if keyword == "RETURN":
                        return columns
                    scope = imports | columns
        if needs_return:
            raise create_error(branch.position, "the query must end with RETURN")
        return {}

    def _check_call(self, call: tree.Call, scope: Scope) -> Scope:
        names = list(scope) if call.imports == ("*",) else call.imports or ()
        self._check_expressions([tree.Variable(n, position=call.position) for n in names], scope)
        imports = {name: scope[name] for name in names}
        visible = scope if call.imports is None else imports
        columns = self.check_query(call.query, visible, imports, needs_return=True)
        if redeclared := sorted(columns.keys() & scope.keys()):
            raise create_error(call.position, f"{redeclared[0]} is already defined; add an alias")
        return columns

    def _check_projection(self, projection: tree.Projection, scope: Scope, imports: Scope) -> Scope:
        items = expand_items(projection, scope)
        if not items and projection.keyword == "RETURN":
            raise create_error(projection.position, "RETURN * needs a variable")
        columns: Scope = {}
        for item in items:
            if item.name in columns:
                message = f"two columns are named {item.name}; rename one with AS"
                raise create_error(item.position, message)
            self._check_expression(item.expression, scope, allows_aggregates=True)
            columns[item.name] = _get_tables(item.expression, scope)
        calls = [call for item in items for call in iter_aggregates(item)]
        keys = [item.expression for item in items if not has_aggregate(item)]
        modifiers = [*(key.expression for key in projection.order), projection.where]
        for expression in filter(None, modifiers):
            _reject_shadowed_expression(expression, items)
            self._check_expression(expression, scope | columns, allows_aggregates=bool(calls))
            if calls or projection.is_distinct:
                _check_grouping(
                    expression, [*keys, *calls], scope.keys() - columns - imports.keys()
                )
        for item in filter(has_aggregate, items):
            _check_grouping(item.expression, [*keys, *calls], scope.keys() - imports)
        self._check_expressions([projection.skip, projection.limit], {})
        return columns

    def _declare_patterns(self, patterns: Iterable[tree.Syntax], scope: Scope) -> None:
        for pattern in patterns:
            match pattern:
                case tree.PathPattern(variable, _, elements):
                    self._declare_patterns(elements, scope)
                    self._check_directions(elements)
                    tables = None
                case tree.Group(path):
                    self._declare_patterns([path], scope)
                    continue
                case tree.NodePattern(variable, labels):
                    self._check_labels(labels, "label", (*LABELS, MARKER_LABEL))
                    tables = select_labels(labels)
                case tree.RelationshipPattern(variable, labels):
                    self._check_labels(labels, "relationship type", EDGE_TYPES)
                    tables = frozenset(edge.table for edge in select_edges(labels))
            if variable:
                scope.setdefault(variable, tables)

    def _check_directions(self, elements: tuple[tree.PatternElement, ...]) -> None:
        for left, link, right in zip(elements, elements[1:], elements[2:], strict=False):
            if not (
                isinstance(link, tree.RelationshipPattern)
                and isinstance(link.labels, tree.Label)
                and link.bounds is None
                and isinstance(left, tree.NodePattern)
                and isinstance(right, tree.NodePattern)
            ):
                continue
            edges = select_edges(link.labels)
            left_labels, right_labels = select_labels(left.labels), select_labels(right.labels)
            if (edges and left_labels and right_labels) and not any(
                near in left_labels and far in right_labels
                for edge in edges
                for near, far, _ in list_orientations(edge, link.direction)
            ):
                forms = ", ".join(f"(:{e.source})-[:{e.type}]->(:{e.target})" for e in edges)
                self.notes.append(f"The pattern at {link.position} fits no edge of {forms}.")

    def _check_expressions(self, nodes: Iterable[tree.Syntax | None], scope: Scope) -> None:
        for node in filter(None, nodes):
            self._check_expression(node, scope)

    def _check_expression(
        self, node: tree.Syntax, scope: Scope, allows_aggregates: bool = False
    ) -> None:
        children = tree.list_children(node)
        match node:
            case tree.Variable(name) if name not in scope:
                message = f"the variable {name} is not defined{suggest_name(name, scope)}"
                raise create_error(node.position, message)
            case tree.FunctionCall(name) if is_aggregate(node):
                if not allows_aggregates:
                    message = f"{name}() aggregates, so it must be a column of WITH or RETURN"
                    raise create_error(node.position, message)
                allows_aggregates = False
            case tree.Property(subject, key):
                self._check_property(node, key, _get_tables(subject, scope))
            case tree.NodePattern(_, labels, tree.MapLiteral(keys) as properties):
                for key in keys:
                    self._check_property(properties, key, select_labels(labels))
            case tree.RelationshipPattern(_, labels, tree.MapLiteral(keys) as properties):
                for key in keys:
                    self._check_property(properties, key, [e.table for e in select_edges(labels)])
            case tree.LabelTest(_, labels):
                self._check_labels(labels, "label", (*LABELS, MARKER_LABEL, *EDGE_TYPES))
            case tree.Comprehension(_, variable, source, where, projection):
                children = [source]
                inner_scope = scope | {variable: _get_item_tables(source, scope)}
                self._check_expressions([where, projection], inner_scope)
            case tree.Reduce(accumulator, initial, variable, source, step):
                children = [initial, source]
                self._check_expression(step, scope | {accumulator: None, variable: None})
            case tree.Subquery(kind, query):
                children = []
                columns = self.check_query(query, scope, scope, needs_return=kind == "COLLECT")
                if kind == "COLLECT" and len(columns) != 1:
                    raise create_error(node.position, "a COLLECT subquery returns one column")
        for child in children:
            self._check_expression(child, scope, allows_aggregates)

    def _check_labels(
        self, expression: tree.LabelExpression | None, kind: str, known_names: Collection[str]
    ) -> None:
        for node in tree.walk_tree(expression) if expression else ():
            if isinstance(node, tree.Label) and node.name not in known_names:
                suggestion = suggest_name(node.name, known_names) or "; see docs/schema.md"
                self._report_unknown_name(node, f"the atlas has no {kind} {node.name}{suggestion}")

    def _check_property(self, node: tree.Syntax, key: str, tables: Collection[str] | None) -> None:
        """Reject `key` if no table has it; add a note if only other tables have it."""
        if not tables or any(key in PROPERTY_TYPES_BY_TABLE[table] for table in tables):
            return
        names = {name for table in tables for name in PROPERTY_TYPES_BY_TABLE[table]}
        owners = {table if table in LABELS else table.split("-")[1] for table in tables}
        owner = owners.pop() if len(owners) == 1 else "the matched node or edge"
        message = f"{owner} has no property {key}{suggest_name(key, names)}"
        if key in _PROPERTY_NAMES:
            self.notes.append(f"At {node.position}, {message}, so the value is null.")
            return
        if 0 < len(names) <= _MAX_LISTED_NAMES:
            message += f"; it has {', '.join(sorted(names))}"
        self._report_unknown_name(node, message)

    def _report_unknown_name(self, node: tree.Syntax, message: str) -> None:
        if self._rejects_unknown_names:
            raise create_error(node.position, message)
        self.notes.append(f"At {node.position}, {message}.")


def _get_tables(expression: tree.Expression, scope: Scope) -> frozenset[str] | None:
    return scope.get(expression.name) if isinstance(expression, tree.Variable) else None


def _get_item_tables(source: tree.Expression, scope: Scope) -> frozenset[str] | None:
    """Return the tables of the items of the list `source`, if they are nodes or edges."""
    match source:
        case tree.FunctionCall("nodes"):
            return select_labels(None)
        case tree.FunctionCall("relationships"):
            return frozenset(edge.table for edge in select_edges(None))
    return _get_tables(source, scope)


def _reject_shadowed_expression(modifier: tree.Expression, items: list[tree.Item]) -> None:
    """Reject, for example, `RETURN -n AS n ORDER BY -n`, in which `n` has two meanings."""
    aliases = {item.name for item in items if item.expression != tree.Variable(item.name)}
    for item in items:
        expression = item.expression
        if isinstance(expression, tree.Variable) or is_aggregate(expression):
            continue
        if collect_variables(expression) & aliases and expression in tree.walk_tree(modifier):
            construct = "a repeated column expression whose variable is also an alias"
            raise create_unsupported_error(modifier.position, construct, f"write {item.name}")


def _check_grouping(
    node: tree.Syntax, grouped: list[tree.Expression], ungrouped_names: Collection[str]
) -> None:
    """Raise `CypherError` if `node` uses one of `ungrouped_names` outside `grouped` expressions."""
    if node in grouped:
        return
    if is_aggregate(node):
        raise create_error(node.position, "an aggregate here must also be a column")
    name = node.name if isinstance(node, tree.Variable) else None
    if isinstance(node, tree.NodePattern | tree.RelationshipPattern):
        name = node.variable
    if name and name in ungrouped_names and tree.Variable(name) not in grouped:
        message = f"{name} is not a grouping key here; make it a column of the WITH or RETURN"
        raise create_error(node.position, message)
    children = tree.list_children(node)
    if isinstance(node, tree.Comprehension | tree.Reduce):
        _check_grouping(node.source, grouped, ungrouped_names)
        children.remove(node.source)
        local_names = {node.variable, getattr(node, "accumulator", "")}
        ungrouped_names = set(ungrouped_names) - local_names
    if isinstance(node, tree.Subquery):
        grouped = [*grouped, *filter(is_aggregate, tree.walk_tree(node))]  # type: ignore[list-item]
    for child in children:
        _check_grouping(child, grouped, ungrouped_names)
