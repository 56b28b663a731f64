"""Synchronizes the graph in Neo4j with a manifest, writing only the missing artifacts."""

import re
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate
from typing import Any, Literal, NamedTuple, NoReturn

import neo4j

from ontoatlas.model.errors import AtlasError
from ontoatlas.store.artifacts import ArtifactStore
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.manifest import Manifest
from ontoatlas.store.neo4j_batches import BatchWriter
from ontoatlas.store.neo4j_server import Neo4jDatabase, format_statement
from ontoatlas.store.neo4j_state import (
    EDGE_TYPES,
    create_finished_state,
    create_owner,
    find_oversized_values,
    hash_artifact_name,
    validate_iri_lengths,
)
from ontoatlas.store.schema import DECLARATION_BY_TABLE, LABELS

_MIN_VERSION = (5, 26)
# A graph written by 0.1.0 does not record its edge types.
_RELEASED_EDGE_TYPES = {
    *("ASKS_BY", "CANDIDATE", "COLLABORATES_WITH", "DEFINES"),
    *("DESCRIBES", "EQUIVALENT_TO", "EVOKES", "FILLS"),
    *("FOLDS_INTO", "FOLLOWS", "HAS_AXIOM", "HAS_COMMUNITY"),
    *("HAS_DEVIATION", "HAS_DOMAIN", "HAS_FILLER", "HAS_LINK"),
    *("HAS_PREDICATE", "HAS_PROPERTY", "HAS_QUESTION", "HAS_RANGE"),
    *("HAS_SENSE", "HAS_SUBJECT", "IMPLEMENTS", "INCLUDES"),
    *("INHERITS_FROM", "INSTANCE_OF", "INSTANTIATES", "IN_CLUSTER"),
    *("IN_COMMUNITY", "IN_FRAGMENT", "IN_GROUP", "IN_TOPIC"),
    *("KIND_OF", "MAPS_TO", "MATCHES", "MEETS_AT"),
    *("MENTIONS", "NORMALISED_TO", "PLAYS", "RANGES_OVER"),
    *("REFERS_TO", "RELATED", "SPECIALISES", "SUBCLASS_OF"),
    *("SUBPROPERTY_OF", "UNLIKE", "USES", "USES_PREDICATE"),
}
_INDEXED_TERM_PROPERTIES = ("curie", "label")


class RetiredTerm(NamedTuple):
    """A term that is no longer current, and that still has `edge_count` edges of the user."""

    curie: str
    status: Literal["merged", "obsolete", "removed"]
    edge_count: int
    replacements: list[str]


def validate_server(
    database: Neo4jDatabase, directory: AtlasDirectory, manifest: Manifest, take_over: bool
) -> None:
    """Raise `AtlasError` if the server is too old or holds another atlas, before a long build."""
    with database.open_session() as session:
        agent = session.execute_read(lambda tx: tx.run("RETURN 1").consume()).server.agent
        version = re.search(r"(\d+)\.(\d+)", agent)
        if version and (int(version[1]), int(version[2])) < _MIN_VERSION:
            min_version = ".".join(map(str, _MIN_VERSION))
            raise AtlasError(
                f"{database.uri} is {agent}; ontoatlas needs Neo4j {min_version} or later"
            )
        owner = create_owner(directory, manifest)
        if not take_over and _run_statement(session, "has_other_owner", state=owner):
            raise _create_ownership_error(database, session, manifest)


