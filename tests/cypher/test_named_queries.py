"""Every named query runs on both databases, and gives the same rows in the same order."""

from functools import cache
from itertools import islice, product

import pytest

from ontoatlas import Atlas
from ontoatlas.cypher import list_query_names, load_named_query
from ontoatlas.cypher.engine import compile_query
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.embedded import EmbeddedDatabase
from tests.atlases import dump_graph

PUBLIC_INPUTS = (
    *("conference/cmt.owl", "conference/confOf.owl", "conference/edas.owl", "conference/ekaw.owl"),
    *("bio2rdf/void/drugbank.ttl", "bio2rdf/void/omim.ttl", "obo/obi-assays.owl"),
)
TEXTS = ("paper", "order", "drug", "bread")


@pytest.fixture(scope="module", params=["examples", "public_data"])
def atlases(request, neo4j_server, tmp_path_factory):
    directory = request.getfixturevalue(request.param)
    inputs = (
        [directory] if request.param == "examples" else [directory / name for name in PUBLIC_INPUTS]
    )
    path = tmp_path_factory.mktemp("queries") / "atlas"
    neo4j_server.clear_database()
    auth = neo4j_server.username, neo4j_server.password
    with Atlas(path, neo4j_server.uri, auth=auth) as in_neo4j, Atlas(path) as embedded:
        in_neo4j.build(inputs, jobs=1)
        yield embedded, in_neo4j


def sample_values(atlas, parameter):
    """Return values of `parameter` likely to match rows; for an id, the highest-degree nodes."""
    if parameter.type == "Term":
        return _find_high_degree_terms(atlas)
    if parameter.type[0].isupper():
        return _find_high_degree_nodes(atlas, f"(n:{parameter.type})", 4)
    return {"string": TEXTS, "boolean": (True, False)}.get(parameter.type, (2,))


@cache
def _find_high_degree_nodes(atlas, node, count):
    cypher = f"MATCH {node}--(m) RETURN n.id AS id, count(m) AS edges ORDER BY edges DESC, id"
    return [row["id"] for row in atlas.query(f"{cypher} LIMIT {count}")]


def _find_high_degree_terms(atlas):
    kinds = ("class", "object_property")
    return [
        iri
        for kind in kinds
        for iri in _find_high_degree_nodes(atlas, f"(n:Term {{kind: '{kind}'}})", 3)
    ]


def list_argument_sets(atlas, query):
    required = [parameter for parameter in query.parameters if parameter.default is None]
    choices = product(*(sample_values(atlas, parameter) for parameter in required))
    sets = [
        {parameter.name: value for parameter, value in zip(required, values, strict=True)}
        for values in islice(choices, 8)
    ]
    for parameter in query.parameters:
        if parameter.default is not None and sets:
            sets += [
                sets[0] | {parameter.name: value} for value in sample_values(atlas, parameter)[:2]
            ]
    return sets


def round_floats(value):
    """Return `value` with rounded floats, since the databases sum in different orders."""
    if isinstance(value, dict):
        return {key: round_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [round_floats(item) for item in value]
    return round(value, 9) if isinstance(value, float) else value


@pytest.mark.parametrize("name", list_query_names())
def test_a_named_query_gives_the_same_rows_on_both_databases(atlases, name):
    embedded, in_neo4j = atlases
    argument_sets = list_argument_sets(embedded, query := load_named_query(name))
    for arguments in argument_sets:
        embedded_rows, neo4j_rows = (
            embedded.query(name, **arguments),
            in_neo4j.query(name, **arguments),
        )
        assert embedded_rows.columns == neo4j_rows.columns
        assert round_floats(embedded_rows) == round_floats(neo4j_rows), arguments
    if argument_sets and "limit" in {parameter.name for parameter in query.parameters}:
        arguments = argument_sets[0]
        row_count = len(embedded.query(name, **arguments | {"limit": 10**9}))
        assert embedded.count(name, **arguments) == in_neo4j.count(name, **arguments) == row_count


def test_a_cached_plan_returns_the_same_rows_as_a_new_plan(atlases):
    """Some LadybugDB versions returned the rows of a plan's first run."""
    embedded, _ = atlases
    for name in list_query_names():
        query = load_named_query(name)
        for arguments in list_argument_sets(embedded, query)[:2]:
            uncached_rows = embedded.query(query.text, **embedded.query_arguments(name, arguments))
            assert round_floats(embedded.query(name, **arguments)) == round_floats(uncached_rows), (
                name
            )


def test_named_queries_are_translated_to_plans_without_a_cross_product(atlases):
    embedded, _ = atlases
    database, untranslated_names = EmbeddedDatabase(AtlasDirectory(embedded.directory)), []
    for name in list_query_names():
        query = load_named_query(name)
        for arguments in list_argument_sets(embedded, query)[:1]:
            values = embedded.query_arguments(name, arguments)
            if (translation := compile_query(query.text).get_translation(values)) is None:
                untranslated_names.append(name)
                continue
            text, bound_values = translation.bind_statement(values)
            plan = str(database.run_statement((f"EXPLAIN {text}", bound_values)))
            assert "RESULT_COLLECTOR" in plan and "CROSS_PRODUCT" not in plan, name
    database.close()
    assert untranslated_names == []


def test_most_named_queries_are_compared_on_non_empty_results(atlases):
    embedded, _ = atlases
    without_rows = [
        name
        for name in list_query_names()
        if not any(
            embedded.query(name, **arguments)
            for arguments in list_argument_sets(embedded, load_named_query(name))
        )
    ]
    assert len(without_rows) <= len(list_query_names()) / 4, without_rows


def test_both_databases_hold_the_same_graph(atlases):
    embedded, in_neo4j = atlases
    assert dump_graph(embedded) == dump_graph(in_neo4j)
