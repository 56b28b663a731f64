"""`Reader`, the open store of an atlas: it runs Cypher, resolves names and reads stored tables."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Concatenate

from ontoatlas.api.errors import NotFoundError, create_unknown_ontology_error, format_suggestion
from ontoatlas.api.reading.alias_notes import collect_alias_notes, record_alias_note
from ontoatlas.api.reading.limit_notes import format_limit_note, limit_notes_enabled
from ontoatlas.api.reading.rows import Rows, validate_unique_columns
from ontoatlas.api.reading.snapshot import Snapshot, load_alias_index, load_term_index
from ontoatlas.api.reading.stage_notes import (
    format_missing_stage_note,
    get_query_stage,
    summarize_ontology_notes,
)
from ontoatlas.cypher import ALL_ROWS, NamedQuery, list_query_names, load_named_query
from ontoatlas.cypher.engine import EmbeddedEngine, compile_query
from ontoatlas.cypher.read_only import reject_escaped_delimiters, validate_read_only
from ontoatlas.cypher.validation import list_name_notes
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.notes import NoteCode
from ontoatlas.model.results import Corpus
from ontoatlas.navigation.search.aliases import NAME_FIELDS, AliasIndex
from ontoatlas.pipeline.stages import STAGE_BY_NAME
from ontoatlas.store.catalog import format_note
from ontoatlas.store.database import Database, QueryResult, Statement
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.manifest import Manifest
from ontoatlas.store.models import create_corpus, create_ontology_reader

if TYPE_CHECKING:
    from ontoatlas.navigation.search.ranking import TermIndex
    from ontoatlas.store.neo4j_server import Neo4jDatabase

_MAX_SUGGESTED_TERMS = 5
_MAX_LISTED_MATCHES = 20
_NO_PART_OF_NOTE = (
    "`part of` was not followed: an earlier release built this atlas; run `ontoatlas build`."
)


class Reader:
    """An atlas directory, and the database that queries run on: `neo4j` or the embedded one."""

    def __init__(
        self,
        directory: AtlasDirectory,
        neo4j: Neo4jDatabase | None,
        describe_state: Callable[[Reader], list[str]] = lambda _: [],
    ) -> None:
        """`describe_state` returns the notes that every result gets, such as on a stale graph."""
        self._describe_state = describe_state
        self.directory = directory
        self.neo4j = neo4j
        self.database: Database = neo4j or EmbeddedEngine(directory)
        self._cached_snapshot: tuple[object, Snapshot] | None = None

    @property
    def generation(self) -> tuple[int, int] | None:
        """A value that changes with each committed build; None if there is no directory."""
        return self.directory.get_generation()

    def call_with_retry[**P, Result](
        self,
        function: Callable[Concatenate[Reader, P], Result],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Result:
        """Return `function(self, ...)`, calling it again if a build was committed during the call.

        The result therefore never mixes two builds. Readers take no lock, so they work on a
        read-only directory and never block a build. `Rows` get a note on each resolved alias.
        """
        while True:
            generation = self.generation
            try:
                with collect_alias_notes() as alias_notes:
                    result = function(self, *args, **kwargs)
            except AtlasError:
                if self.generation == generation:
                    raise
            else:
                if self.generation == generation:
                    if isinstance(result, Rows):
                        result.notes[:0] = dict.fromkeys(alias_notes)
                        state_notes = self._describe_state(self)
                        result.notes += [note for note in state_notes if note not in result.notes]
                    return result

    def run_query(self, cypher_or_name: str, /, **parameters: Any) -> Rows[Any]:
        """Return the rows of a read-only Cypher statement, or of a named query with its notes."""
        name = cypher_or_name.strip()
        if name not in list_query_names() and not re.fullmatch(r"[\w-]*", name):
            return self._run_cypher(cypher_or_name, parameters)
        query = find_named_query(name)
        arguments = self.bind_arguments(query, parameters)
        if not limit_notes_enabled.get():
            return self.run_statement(query.text, arguments)
        rows = self._fetch_limited_rows(query, arguments)
        if arguments.get("part_of") and not self.get_snapshot().has_part_of_edges():
            rows.notes.append(_NO_PART_OF_NOTE)
        required_types = {each.type for each in query.parameters if each.default is None}
        # An id of one of the stage's own nodes already proves that the stage was run.
        if (stage := get_query_stage(name)) and required_types <= {"Term", "Ontology"}:
            filters = (each.name for each in query.parameters if each.type == "Ontology")
            self.add_stage_notes(rows, stage, next((arguments[key] for key in filters), None))
        return rows

    def run_statement(self, cypher: str, parameters: Mapping[str, Any]) -> Rows[Any]:
        """Return the rows of the library's own `cypher`, scoped to the atlas's nodes and edges."""
        return self._run_statements([(cypher, parameters)])[0]

    def run_lookups(self, lookups: Iterable[tuple[str, str]]) -> list[Rows[Any]]:
        """Run each (query name, IRI) of `lookups`. The IRI is the first parameter, unvalidated."""
        statements = []
        for name, iri in lookups:
            query = load_named_query(name)
            arguments = query.bind_arguments({query.parameters[0].name: iri})
            statements.append((query.text, arguments))
        return self._run_statements(statements) if statements else []

    def run_lookup(self, name: str, iri: str) -> Rows[Any]:
        return self.run_lookups([(name, iri)])[0]

    def bind_arguments(self, query: NamedQuery, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Return `parameters` with the defaults of `query`, and with names resolved to node ids."""
        arguments = query.bind_arguments(parameters)
        for parameter in query.parameters:
            value = arguments[parameter.name]
            if parameter.type[0].isupper() and value != parameter.default:
                arguments[parameter.name] = self.resolve_node_id(parameter.type, value)
        return arguments

    def count_rows(self, query: NamedQuery, arguments: Mapping[str, Any]) -> int:
        """Return the number of rows of `query`, ignoring the `limit` in `arguments`."""
        filters = {name: value for name, value in arguments.items() if name != "limit"}
        return int(self.run_statement(query.count_text, filters)[0]["count"])

    def has_stage(self, stage: str) -> bool:
        """Return whether the last build ran `stage` on the whole corpus."""
        return any(stage in row["stages"] for row in self.run_query("stages"))

    def add_stage_notes[Row: Mapping[str, Any]](
        self, rows: Rows[Row], stage: str, ontology: str | None = None
    ) -> Rows[Row]:
        """Add to `rows` the build's notes on `stage`, and a note if it has not been run."""
        build_notes = self.run_query("notes", stage=stage, ontology=ontology)
        hidden_ids = set()
        if rows and not ontology and stage == "patterns":
            # A schema or a mapping file is not expected to have patterns.
            hidden_ids = {
                row["id"]
                for row in self.run_query("ontologies")
                if not (row["classes"] and row["logical_axioms"])
            }
        ontology_notes = [
            format_note(note)
            for note in build_notes
            if note["ontology"]
            and (note["ontology"] not in hidden_ids or note["code"] == NoteCode.THRESHOLD_RAISED)
        ]
        notes = [format_note(note) for note in build_notes if not note["ontology"]]
        if rows and not ontology:
            ontology_notes = summarize_ontology_notes(ontology_notes, stage)
        notes += ontology_notes
        if not self.has_stage(stage):
            entries = [
                row for row in self.run_query("ontologies") if not ontology or row["id"] == ontology
            ]
            missing_ids = [row["id"] for row in entries if stage not in row["stages"]]
            # A build of other stages drops corpus-wide results, whatever each ontology has.
            if not rows and STAGE_BY_NAME[stage].has_corpus_steps:
                notes.append(format_missing_stage_note(stage, [], len(entries)))
            elif missing_ids:
                notes.append(format_missing_stage_note(stage, missing_ids, len(entries)))
        known_notes = set(rows.notes)
        rows.notes += [note for note in notes if note not in known_notes]
        return rows

    def add_schema_notes(self, rows: Rows[Any], cypher: str) -> Rows[Any]:
        """Add to `rows` a note on each name or pattern of `cypher` that the schema lacks.

        Neo4j may hold other data, so there the notes only explain a result with an empty column.
        """
        if not self.neo4j:
            rows.notes += compile_query(cypher).notes
        elif any(not any(row[column] for row in rows) for column in rows.columns):
            rows.notes += list_name_notes(cypher)
        return rows

    def resolve_term(self, term: str) -> str:
        """Return the IRI of the one term that `find_terms` finds for `term`."""
        name = term.strip()
        matches = self.find_terms(name)
        if not matches:
            raise self.create_unknown_term_error(name)
        if len(matches) > 1:
            key = "curie" if len({row["curie"] for row in matches}) == len(matches) else "id"
            listed = matches[:_MAX_LISTED_MATCHES]
            lines = "".join(f"\n  {row[key]}  ({row['label']}, {row['kind']})" for row in listed)
            if len(listed) < len(matches):
                lines += f"\n  and {len(matches) - len(listed):,} more, which `search` lists"
            raise AtlasError(f"{name!r} names {len(matches)} terms; give one of these:{lines}")
        record_alias_note(matches[0])
        return str(matches[0]["id"])

    def resolve_node_id(self, label: str, name: str) -> str:
        """Return the id of the `label` node that `name` denotes, or raise `NotFoundError`."""
        if label == "Term":
            return self.resolve_term(name)
        if self._has_node(label, name):
            return name
        if label == "Component":
            return self._resolve_component_label(name)
        if label == "Ontology":
            known_ids = [row["id"] for row in self.run_query("ontologies")]
            raise create_unknown_ontology_error(name, known_ids)
        raise NotFoundError(f"the atlas has no {label} with the id {name!r}")

    def find_terms(self, name: str) -> list[dict[str, Any]]:
        """Return the terms that `name` denotes, by the first kind of name that matches.

        The order is: IRI, CURIE or label; merged id; synonym or translation; cross-reference.
        A row that was found by an alias also has `alias` and `field`.
        """
        unbracketed = name.removeprefix("<").removesuffix(">")
        # Checking for a colon avoids opening the database for a label.
        iris = [iri for iri in dict.fromkeys([name, unbracketed]) if ":" in iri]
        matches = list(self.fetch_terms(iris).values())[:1] or self.find_terms_by_name(name)
        # Only letter case distinguishes the class bibo:Issue from the property bibo:issue.
        matches = _prefer_live_terms([row for row in matches if row["curie"] == name] or matches)
        if len(matches) == 1 and matches[0]["obsolete"] and not has_stated_label(matches[0]):
            # A merged id is also a term, about which the file states only its replacement.
            return self._find_terms_by_alias(matches[0]["curie"], ["alt_id"]) or matches
        return (
            matches
            or self._find_terms_by_alias(name, ["alt_id"])
            or self._find_terms_by_alias(name, NAME_FIELDS)
            or self._find_terms_by_alias(unbracketed, ["xref"])
        )

    def find_terms_by_name(self, name: str) -> list[dict[str, Any]]:
        """Return the terms whose CURIE or label is `name`, ignoring case."""
        snapshot = self.get_snapshot()
        if snapshot.has_local_table("search_terms") or snapshot.has_derived(load_term_index):
            return self.get_term_index().find_by_name(name)
        # One scan is faster than building the index.
        return self.run_query("terms-named", name=name)

    def fetch_terms(self, iris: Iterable[str]) -> dict[str, dict[str, Any]]:
        """Return, by IRI, the row of the query `term` for each of `iris` that is a term."""
        results = self.run_lookups(("term", iri) for iri in iris)
        return {row["id"]: row for rows in results for row in rows}

    def create_unknown_term_error(self, name: str) -> NotFoundError:
        """Return the error for an unknown term `name`, with the closest search results."""
        lines = [
            f"no term has the IRI, CURIE or label {name!r}, nor that synonym or cross-reference"
        ]
        for row in self.get_term_index().search_terms(name, _MAX_SUGGESTED_TERMS):
            synonym = f"also called {row['matched']!r}" if row["field"] in NAME_FIELDS else None
            details = filter(None, [row["label"], synonym, row["obsolete"] and "obsolete"])
            lines.append(f"  {row['curie']}  ({', '.join(details) or row['kind']})")
        if len(lines) > 1:
            lines[0] += "; the nearest are:"
        return NotFoundError("\n".join(lines))

    def read_manifest(self) -> Manifest:
        if self.neo4j and not self.generation:
            raise AtlasError(
                f"this is read from the atlas directory, not from Neo4j, and there is none at "
                f"{self.directory.path}; name the one that was built with --atlas"
            )
        return self.directory.read_manifest()

    def read_corpus(self) -> Corpus:
        """Return the ontologies and result tables of the last build, from the directory."""
        manifest, artifacts = self.read_manifest(), self.directory.artifacts
        read_ontology = create_ontology_reader(artifacts, manifest.entries)
        return create_corpus(artifacts, manifest.entries, read_ontology, manifest.result_artifacts)

    def get_snapshot(self) -> Snapshot:
        """Return the build that the database holds, with the values cached for it."""
        if self.neo4j:
            with self.neo4j.open_session() as session:
                state = self.neo4j.read_state(session)
            names = list(state["parts"]) if state.get("finished") else []
        else:
            names = self.directory.read_manifest().result_artifacts
        key, cached = (names, self.generation), self._cached_snapshot
        if cached is None or cached[0] != key:
            snapshot = Snapshot(names, self.directory.artifacts, self.database)
            cached = self._cached_snapshot = key, snapshot
        return cached[1]

    def get_cached[Value](self, compute: Callable[[Reader], Value]) -> Value:
        """Return `compute(self)`, computed once per build."""
        return self.get_snapshot().get_cached(compute, lambda: compute(self))

    def get_term_index(self) -> TermIndex:
        return self.get_snapshot().get_derived(load_term_index)

    def get_alias_index(self) -> AliasIndex:
        return self.get_snapshot().get_derived(load_alias_index)

    def _find_terms_by_alias(self, name: str, fields: Sequence[str]) -> list[dict[str, Any]]:
        matches = self.get_alias_index().find_matches(name, fields)
        matches = [match for match in matches if match.alias == name] or matches
        match_by_iri = {match.iri: match for match in reversed(matches)}
        terms = self.fetch_terms(sorted(match_by_iri))
        return _prefer_live_terms(
            [
                term | {"alias": match_by_iri[iri].alias, "field": match_by_iri[iri].field}
                for iri, term in terms.items()
            ]
        )

    def _run_cypher(self, cypher: str, parameters: Mapping[str, Any]) -> Rows[Any]:
        if self.neo4j:
            rows = _to_rows(self.neo4j.run_query(validate_read_only(cypher), parameters))
        else:
            reject_escaped_delimiters(cypher)
            rows = _to_rows(self.database.run_query(cypher, parameters))
        return self.add_schema_notes(rows, cypher)

    def _fetch_limited_rows(self, query: NamedQuery, arguments: Mapping[str, Any]) -> Rows[Any]:
        """Return the rows of `query`, with a note if the `limit` in `arguments` omits any."""
        text, limit = query.text, arguments.get("limit", ALL_ROWS)
        if limit >= ALL_ROWS:
            return self.run_statement(text, arguments)
        # One extra row detects truncation, so a complete result needs no count query.
        rows = self.run_statement(text, {**arguments, "limit": limit + 1})
        if len(rows) > limit:
            del rows[limit:]
            rows.notes.append(format_limit_note(limit, self.count_rows(query, arguments)))
        return rows

    def _run_statements(self, statements: Sequence[Statement]) -> list[Rows[Any]]:
        scoped = [
            (self.database.restrict_to_atlas(cypher), values) for cypher, values in statements
        ]
        return list(map(_to_rows, self.database.run_cached_queries(scoped)))

    def _has_node(self, label: str, node_id: str) -> bool:
        cypher = f"MATCH (n:{label} {{id: $id}}) RETURN n.id"
        return bool(self.run_statement(cypher, {"id": node_id}))

    def _resolve_component_label(self, label: str) -> str:
        id_by_label = {row["label"].casefold(): row["id"] for row in self.run_query("components")}
        key = label.strip().casefold()
        if key not in id_by_label:
            raise NotFoundError(
                f"there is no component {label!r}{format_suggestion(key, list(id_by_label))}; "
                "`ontoatlas components --like TEXT` searches by meaning"
            )
        return str(id_by_label[key])


def find_named_query(name: str) -> NamedQuery:
    """Return the query `name`, or raise `NotFoundError` with a spelling suggestion."""
    if name not in list_query_names():
        raise NotFoundError(
            f"there is no query named {name!r}{format_suggestion(name, list_query_names())}; "
            "`ontoatlas query` lists them"
        )
    return load_named_query(name)


def has_stated_label(term: Mapping[str, Any]) -> bool:
    """Return whether `term` has a label other than the local name of its IRI."""
    return bool(term["label"]) and not term["id"].endswith(term["label"])


def _prefer_live_terms(terms: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [term for term in terms if not term["obsolete"]] or terms


def _to_rows(result: QueryResult) -> Rows[Any]:
    validate_unique_columns(result.columns)
    return Rows(
        (dict(zip(result.columns, row, strict=True)) for row in result.rows), result.columns
    )