def synchronize_graph(
    database: Neo4jDatabase,
    directory: AtlasDirectory,
    manifest: Manifest,
    take_over: bool,
    progress: Callable[[int, int], None],
    recount: bool,
) -> list[RetiredTerm]:
    """Write the artifacts of `manifest` that are missing or incomplete in `database`.

    Comparing row counts repairs both an interrupted build and manual deletions. The comparison is
    skipped if the last build's totals still match, unless `recount` is true. Returns the retired
    terms that have edges of the user, those with the most edges first.
    """
    artifacts, artifact_names = directory.artifacts, manifest.result_artifacts
    owner = create_owner(directory, manifest)
    with database.open_session() as session:
        state, totals = database.read_state(session), _read_totals(session)
        finished_state = {**owner, **create_finished_state(manifest), "indexed": True}
        if not recount and {**finished_state, **totals}.items() <= state.items():
            return _find_retired_terms(session, [])
        validate_iri_lengths(artifacts, artifact_names)
        running_state = {**owner, "build": uuid.uuid4().hex, "finished": False}
        _run_statement(session, "create_labels", labels=list(LABELS))
        _run_statement(session, "create_state_constraint")
        if not _run_statement(session, "claim_database", state=running_state, take_over=take_over):
            raise _create_ownership_error(database, session, manifest)
        if new_types := set(EDGE_TYPES).difference(state.get("edge_types", _RELEASED_EDGE_TYPES)):
            _run_statement(
                session, "adopt_edge_types", new_types=sorted(new_types), types=EDGE_TYPES
            )

        def check_ownership(written: int, total: int) -> None:
            progress(written, total)
            if database.read_state(session).get("build") != running_state["build"]:
                _abort_on_conflict(database, session)

        for table in DECLARATION_BY_TABLE.keys() & state.get("incomplete_tables", ()):
            pattern = database.restrict_to_atlas(DECLARATION_BY_TABLE[table].pattern)
            _execute_cypher(session, format_statement("restore_empty_strings", pattern=pattern))
        # A write of an oversized value fails while its property has an index.
        unindexed_properties = find_unindexable_properties(artifacts, artifact_names)
        for name in unindexed_properties:
            _execute_cypher(session, format_statement("drop_term_index", property=name))
        undefined_ids: list[str] = []
        # Only an imported graph has no `build`. If it is unchanged, it lacks only the indexes.
        if (
            "build" in state
            or not {**create_finished_state(manifest), **totals}.items() <= state.items()
        ):
            undefined_ids = (
                _find_undefined_terms(session, artifacts, artifact_names) if state else []
            )
            _write_artifacts(database, session, artifacts, artifact_names, check_ownership)
        counts = artifacts.count_rows(artifact_names)
        _create_indexes(session, [label for label in LABELS if counts[label]], unindexed_properties)

        if not _run_statement(
            session,
            "finish_build",
            build=running_state["build"],
            state={**finished_state, **_read_totals(session), "incomplete_tables": None},
        ):
            _abort_on_conflict(database, session)
        return _find_retired_terms(session, undefined_ids)


def find_unindexable_properties(artifacts: ArtifactStore, artifact_names: list[str]) -> list[str]:
    """Return the `Term` properties that get no index, because a value is too long for one."""
    return [
        name
        for name in _INDEXED_TERM_PROPERTIES
        if find_oversized_values(artifacts, artifact_names, name)
    ]


def _find_undefined_terms(
    session: neo4j.Session, artifacts: ArtifactStore, artifact_names: list[str]
) -> list[str]:
    """Return the IRIs that an ontology defines in the database, and none in `artifact_names`."""
    ((previous_iris,),) = _run_statement(session, "read_defined_terms")
    definitions = artifacts.concat_tables(artifact_names, "Ontology-DEFINES-Term", ["target"])
    return sorted(set(previous_iris).difference(definitions["target"].to_pylist()))


def _find_retired_terms(session: neo4j.Session, undefined_ids: list[str]) -> list[RetiredTerm]:
    rows = _run_statement(
        session, "find_user_edges_on_retired_terms", undefined_ids=undefined_ids, types=EDGE_TYPES
    )
    return [RetiredTerm(*row) for row in rows]


def _abort_on_conflict(database: Neo4jDatabase, session: neo4j.Session) -> NoReturn:
    """Mark the graph as unfinished, since it may mix two builds, and raise `AtlasError`."""
    _run_statement(session, "invalidate_state")
    raise AtlasError(
        f"another build wrote to Neo4j at {database.uri} at the same time; "
        "build again, with --take-over"
    )


