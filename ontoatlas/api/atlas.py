"""`Atlas`, the library's entry point."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ontoatlas.api import build, export, row_types
from ontoatlas.api.export import ExportedFiles
from ontoatlas.api.guard.limits import Sandbox
from ontoatlas.api.methods.alignment import AlignmentMethods
from ontoatlas.api.methods.base import PathLike
from ontoatlas.api.methods.components import ComponentMethods
from ontoatlas.api.methods.decisions import DecisionMethods
from ontoatlas.api.methods.findings import FindingMethods
from ontoatlas.api.methods.paths import PathMethods
from ontoatlas.api.methods.querying import QueryMethods
from ontoatlas.api.methods.regularities import RegularityMethods
from ontoatlas.api.methods.templates import TemplateMethods
from ontoatlas.api.methods.terms import TermMethods
from ontoatlas.api.methods.text_mapping import TextMappingMethods
from ontoatlas.api.methods.topics import TopicMethods
from ontoatlas.api.queries import (
    decisions,
    loading,
)
from ontoatlas.api.queries.schema import describe_schema
from ontoatlas.api.queries.waivers import get_waivers_version
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.reading.staleness import describe_stale_graph
from ontoatlas.export import Destination
from ontoatlas.loaders import Input
from ontoatlas.loaders.options import create_load_options
from ontoatlas.model.results import Corpus
from ontoatlas.pipeline.report import BuildReport, Progress, ignore_progress
from ontoatlas.store.directory import AtlasDirectory

if TYPE_CHECKING:
    import networkx
    import rdflib

# Aliases are evaluated lazily, so `inspect.signature` works without importing these libraries.
type NetworkxGraph = networkx.MultiDiGraph
type RdflibGraph = rdflib.Graph

DEFAULT_PORT = 8765


class Atlas(
    QueryMethods,
    TermMethods,
    TemplateMethods,
    RegularityMethods,
    FindingMethods,
    ComponentMethods,
    PathMethods,
    TopicMethods,
    AlignmentMethods,
    DecisionMethods,
    TextMappingMethods,
):
    """Ontologies, the results of their analysis, and the database that stores both.

    >>> with Atlas("atlas") as atlas:
    ...     atlas.build("examples")
    ...     atlas.patterns(limit=5)
    """

    def __init__(
        self,
        path: PathLike = "atlas",
        neo4j: str | None = None,
        *,
        auth: tuple[str, str] | None = None,
    ) -> None:
        """Open the atlas in the directory `path`.

        Queries run on the embedded database, or on the server at the URI `neo4j`. `auth` is
        Neo4j's user and password; by default `NEO4J_USERNAME` and `NEO4J_PASSWORD`.
        """
        self.directory = Path(path).expanduser()
        server = None
        if neo4j:
            from ontoatlas.store.neo4j_server import Neo4jDatabase

            server = Neo4jDatabase(neo4j, auth)
        self._reader = Reader(
            AtlasDirectory(self.directory.absolute()), server, describe_stale_graph
        )
        self._cypher_sandbox = Sandbox()
        # Separate, so that its loaded triples survive when a Cypher query is terminated.
        self._sparql_sandbox = Sandbox()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the location, so that another process opens its own connection."""
        uri, auth = self._reader.neo4j.address if self._reader.neo4j else (None, None)
        return partial(type(self), auth=auth), (self._reader.directory.path, uri)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the database and stop worker processes. A `with` block does this on exit."""
        self._cypher_sandbox.close()
        self._sparql_sandbox.close()
        self._reader.database.close()

    @property
    def generation(self) -> tuple[int, int] | None:
        """A cache key that changes with each build; None if there is no atlas directory."""
        return self._reader.generation

    @property
    def version(self) -> Hashable:
        """A cache key that changes with each build (in either database), decision or waiver."""
        reader = self._reader
        return (
            reader.get_snapshot(),
            decisions.get_decisions_version(reader),
            get_waivers_version(reader),
        )

    def from_one_build[Result](self, questions: Callable[[], Result]) -> Result:
        """Return the result of `questions`, calling it again if a build was committed meanwhile.

        Every method that reads does this for itself; use this to combine several of them.
        """
        return self._reader.call_with_retry(lambda _: questions())

    # Building

    def build(
        self,
        *inputs: Input | list[Input] | tuple[Input, ...],
        only: str | Iterable[str] | None = None,
        merge: str | None = None,
        language: str = "en",
        base_iris: str | Iterable[str] = (),
        keep_individuals: bool = False,
        fetch_imports: bool = False,
        refresh: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        take_over: bool = False,
        progress: Progress = ignore_progress,
        **options: Any,
    ) -> BuildReport:
        """Add `inputs` (files, directories, URLs) and run the stages that `only` names, or all.

        An input such as `obo:hp` is downloaded from the OBO Foundry. `merge` is the id of one
        ontology to make of all `inputs`. `keep_individuals` keeps those of a data dump, which is
        otherwise summarised.

        `options` are the fields of `ontoatlas.mining.options.Options`, such as `min_support`.
        `scheduler` is the address of a Dask scheduler to run each ontology's work on. `take_over`
        replaces another atlas's graph in Neo4j. If some files cannot be read, the others are
        still loaded, and then `BuildError` is raised.

        With no inputs, it repairs the atlas and its database, with the stored stages and options.
        That needs no source file.
        """
        settings = build.BuildSettings(progress, jobs, scheduler, take_over)
        load_options = create_load_options(
            language,
            base_iris=base_iris,
            keep_individuals=keep_individuals,
            fetch_imports=fetch_imports,
            refresh=refresh,
        )
        return build.build_atlas(
            self._reader,
            inputs,
            merge_id=merge,
            only=only,
            load_options=load_options,
            option_values=options,
            settings=settings,
        )

    def remove(
        self, ontology: str, *, jobs: int | None = None, progress: Progress = ignore_progress
    ) -> BuildReport:
        """Remove `ontology`, and update the results that span ontologies."""
        return build.remove_ontology(self._reader, ontology, build.BuildSettings(progress, jobs))

    def ontologies(self) -> Rows[row_types.OntologyRow]:
        """Return the loaded ontologies, with their sizes."""
        return self._reader.call_with_retry(loading.list_ontologies)

    def account(
        self, ontology: str | None = None, *, flaws: bool = False
    ) -> Rows[row_types.LoadReportRow]:
        """Return the load report: what was read, repaired, not understood or unresolved.

        `flaws` omits what was read without error.
        """
        return self._reader.call_with_retry(loading.list_diagnostics, ontology, flaws)

    def schema(self) -> Rows[row_types.SchemaRow]:
        """Return each node label and edge type of the graph, with its properties and count."""
        return self._reader.call_with_retry(describe_schema)

    def corpus(self) -> Corpus:
        """Return the stored ontologies and result tables, with the current decisions."""
        return self._reader.call_with_retry(decisions.read_current_corpus)

    # Other tools

    def to_networkx(self, source: str | Rows[Any] = "atlas", /, **parameters: Any) -> NetworkxGraph:
        """Return a named graph, or the result of a query, as a `networkx.MultiDiGraph`.

        `source` is one of:

        - A graph's name: `atlas` (every node and edge), `terms` (the terms and their asserted
          edges), `hierarchy` (subclass, subproperty and instance edges) or `mappings` (mapping
          and candidate edges). The only one of `parameters` is `ontology`.
        - Cypher or a named query, which is run with `parameters`.
        - `Rows` that any method returned.

        A result must have nodes, edges or paths, as `RETURN a, edge, b` has; or a pair of
        endpoint columns, such as `source` and `target`, and then each row is an edge.

        A term's node is its IRI, and any other node is `LABEL:id`. Attributes are the
        properties, with `_label` on a node and `_type` on an edge. The graph attribute `notes`
        says what was omitted.
        """
        from ontoatlas.api.graphs import build_networkx_graph

        return self._reader.call_with_retry(build_networkx_graph, source, parameters)

    def to_rdflib(self, source: str | Rows[Any] = "atlas", /, **parameters: Any) -> RdflibGraph:
        """Return a named graph, or the result of a query, as an `rdflib.Graph`.

        `source` and `parameters` are those of `to_networkx`. The vocabulary is that of
        `export rdf`, in which an edge's properties are on an `rdf:Statement`. Each note is an
        `rdfs:comment` of `<urn:ontoatlas:result>`.
        """
        from ontoatlas.api.graphs import build_rdflib_graph

        return self._reader.call_with_retry(build_rdflib_graph, source, parameters)

    def export(
        self,
        kind: str,
        out: PathLike,
        ontology: str | None = None,
        *,
        seeds: str | Iterable[str] = (),
        community: str | None = None,
    ) -> ExportedFiles:
        """Write `kind`, one of `ontoatlas.export.KINDS`, to the file or directory `out`.

        Returns the list of paths written, whose `notes` count what was omitted. If there is
        nothing to export, or the stage that `kind` needs was not run, it writes nothing and
        raises `AtlasError`. `seeds` are the terms whose `module` is written. With the id of a
        `community`, `fragments` writes only that one, to the file `out`.
        """
        seed_list = [seeds] if isinstance(seeds, str) else list(seeds)
        write_site = partial(self._write_site, ontology)
        return self._reader.call_with_retry(
            export.export_atlas, kind, out, ontology, seed_list, write_site, community
        )

    def serve(
        self,
        port: int = DEFAULT_PORT,
        host: str = "127.0.0.1",
        *,
        token: str | None = None,
        allow_hosts: Iterable[str] = (),
        data: Iterable[PathLike] = (),
        endpoint: str | None = None,
        ready: Callable[[str], None] = print,
    ) -> None:
        """Serve the explorer on `host` and `port` until interrupted; `ready` receives its URL.

        The URL has a token: `token`, or `ONTOATLAS_TOKEN`, or else a random one. Every request
        needs it, except that with a random token on loopback, reading a world-readable atlas
        does not. `allow_hosts` are additional host names to accept. Questions run on the RDF
        files in `data`, or on a SPARQL `endpoint`. Port 0 selects a free port.
        """
        from ontoatlas.web.startup import serve_atlas

        serve_atlas(
            self,
            None if self._reader.neo4j else self._reader.directory,
            host=host,
            port=port,
            token=token,
            allow_hosts=allow_hosts,
            data=data,
            endpoint=endpoint,
            on_ready=ready,
        )

    def _write_site(self, ontology: str | None, destination: Destination) -> None:
        from ontoatlas.web.site import write_site

        write_site(self, destination, ontology)
