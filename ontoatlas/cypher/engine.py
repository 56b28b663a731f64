"""Runs Neo4j's Cypher on the embedded database.

A query is parsed and validated once. If LadybugDB is known to give Neo4j's result for it, or for
its clauses up to an aggregation, those are translated to one statement. The rest is evaluated in
Python on LadybugDB's tables. The database never receives the query's own text.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from ontoatlas.cypher.analysis import limit_rows
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import CypherError
from ontoatlas.cypher.syntax.parser import parse_query
from ontoatlas.cypher.translation.expressions import infer_value_type
from ontoatlas.cypher.translation.grouping import GROUPS_PARAMETER
from ontoatlas.cypher.translation.patterns import MAX_ACYCLIC_LENGTH
from ontoatlas.cypher.translation.queries import Translation, translate_query
from ontoatlas.cypher.validation import validate_parameters, validate_query
from ontoatlas.store.database import QueryError, QueryResult, Statement
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.embedded import EmbeddedDatabase
from ontoatlas.store.schema.declarations import Type

_OUT_OF_MEMORY_MESSAGE = "Buffer manager exception"


class CompiledQuery:
    """A valid query, with its translation for each combination of parameter types."""

    def __init__(self, query: tree.Query) -> None:
        self.tree = query
        self.notes = validate_query(query)
        self._parameter_names = sorted(
            {node.name for node in tree.walk_tree(query) if isinstance(node, tree.Parameter)}
        )
        self._translations: dict[tuple[Type | None, ...], Translation | None] = {}

    def select_arguments(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Return the `parameters` that the query uses, as Cypher values."""
        if not all(name in parameters for name in self._parameter_names):
            validate_parameters(self.tree, parameters)
        return {name: _convert_argument(name, parameters[name]) for name in self._parameter_names}

    def get_translation(self, arguments: Mapping[str, Any]) -> Translation | None:
        types = {name: infer_value_type(arguments[name]) for name in self._parameter_names}
        if (key := tuple(types.values())) not in self._translations:
            self._translations[key] = translate_query(self.tree, types)
        return self._translations[key]


@lru_cache(maxsize=512)
def compile_query(cypher: str) -> CompiledQuery:
    return CompiledQuery(parse_query(cypher))


class EmbeddedEngine:
    """A `Database` that takes Neo4j's Cypher."""

    def __init__(self, directory: AtlasDirectory) -> None:
        self.storage = EmbeddedDatabase(directory)

    def run_query(
        self, cypher: str, parameters: Mapping[str, Any], max_rows: int | None = None
    ) -> QueryResult:
        """Run `cypher`. Rows beyond `max_rows` may be omitted."""
        query = compile_query(cypher)
        if max_rows is not None:
            # LadybugDB materializes all rows before it returns any.
            query = CompiledQuery(limit_rows(query.tree, parameters, max_rows))
        arguments = query.select_arguments(parameters)
        try:
            if (result := self.run_translation(query, arguments, max_rows)) is not None:
                return result
        except QueryError as error:
            # The evaluator reports any other failure, such as an overflow, with its position.
            if _OUT_OF_MEMORY_MESSAGE in str(error):
                raise
        return self.evaluate_query(query.tree, arguments, max_rows)

    def run_translation(
        self, query: CompiledQuery, arguments: Mapping[str, Any], max_rows: int | None = None
    ) -> QueryResult | None:
        """Run the translation of `query`; return None if it has none for this graph."""
        if (translation := self._select_translation(query, arguments)) is None:
            return None
        rows = self.storage.run_statement(translation.bind_statement(arguments)).rows
        if (remainder := translation.remainder) is None:
            return QueryResult(list(translation.columns), rows)
        arguments = {**arguments, GROUPS_PARAMETER: remainder.convert_groups(rows)}
        return self.evaluate_query(remainder.query, arguments, max_rows)

    def run_cached_queries(self, statements: Sequence[Statement]) -> list[QueryResult]:
        translated = []
        for cypher, parameters in statements:
            arguments = (query := compile_query(cypher)).select_arguments(parameters)
            translation = self._select_translation(query, arguments)
            if translation is None or translation.remainder:
                return [self.run_query(*statement) for statement in statements]
            translated.append((translation.columns, translation.bind_statement(arguments)))
        try:
            results = self.storage.run_cached_statements([statement for _, statement in translated])
        except QueryError:
            return [self.run_query(*statement) for statement in statements]
        return [
            QueryResult(list(columns), result.rows)
            for (columns, _), result in zip(translated, results, strict=True)
        ]

    def evaluate_query(
        self, query: tree.Query, arguments: Mapping[str, Any], max_rows: int | None = None
    ) -> QueryResult:
        """Run `query` in Python, whether or not it has a translation."""
        from ontoatlas.cypher.evaluation.queries import evaluate_query

        try:
            return evaluate_query(query, arguments, self.storage.get_tables(), max_rows)
        except RecursionError:
            raise CypherError("the query or one of its values is nested too deeply") from None
        except MemoryError:
            raise CypherError("the query needs more memory than is available; narrow it") from None

    def restrict_to_atlas(self, cypher: str) -> str:
        return cypher

    def close(self) -> None:
        self.storage.close()

    def _select_translation(
        self, query: CompiledQuery, arguments: Mapping[str, Any]
    ) -> Translation | None:
        """Return the translation of `query`, if the graph meets its preconditions."""
        translation = query.get_translation(arguments)
        if translation and (translation.undirected_edges or translation.repeated_edges):
            tables = self.storage.get_tables()
            if any(tables.has_self_loop(edge.table) for edge in translation.undirected_edges):
                return None
            repeated_tables = frozenset(edge.table for edge in translation.repeated_edges)
            if repeated_tables and tables.has_walk(repeated_tables, MAX_ACYCLIC_LENGTH + 1):
                return None
        return translation


def _convert_argument(name: str, value: Any) -> Any:
    match value:
        case None | bool():
            return value
        case str() if value.isascii() or not any("\ud800" <= each <= "\udfff" for each in value):
            return str(value)
        case Integral():
            if -(2**63) <= int(value) < 2**63:
                return int(value)
        case Real():
            return float(value)
        case list() | tuple():
            return [_convert_argument(name, item) for item in value]
        case Mapping():
            return {str(key): _convert_argument(name, item) for key, item in value.items()}
    raise CypherError(
        f"the parameter ${name} must consist of strings, 64-bit numbers, booleans, lists and maps, "
        f"got {value!a:.40}"
    )
