"""A recursive-descent parser for the read-only part of Neo4j's Cypher.

It never backtracks, so its time is linear in the length of the query. The tree has no node for a
clause that writes, loads a file or calls a procedure: such a clause is an error.
"""

from dataclasses import replace

from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import (
    CypherError,
    Position,
    create_error,
    create_unsupported_error,
)
from ontoatlas.cypher.syntax.lexer import TokenKind, decode_number, decode_string
from ontoatlas.cypher.syntax.token_stream import TokenStream
from ontoatlas.cypher.syntax.tree import Expression, Operation, create_literal

_MAX_TREE_HEIGHT = 120
# The parser shares the subject of a CASE among its branches, so a tree can outgrow its text.
_MAX_NODES_PER_TOKEN = 20

_NOT, _COMPARISON, _PREDICATE = 4, 5, 6
_PRECEDENCE = {
    **{"OR": 1, "XOR": 2, "AND": 3},
    **dict.fromkeys(("=", "<>", "!=", "<", "<=", ">", ">="), _COMPARISON),
    **dict.fromkeys(("=~", "IN", "STARTS", "ENDS", "CONTAINS", "IS", "::"), _PREDICATE),
    **{"+": 7, "-": 7, "||": 7, "*": 8, "/": 8, "%": 8, "^": 9},
}
_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}
_TYPE_NAMES = ("STRING", "INTEGER", "FLOAT", "BOOLEAN", "MAP", "NODE", "RELATIONSHIP", "PATH")
_SHORTEST_PATH_FUNCTIONS = {name.upper(): name for name in tree.SHORTEST_PATH_FUNCTIONS}
_SELECTOR_KEYWORDS = ("ANY", "ALL", "SHORTEST", "GROUP", "GROUPS", "PATH", "PATHS")
_KEYWORDS_BY_REASON = {
    "changes the graph": "CREATE INSERT MERGE SET REMOVE DELETE DETACH NODETACH FOREACH",
    "reads or writes files": "COPY EXPORT IMPORT ATTACH",
    "is for administration": "ALTER BEGIN CHECKPOINT COMMIT DENY DROP GRANT INSTALL RENAME "
    "REVOKE ROLLBACK START STOP TERMINATE UNINSTALL UPDATE",
}
_REJECTION_REASONS = {
    word: reason for reason, words in _KEYWORDS_BY_REASON.items() for word in words.split()
}
_ADVICE_BY_CLAUSE = {
    "LOAD": "pass the file's rows as a parameter and UNWIND it",
    "SHOW": "see docs/schema.md for the schema",
    "NEXT": "use WITH",
    "WHEN": "use CASE or UNION",
    "USING": "omit the hint",
    **dict.fromkeys(("USE", "CYPHER", "PROFILE", "EXPLAIN", "FINISH"), "omit it"),
}


def parse_query(cypher: str) -> tree.Query:
    """Return the syntax tree of the one statement in `cypher`, or raise `CypherError`."""
    stream = TokenStream(cypher)
    if stream.peek_token().kind is TokenKind.END:
        raise CypherError("the query is empty")
    try:
        query = _Parser(stream).parse_query()
    except RecursionError:
        raise _create_depth_error(stream.peek_token().position) from None
    has_semicolon = stream.accept_keys(";")
    if stream.peek_token().kind is not TokenKind.END:
        if has_semicolon:
            raise create_error(stream.peek_token().position, "give one statement at a time")
        raise _create_clause_error(stream, "the end of the query")
    _validate_size(query, _MAX_NODES_PER_TOKEN * len(stream.tokens))
    return query


def _validate_size(query: tree.Query, max_node_count: int) -> None:
    level: list[tree.Syntax] = [query]
    for _ in range(_MAX_TREE_HEIGHT):
        level = [child for node in level for child in tree.list_children(node)]
        max_node_count -= len(level)
        if not level:
            return
        if max_node_count < 0:
            break
    raise _create_depth_error(level[0].position)


def _create_depth_error(position: Position) -> CypherError:
    return create_error(position, "the expression is nested too deeply; split it with WITH")