def _write_artifacts(
    database: Neo4jDatabase,
    session: neo4j.Session,
    artifacts: ArtifactStore,
    artifact_names: list[str],
    progress: Callable[[int, int], None],
) -> None:
    existing_nodes = _run_statement(session, "read_element_ids")
    complete = []
    if any(len(set(ids)) < len(ids) for _, ids, _ in existing_nodes):
        _run_statement(session, "mark_nodes_stale")
    elif existing_nodes:
        row_count_by_tag = Counter[int]()
        for tag, count in _run_statement(session, "count_by_artifact", types=EDGE_TYPES):
            row_count_by_tag[tag] += count
        complete = [
            artifact
            for artifact in artifact_names
            if row_count_by_tag[hash_artifact_name(artifact)]
            == _count_graph_rows(artifacts, [artifact])
        ]
    if existing_nodes:
        _run_statement(
            session,
            "delete_stale_edges",
            types=EDGE_TYPES,
            current_tags=list(map(hash_artifact_name, complete)),
        )

    missing = [artifact for artifact in artifact_names if artifact not in complete]
    writer, total = BatchWriter(database, artifacts, missing), _count_graph_rows(artifacts, missing)
    for label, ids, element_ids in existing_nodes:
        writer.register_nodes(label, ids, element_ids)
    with closing(writer.write_batches()) as batch_sizes:
        for done in accumulate(batch_sizes):
            progress(done, total)

    if existing_nodes:
        current_tags = list(map(hash_artifact_name, artifact_names))
        _run_statement(session, "delete_stale_nodes", current_tags=current_tags)
        _execute_cypher(
            session,
            format_statement("retire_stale_nodes", labels=":".join(LABELS)),
            current_tags=current_tags,
        )


def _create_indexes(
    session: neo4j.Session, labels: list[str], unindexed_properties: list[str]
) -> None:
    """Index `labels`. Populating an index after the load is faster than maintaining it."""

    def run_statements(transaction: neo4j.ManagedTransaction) -> None:
        for label in labels:
            transaction.run(format_statement("create_index", label=label))
        for name in _INDEXED_TERM_PROPERTIES:
            if name not in unindexed_properties:
                transaction.run(format_statement("create_term_index", property=name))
        transaction.run(format_statement("create_fulltext_index"))

    session.execute_write(run_statements)
    _run_statement(
        session,
        "await_indexes",
        names=[name for (name,) in _run_statement(session, "list_pending_indexes")],
    )


def _create_ownership_error(
    database: Neo4jDatabase, session: neo4j.Session, manifest: Manifest
) -> AtlasError:
    is_copy = database.read_state(session).get("atlas_id") == manifest.atlas_id
    owner = "another copy of this atlas" if is_copy else "another atlas directory"
    return AtlasError(
        f"Neo4j at {database.uri} holds the graph of {owner}; use that "
        "directory with --atlas, or build with --take-over to replace its graph"
    )


def _count_graph_rows(artifacts: ArtifactStore, artifact_names: list[str]) -> int:
    """Return the number of nodes and edges in `artifact_names`."""
    counts = artifacts.count_rows(artifact_names)
    return sum(counts[table] for table in DECLARATION_BY_TABLE)


def _read_totals(session: neo4j.Session) -> dict[str, int]:
    ((node_count, edge_count),) = _run_statement(session, "read_totals")
    return {"nodes": node_count, "edges": edge_count}


def _run_statement(session: neo4j.Session, name: str, **parameters: Any) -> list[list[Any]]:
    return _execute_cypher(session, format_statement(name), **parameters)


def _execute_cypher(session: neo4j.Session, cypher: str, **parameters: Any) -> list[list[Any]]:
    """Runs `cypher` in a managed transaction, which the driver retries after a lost connection."""
    if "IN TRANSACTIONS" in cypher:
        # Neo4j accepts this clause only in an auto-commit transaction.
        return session.run(cypher, parameters).values()
    return session.execute_write(lambda tx: tx.run(cypher, parameters).values())
