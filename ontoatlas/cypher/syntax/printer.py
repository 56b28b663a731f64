"""Formats a syntax tree as Neo4j's Cypher, with quoted names and no comment or escape."""

from collections.abc import Iterable, Mapping
from typing import Any

from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import create_error

# A private-use character. Neo4j decodes \u0060 before it finds the end of a name.
_BACKSLASH_SUBSTITUTE = "\uf8f0"
_ARROWS = {1: "-[{}]->", -1: "<-[{}]-", 0: "-[{}]-"}
_OPERATION_FORMATS = {
    "NOT": "(NOT {})",
    "NEGATE": "(-{})",
    "IS NULL": "({} IS NULL)",
    "INDEX": "{}[{}]",
    "SLICE": "{}[{}..{}]",
}


def format_query(query: tree.Query, parameters: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Return the text of `query` and its parameters, which include its escaped strings."""
    printer = _Printer(parameters)
    return printer.format_node(query), printer.bound_parameters


def restore_column_name(name: str) -> str:
    """Return the name in the tree of the column that a formatted query calls `name`."""
    return name.replace(_BACKSLASH_SUBSTITUTE, "\\")


def _quote_name(name: str) -> str:
    return f"`{name.replace('`', '``').replace('\\', _BACKSLASH_SUBSTITUTE)}`"


class _Printer:
    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self._parameters = parameters
        self._key_by_source: dict[tuple[str, str], str] = {}
        self.bound_parameters: dict[str, Any] = {}

    def format_node(self, node: tree.Syntax) -> str:
        match node:
            case tree.Query(branches, is_distinct):
                return self._join_nodes(branches, "\nUNION\n" if is_distinct else "\nUNION ALL\n")
            case tree.Branch(clauses):
                return self._join_nodes(clauses, "\n")
            case tree.Match(paths, where, is_optional):
                keyword = "OPTIONAL MATCH" if is_optional else "MATCH"
                return f"{keyword} {self._join_nodes(paths)}{self._format_option(' WHERE ', where)}"
            case tree.Unwind(source, variable):
                return f"UNWIND {self.format_node(source)} AS {_quote_name(variable)}"
            case tree.Projection():
                return self._format_projection(node)
            case tree.Item(expression, name):
                return f"{self.format_node(expression)} AS {_quote_name(name)}"
            case tree.SortKey(expression, is_descending):
                return self.format_node(expression) + " DESC" * is_descending
            case (
                tree.PathPattern() | tree.Group() | tree.NodePattern() | tree.RelationshipPattern()
            ):
                return self._format_pattern(node)
            case tree.Label(name):
                return _quote_name(name)
            case tree.LabelOperation("%" | "!" as operator, operands):
                return operator + self._join_nodes(operands)
            case tree.LabelOperation(operator, operands):
                return f"({self._join_nodes(operands, operator)})"
        return self._format_expression(node)

    def _format_projection(self, projection: tree.Projection) -> str:
        items = [*["*"] * projection.has_star, *map(self.format_node, projection.items)]
        return (
            f"{projection.keyword} {'DISTINCT ' * projection.is_distinct}{', '.join(items)}"
            + (f" ORDER BY {self._join_nodes(projection.order)}" if projection.order else "")
            + self._format_option(" SKIP ", projection.skip)
            + self._format_option(" LIMIT ", projection.limit)
            + self._format_option(" WHERE ", projection.where)
        )

    def _format_pattern(
        self, node: tree.PathPattern | tree.Group | tree.NodePattern | tree.RelationshipPattern
    ) -> str:
        if isinstance(node, tree.Group):
            text = f"({self.format_node(node.path)}{self._format_option(' WHERE ', node.where)})"
            return text + _format_bounds("{{{},{}}}", node.bounds)
        variable = _quote_name(node.variable) if node.variable else ""
        if isinstance(node, tree.PathPattern):
            text = self._join_nodes(node.elements, "")
            if node.selector in tree.SHORTEST_PATH_FUNCTIONS:
                text = f"({text})"
            return f"{variable}{' = ' * bool(variable)}{node.selector or ''} {text}".lstrip()
        labels = self._format_option(":", node.labels)
        if isinstance(node.labels, tree.LabelOperation) and node.labels.operator in "&|":
            labels = f":{labels[2:-1]}"
        filters = self._format_option(" ", node.properties)
        filters += self._format_option(" WHERE ", node.where)
        if isinstance(node, tree.NodePattern):
            return f"({variable}{labels}{filters})"
        length = _format_bounds("*{}..{}", node.bounds)
        return _ARROWS[node.direction].format(variable + labels + length + filters)

    def _format_expression(self, node: tree.Syntax) -> str:
        format_node = self.format_node
        match node:
            case tree.Literal(str() as text):
                is_plain = text.isprintable() and not {"\\", "'"} & set(text)
                return f"'{text}'" if is_plain else self._bind_value(text)
            case tree.Literal(value):
                return "null" if value is None else repr(value).lower().replace("e+", "e")
            case tree.Parameter(name):
                return self._bind_value(self._parameters[name], name)
            case tree.Variable(name):
                return _quote_name(name)
            case tree.Property(subject, key):
                return f"{format_node(subject)}.{_quote_name(key)}"
            case tree.Operation("LIST", operands):
                # Without parentheses, `[x IN y]` would be a comprehension; operations have them.
                return f"[{self._join_nodes(operands)}]"
            case tree.Operation(operator, operands) if operator in _OPERATION_FORMATS:
                return _OPERATION_FORMATS[operator].format(*map(format_node, operands))
            case tree.Operation(operator, operands):
                return f"({self._join_nodes(operands, f' {operator} ')})"
            case tree.TypeTest(subject, type_name, is_nullable):
                return (
                    f"({format_node(subject)} IS :: {type_name}{' NOT NULL' * (not is_nullable)})"
                )
            case tree.LabelTest(subject, labels):
                return f"({format_node(subject)}:{format_node(labels)})"
            case tree.MapLiteral():
                return f"{{{', '.join(self._format_entries(node))}}}"
            case tree.MapProjection(subject, entries, has_all_properties):
                texts = [*[".*"] * has_all_properties, *self._format_entries(entries)]
                return f"{format_node(subject)} {{{', '.join(texts)}}}"
            case tree.FunctionCall("count", ()):
                return "count(*)"
            case tree.FunctionCall(name, arguments, is_distinct):
                text = "DISTINCT " * is_distinct + self._join_nodes(arguments)
                # Neo4j parses some functions, such as trim(), only by their unquoted names.
                return f"{name if name.isascii() and name.isalpha() else _quote_name(name)}({text})"
            case tree.Case(conditions, results, default):
                branches = "".join(
                    f" WHEN {format_node(condition)} THEN {format_node(result)}"
                    for condition, result in zip(conditions, results, strict=True)
                )
                return f"CASE{branches} ELSE {format_node(default)} END"
            case tree.Comprehension(kind, variable, source, where, projection):
                text = f"{_quote_name(variable)} IN {format_node(source)}"
                text += self._format_option(" WHERE ", where)
                text += self._format_option(" | ", projection)
                return f"[{text}]" if kind == "LIST" else f"{kind}({text})"
            case tree.Reduce(accumulator, initial, variable, source, step):
                return (
                    f"reduce({_quote_name(accumulator)} = {format_node(initial)}, "
                    f"{_quote_name(variable)} IN {format_node(source)} | {format_node(step)})"
                )
            case tree.Subquery(kind, query):
                return f"{kind} {{ {format_node(query)} }}"
        raise create_error(node.position, f"{type(node).__name__} cannot be formatted")

    def _format_entries(self, entries: tree.MapLiteral) -> list[str]:
        return [
            f"{_quote_name(key)}: {self.format_node(value)}"
            for key, value in zip(entries.keys, entries.values, strict=True)
        ]

    def _bind_value(self, value: Any, name: str | None = None) -> str:
        """Return a parameter for `value`. Equal expressions get equal text, as grouping needs."""
        source = ("string", value) if name is None else ("parameter", name)
        key = self._key_by_source.setdefault(source, f"p{len(self._key_by_source)}")
        self.bound_parameters[key] = value
        return f"${key}"

    def _join_nodes(self, nodes: Iterable[tree.Syntax], separator: str = ", ") -> str:
        return separator.join(map(self.format_node, nodes))

    def _format_option(self, prefix: str, node: tree.Syntax | None) -> str:
        return "" if node is None else prefix + self.format_node(node)


def _format_bounds(template: str, bounds: tree.Bounds | None) -> str:
    if bounds is None:
        return ""
    return template.format(bounds[0], "" if bounds[1] is None else bounds[1])