def _create_clause_error(stream: TokenStream, expected: str) -> CypherError:
    token = stream.peek_token()
    if reason := _REJECTION_REASONS.get(token.key):
        return create_error(token.position, f"queries are read-only, and {token.key} {reason}")
    if advice := _ADVICE_BY_CLAUSE.get(token.key):
        return create_unsupported_error(token.position, token.key, advice)
    return stream.create_syntax_error(expected)


class _Parser:
    def __init__(self, stream: TokenStream) -> None:
        self._stream = stream
        self._projection_bar_indices: set[int] = set()

    # Clauses

    def parse_query(self) -> tree.Query:
        stream, position = self._stream, self._stream.peek_token().position
        branches, distinct_flags = [self._parse_branch()], set()
        while stream.accept_keys("UNION"):
            distinct_flags.add(stream.accept_keys("DISTINCT") or not stream.accept_keys("ALL"))
            if len(distinct_flags) > 1:
                raise create_error(stream.peek_token().position, "use UNION or UNION ALL, not both")
            branches.append(self._parse_branch())
        return tree.Query(tuple(branches), True in distinct_flags, position=position)

    def _parse_branch(self) -> tree.Branch:
        clauses: list[tree.Clause] = []
        while True:
            position = self._stream.peek_token().position
            clauses.append(clause := replace(self._parse_clause(), position=position))
            is_return = isinstance(clause, tree.Projection) and clause.keyword == "RETURN"
            token = self._stream.peek_token()
            if is_return or token.kind is TokenKind.END or token.key in ("}", ";", "UNION"):
                return tree.Branch(tuple(clauses), position=position)

    def _parse_clause(self) -> tree.Clause:
        stream = self._stream
        is_optional = stream.peek_key(1) in ("MATCH", "CALL") and stream.accept_keys("OPTIONAL")
        if stream.accept_keys("MATCH"):
            return self._parse_match(is_optional)
        if stream.peek_key() == "CALL":
            return self._parse_call(is_optional)
        if stream.accept_keys("UNWIND"):
            source = self._parse_expression()
            stream.expect_key("AS")
            return tree.Unwind(source, stream.read_name())
        if stream.peek_key() in ("WITH", "RETURN"):
            return self._parse_projection(stream.read_token().key)
        if stream.peek_key() in ("ORDER", "SKIP", "OFFSET", "LIMIT"):
            return self._parse_ordering(tree.Projection("WITH", has_star=True))
        if stream.accept_keys("FILTER"):
            stream.accept_keys("WHERE")
            return tree.Projection("WITH", has_star=True, where=self._parse_expression())
        if stream.accept_keys("LET"):
            return tree.Projection("WITH", stream.read_sequence(self._parse_binding), has_star=True)
        raise _create_clause_error(stream, "a clause such as MATCH, WITH, UNWIND or RETURN")

    def _parse_match(self, is_optional: bool = False) -> tree.Match:
        stream, position = self._stream, self._stream.peek_token().position
        if stream.peek_key() == "REPEATABLE" and stream.peek_token(1).is_name:
            raise create_unsupported_error(position, "REPEATABLE ELEMENTS", "use separate MATCHes")
        stream.accept_keys("DIFFERENT", "RELATIONSHIPS")
        paths = stream.read_sequence(self._parse_path)
        return tree.Match(paths, self._parse_where(), is_optional, position=position)

    def _parse_call(self, is_optional: bool) -> tree.Call:
        stream, position = self._stream, self._stream.read_token().position
        if stream.peek_token().is_name:
            advice = "see docs/schema.md for the schema, and `ontoatlas search` for text search"
            raise create_unsupported_error(position, "procedures", advice)
        imports: tuple[str, ...] | None = None
        if stream.accept_keys("(", "*", ")"):
            imports = ("*",)
        elif stream.accept_keys("("):
            imports = stream.read_sequence(stream.read_name, ")")
        stream.expect_key("{")
        query = self.parse_query()
        stream.expect_key("}")
        return tree.Call(query, imports, is_optional)

    def _parse_projection(self, keyword: str) -> tree.Projection:
        stream = self._stream
        is_distinct = stream.accept_keys("DISTINCT")
        has_star = stream.accept_keys("*")
        has_items = not has_star or stream.accept_keys(",")
        items = stream.read_sequence(lambda: self._parse_item(keyword)) if has_items else ()
        if stream.peek_key() == "GROUP" and stream.peek_key(1) == "BY":
            advice = "omit it, as the columns without an aggregate are the grouping keys"
            raise create_unsupported_error(stream.peek_token().position, "GROUP BY", advice)
        projection = self._parse_ordering(tree.Projection(keyword, items, has_star, is_distinct))
        return replace(projection, where=self._parse_where()) if keyword == "WITH" else projection

    def _parse_item(self, keyword: str) -> tree.Item:
        stream, first = self._stream, self._stream.peek_token()
        expression = self._parse_expression()
        if stream.accept_keys("AS"):
            name = stream.read_name()
        elif isinstance(expression, tree.Variable):
            name = expression.name
        elif keyword == "WITH":
            raise create_error(first.position, "an expression in WITH needs an alias: add AS name")
        else:
            name = stream.get_text_since(first)
        return tree.Item(expression, name, position=first.position)

    def _parse_binding(self) -> tree.Item:
        position, name = self._stream.peek_token().position, self._stream.read_name()
        self._stream.expect_key("=")
        return tree.Item(self._parse_expression(), name, position=position)

    def _parse_ordering(self, projection: tree.Projection) -> tree.Projection:
        stream = self._stream
        if stream.accept_keys("ORDER"):
            stream.expect_key("BY")
            projection = replace(projection, order=stream.read_sequence(self._parse_sort_key))
        if stream.accept_keys("SKIP") or stream.accept_keys("OFFSET"):
            projection = replace(projection, skip=self._parse_expression())
        if stream.accept_keys("LIMIT"):
            projection = replace(projection, limit=self._parse_expression())
        return projection

    def _parse_sort_key(self) -> tree.SortKey:
        expression, key = self._parse_expression(), self._stream.peek_key()
        if key in ("ASC", "ASCENDING", "DESC", "DESCENDING"):
            self._stream.read_token()
        return tree.SortKey(expression, key in ("DESC", "DESCENDING"))

    def _parse_where(self) -> Expression | None:
        return self._parse_expression() if self._stream.accept_keys("WHERE") else None

    # Patterns

    def _parse_path(self) -> tree.PathPattern:
        stream, position = self._stream, self._stream.peek_token().position
        variable = None
        if stream.peek_key(1) == "=":
            variable = stream.read_name()
            stream.read_token()
        if function := _SHORTEST_PATH_FUNCTIONS.get(stream.peek_key()):
            stream.read_token()
            stream.expect_key("(")
            elements = self._parse_elements()
            stream.expect_key(")")
            return tree.PathPattern(variable, function, elements, position=position)
        words: list[str] = []
        while stream.peek_key() in _SELECTOR_KEYWORDS or (words and self._is_at_integer()):
            token = stream.read_token()
            if token.key not in ("PATH", "PATHS"):
                words.append(token.key or token.text)
        selector = None if words == ["ALL"] else " ".join(words) or None
        return tree.PathPattern(variable, selector, self._parse_elements(), position=position)

    def _parse_elements(self) -> tuple[tree.PatternElement, ...]:
        stream = self._stream
        elements: list[tree.PatternElement] = []
        while not elements or stream.peek_key() == "(":
            if stream.peek_key() == "(" and (
                stream.peek_key(1) == "("
                or (stream.peek_key(2) == "=" and stream.peek_key(1) != ")")
            ):
                elements.append(self._parse_group())
                continue
            elements.append(self._parse_node())
            while self._is_at_relationship(0):
                elements += [self._parse_relationship(), self._parse_node()]
        return tuple(elements)

    def _parse_group(self) -> tree.Group:
        position = self._stream.read_token().position
        path, where = self._parse_path(), self._parse_where()
        self._stream.expect_key(")")
        return tree.Group(path, where, self._parse_quantifier(), position=position)

    def _parse_node(self) -> tree.NodePattern:
        position = self._stream.peek_token().position
        self._stream.expect_key("(")
        variable, labels = self._parse_variable_and_labels()
        properties, where = self._parse_properties(), self._parse_where()
        self._stream.expect_key(")")
        return tree.NodePattern(variable, labels, properties, where, position=position)

    def _parse_relationship(self) -> tree.RelationshipPattern | tree.Group:
        stream, position = self._stream, self._stream.peek_token().position
        points_left = stream.accept_keys("<")
        stream.expect_key("-")
        variable = labels = bounds = properties = where = None
        if stream.accept_keys("["):
            variable, labels = self._parse_variable_and_labels()
            bounds = self._parse_length() if stream.accept_keys("*") else None
            properties, where = self._parse_properties(), self._parse_where()
            stream.expect_key("]")
        stream.expect_key("-")
        direction = stream.accept_keys(">") - points_left
        relationship = tree.RelationshipPattern(
            variable, labels, properties, where, direction, bounds, position=position
        )
        if (quantifier := self._parse_quantifier()) is None:
            return relationship
        path = tree.PathPattern(None, None, (tree.NodePattern(), relationship, tree.NodePattern()))
        return tree.Group(path, None, quantifier, position=position)

    def _parse_variable_and_labels(self) -> tuple[str | None, tree.LabelExpression | None]:
        stream = self._stream
        ends_variable = stream.peek_key(1) in (":", ")", "]")
        is_keyword = stream.peek_key() in ("WHERE", "IS") and not ends_variable
        variable = stream.read_name() if stream.peek_token().is_name and not is_keyword else None
        has_labels = stream.accept_keys(":") or stream.accept_keys("IS")
        return variable, self._parse_labels() if has_labels else None

    def _parse_properties(self) -> tree.MapLiteral | None:
        return self._parse_map() if self._stream.peek_key() == "{" else None

    def _parse_length(self) -> tree.Bounds:
        stream = self._stream
        minimum = self._parse_optional_integer()
        if stream.peek_key() in ("SHORTEST", "TRAIL", "ACYCLIC", "ALL"):
            message = "in Neo4j's Cypher, `*` matches trails; for shortest ones, use shortestPath()"
            raise create_error(stream.peek_token().position, message)
        maximum = self._parse_optional_integer() if stream.accept_keys("..") else minimum
        return 1 if minimum is None else minimum, maximum

    def _parse_quantifier(self) -> tree.Bounds | None:
        stream = self._stream
        if stream.peek_key() in ("+", "*"):
            return int(stream.read_token().key == "+"), None
        if not stream.accept_keys("{"):
            return None
        minimum = self._parse_optional_integer()
        maximum = self._parse_optional_integer() if stream.accept_keys(",") else minimum
        stream.expect_key("}")
        return minimum or 0, maximum

    def _is_at_integer(self) -> bool:
        return self._stream.peek_token().text.isdecimal()

    def _parse_optional_integer(self) -> int | None:
        return int(decode_number(self._stream.read_token())) if self._is_at_integer() else None

    def _parse_labels(self, operator: str = "|") -> tree.LabelExpression:
        stream = self._stream

        def parse_operand() -> tree.LabelExpression:
            return self._parse_labels("&") if operator == "|" else self._parse_label()

        operands = [parse_operand()]
        while stream.index not in self._projection_bar_indices and (
            stream.accept_keys(operator) or (operator == "&" and stream.accept_keys(":"))
        ):
            if operator == "|":
                stream.accept_keys(":")
            operands.append(parse_operand())
        return tree.LabelOperation(operator, tuple(operands)) if operands[1:] else operands[0]

    def _parse_label(self) -> tree.LabelExpression:
        stream, position = self._stream, self._stream.peek_token().position
        if stream.accept_keys("!"):
            return tree.LabelOperation("!", (self._parse_label(),))
        if stream.accept_keys("%"):
            return tree.LabelOperation("%", ())
        if stream.accept_keys("("):
            labels = self._parse_labels()
            stream.expect_key(")")
            return labels
        if stream.peek_token().text.startswith("$"):
            raise create_unsupported_error(position, "dynamic labels", "test `$name IN labels(n)`")
        return tree.Label(stream.read_name(), position=position)

    def _is_at_relationship(self, distance: int) -> bool:
        peek_key = self._stream.peek_key
        distance += peek_key(distance) == "<"
        if peek_key(distance) != "-":
            return False
        if peek_key(distance + 1) == "[":
            return peek_key(self._stream.find_closing_distance(distance + 1) + 1) == "-"
        return peek_key(distance + 1) == "-" and peek_key(distance + 2) in ("(", ">", "+", "*", "{")

    def _is_at_pattern(self, distance: int = 0) -> bool:
        stream = self._stream
        return stream.peek_key(distance) == "(" and self._is_at_relationship(
            stream.find_closing_distance(distance) + 1
        )

    # Expressions

    def _parse_expression(self, min_precedence: int = 1) -> Expression:
        stream, position = self._stream, self._stream.peek_token().position
        left: Expression
        if min_precedence <= _NOT and stream.accept_keys("NOT"):
            left = Operation("NOT", (self._parse_expression(_NOT),), position=position)
        else:
            left = self._parse_unary()
        while (precedence := _PRECEDENCE.get(stream.peek_key(), 0)) >= min_precedence:
            left = self._parse_operator(left, precedence)
        return left

    def _parse_operator(self, left: Expression, precedence: int) -> Expression:
        stream, token = self._stream, self._stream.read_token()
        operator = "<>" if token.key == "!=" else token.key
        if operator in ("IS", "::"):
            return self._parse_test(left, token.position, operator == "::")
        if operator in ("STARTS", "ENDS"):
            stream.expect_key("WITH")
            operator += " WITH"
        operands = [left, self._parse_expression(precedence + 1)]
        while operator in ("AND", "OR") and stream.accept_keys(operator):
            operands.append(self._parse_expression(precedence + 1))
        result = Operation(operator, tuple(operands), position=token.position)
        if precedence == _COMPARISON == _PRECEDENCE.get(stream.peek_key()):
            following = self._parse_operator(operands[1], precedence)
            return Operation("AND", (result, following), position=token.position)
        return result

    def _parse_test(self, subject: Expression, position: Position, is_typed: bool) -> Expression:
        stream = self._stream
        is_negated = stream.accept_keys("NOT")
        test: Expression
        if is_typed or stream.accept_keys("::") or stream.accept_keys("TYPED"):
            if stream.peek_key() not in _TYPE_NAMES:
                advice = f"test for one of {', '.join(_TYPE_NAMES)}"
                raise create_unsupported_error(position, "this type predicate", advice)
            type_name = stream.read_token().key
            is_nullable = not (stream.accept_keys("NOT", "NULL") or stream.accept_keys("!"))
            test = tree.TypeTest(subject, type_name, is_nullable, position=position)
        else:
            stream.expect_key("NULL")
            test = Operation("IS NULL", (subject,), position=position)
        return Operation("NOT", (test,), position=position) if is_negated else test

    def _parse_unary(self) -> Expression:
        stream, position = self._stream, self._stream.peek_token().position
        if stream.accept_keys("-"):
            if stream.peek_token().kind is TokenKind.NUMBER:
                return create_literal(decode_number(stream.read_token(), "-"))
            return Operation("NEGATE", (self._parse_unary(),), position=position)
        stream.accept_keys("+")
        subject = replace(self._parse_atom(), position=position)
        while True:
            position = stream.peek_token().position
            if stream.accept_keys("."):
                position = stream.peek_token().position
                subject = tree.Property(subject, stream.read_name(), position=position)
            elif stream.accept_keys("["):
                subject = replace(self._parse_subscript(subject), position=position)
            elif stream.accept_keys(":"):
                subject = tree.LabelTest(subject, self._parse_labels(), position=position)
            else:
                return subject

    def _parse_subscript(self, subject: Expression) -> Operation:
        stream = self._stream
        start = create_literal(0) if stream.peek_key() == ".." else self._parse_expression()
        result = Operation("INDEX", (subject, start))
        if stream.accept_keys(".."):
            is_open = stream.peek_key() == "]"
            end = create_literal(2**31 - 1) if is_open else self._parse_expression()
            result = Operation("SLICE", (subject, start, end))
        stream.expect_key("]")
        return result

    def _parse_atom(self) -> Expression:
        stream, token = self._stream, self._stream.peek_token()
        match token.kind:
            case TokenKind.STRING:
                return create_literal(decode_string(stream.read_token()))
            case TokenKind.NUMBER:
                return create_literal(decode_number(stream.read_token()))
            case TokenKind.PARAMETER:
                return tree.Parameter(stream.read_token().text[1:].strip("`"))
            case TokenKind.WORD | TokenKind.NAME:
                return self._parse_named_atom()
        if self._is_at_pattern():
            match = tree.Match((self._parse_path(),), None, position=token.position)
            return _create_subquery("EXISTS", match)
        if stream.accept_keys("("):
            expression = self._parse_expression()
            stream.expect_key(")")
            return expression
        if token.key == "[":
            return self._parse_list()
        if token.key == "{":
            return self._parse_map()
        raise stream.create_syntax_error("an expression")

    def _parse_named_atom(self) -> Expression:
        stream, key = self._stream, self._stream.peek_key()
        if key in _CONSTANTS:
            return create_literal(_CONSTANTS[stream.read_token().key])
        if key == "CASE" and stream.peek_key(1) not in (".", ",", ")", "AS"):
            return self._parse_case()
        if key in ("EXISTS", "COUNT", "COLLECT") and stream.peek_key(1) == "{":
            return self._parse_subquery()
        distance = 1
        while stream.peek_key(distance) == "." and stream.peek_token(distance + 1).is_name:
            distance += 2
        if stream.peek_key(distance) == "(":
            return self._parse_function_call()
        variable = tree.Variable(stream.read_name(), position=stream.peek_token(-1).position)
        return self._parse_map_projection(variable) if stream.peek_key() == "{" else variable

    def _parse_function_call(self) -> Expression:
        stream, first = self._stream, self._stream.peek_token()
        if first.key in _SHORTEST_PATH_FUNCTIONS:
            return self._parse_shortest_path_expression()
        name = stream.read_name().lower()
        while stream.accept_keys("."):
            name += "." + stream.read_name().lower()
        stream.expect_key("(")
        if name == "count" and stream.accept_keys("*", ")"):
            return tree.FunctionCall(name, ())
        result: Expression
        if first.key in ("ALL", "ANY", "NONE", "SINGLE"):
            result = self._parse_comprehension(first.key)
        elif first.key == "REDUCE":
            result = self._parse_reduce()
        elif first.key == "EXISTS":
            if not self._is_at_pattern():
                raise create_error(first.position, "exists() takes a pattern; use IS NOT NULL")
            result = self._parse_atom()
        else:
            is_distinct = stream.accept_keys("DISTINCT")
            if name == "count" and stream.peek_key() == ")":
                raise stream.create_syntax_error("an expression or '*'")
            arguments = stream.read_sequence(self._parse_argument, ")")
            return tree.FunctionCall(name, arguments, is_distinct)
        stream.expect_key(")")
        return result

    def _parse_argument(self) -> Expression:
        stream = self._stream
        if stream.peek_key(1) == "-" and stream.peek_key(2) == ">":
            message = "Neo4j's Cypher has no lambdas; write [x IN list WHERE condition | result]"
            raise create_error(stream.peek_token().position, message)
        return self._parse_expression()

    def _parse_shortest_path_expression(self) -> Expression:
        path = replace(self._parse_path(), variable=" path")
        paths = _create_collection(tree.Match((path,), None), tree.Variable(" path"))
        return tree.FunctionCall("head", (paths,)) if path.selector == "shortestPath" else paths

    def _parse_reduce(self) -> tree.Reduce:
        stream = self._stream
        binding = self._parse_binding()
        stream.expect_key(",")
        variable = stream.read_name()
        stream.expect_key("IN")
        source = self._parse_expression()
        stream.expect_key("|")
        step = self._parse_expression()
        return tree.Reduce(binding.name, binding.expression, variable, source, step)

    def _parse_comprehension(self, kind: str) -> tree.Comprehension:
        stream = self._stream
        variable = stream.read_name()
        stream.expect_key("IN")
        source, where = self._parse_expression(), self._parse_where()
        if kind != "LIST" and where is None:
            raise stream.create_syntax_error("WHERE")
        has_projection = kind == "LIST" and stream.accept_keys("|")
        projection = self._parse_expression() if has_projection else None
        return tree.Comprehension(kind, variable, source, where, projection)

    def _parse_list(self) -> Expression:
        stream = self._stream
        keys_by_index = self._scan_list()
        bar_indices = [index for index, key in keys_by_index.items() if key == "|"]
        stream.read_token()
        is_loop = stream.peek_token().is_name and stream.peek_key(1) == "IN"
        result: Expression
        if is_loop and "," not in keys_by_index.values():
            # In `[x IN list WHERE x:A | x.id]`, the last bar does not continue the labels.
            self._projection_bar_indices.update(bar_indices[-1:])
            result = self._parse_comprehension("LIST")
        elif bar_indices and self._is_at_pattern(2 if stream.peek_key(1) == "=" else 0):
            self._projection_bar_indices.add(bar_indices[-1])
            match = self._parse_match()
            stream.expect_key("|")
            result = _create_collection(match, self._parse_expression())
        else:
            return Operation("LIST", stream.read_sequence(self._parse_expression, "]"))
        stream.expect_key("]")
        return result

    def _scan_list(self) -> dict[int, str]:
        """Return the keys directly within the bracket at the cursor, by token index."""
        stream = self._stream
        keys_by_index, distance, end = {}, 1, stream.find_closing_distance(0)
        while distance < end:
            key = keys_by_index[stream.index + distance] = stream.peek_key(distance)
            is_opening = key in ("(", "[", "{")
            distance = (stream.find_closing_distance(distance) if is_opening else distance) + 1
        return keys_by_index

    def _parse_map(self) -> tree.MapLiteral:
        position = self._stream.read_token().position
        return _create_map(self._stream.read_sequence(self._parse_map_entry, "}"), position)

    def _parse_map_entry(self) -> tuple[str, Expression]:
        key = self._stream.read_name()
        self._stream.expect_key(":")
        return key, self._parse_expression()

    def _parse_map_projection(self, subject: tree.Variable) -> tree.MapProjection:
        stream = self._stream

        def parse_entry() -> tuple[str, Expression] | None:
            position = stream.peek_token().position
            if stream.accept_keys(".", "*"):
                return None
            if stream.accept_keys("."):
                return (key := stream.read_name()), tree.Property(subject, key, position=position)
            if stream.peek_key(1) == ":":
                return self._parse_map_entry()
            return (key := stream.read_name()), tree.Variable(key, position=position)

        position = stream.read_token().position
        entries = stream.read_sequence(parse_entry, "}")
        map_literal = _create_map(tuple(filter(None, entries)), position)
        return tree.MapProjection(subject, map_literal, None in entries)

    def _parse_case(self) -> tree.Case:
        stream = self._stream
        stream.read_token()
        subject = None if stream.peek_key() == "WHEN" else self._parse_expression()

        def parse_condition() -> Expression:
            if subject is None:
                return self._parse_expression()
            if (precedence := _PRECEDENCE.get(stream.peek_key())) in (_COMPARISON, _PREDICATE):
                return self._parse_operator(subject, precedence)
            return Operation("=", (subject, self._parse_expression()), position=subject.position)

        conditions: list[Expression] = []
        results = []
        while not conditions or stream.peek_key() == "WHEN":
            stream.expect_key("WHEN")
            choices = stream.read_sequence(parse_condition) if subject else (parse_condition(),)
            conditions.append(Operation("OR", choices) if choices[1:] else choices[0])
            stream.expect_key("THEN")
            results.append(self._parse_expression())
        default = self._parse_expression() if stream.accept_keys("ELSE") else create_literal(None)
        stream.expect_key("END")
        return tree.Case(tuple(conditions), tuple(results), default)

    def _parse_subquery(self) -> tree.Subquery:
        stream = self._stream
        kind = stream.read_token().key
        stream.expect_key("{")
        starts_path = stream.peek_key() in ("(", *_SELECTOR_KEYWORDS, *_SHORTEST_PATH_FUNCTIONS)
        if starts_path or stream.peek_key(1) == "=":
            subquery = _create_subquery(kind, self._parse_match())
        else:
            subquery = tree.Subquery(kind, self.parse_query())
        stream.expect_key("}")
        return subquery


def _create_map(entries: tuple[tuple[str, Expression], ...], position: Position) -> tree.MapLiteral:
    value_by_key = dict(entries)
    return tree.MapLiteral(tuple(value_by_key), tuple(value_by_key.values()), position=position)


def _create_subquery(kind: str, *clauses: tree.Clause) -> tree.Subquery:
    return tree.Subquery(kind, tree.Query((tree.Branch(clauses, position=clauses[0].position),)))


def _create_collection(match: tree.Match, projection: Expression) -> tree.Subquery:
    items = (tree.Item(projection, " item", position=projection.position),)
    return _create_subquery("COLLECT", match, tree.Projection("RETURN", items))
