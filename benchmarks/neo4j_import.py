"""Times the import of GO into Neo4j. Each side has its own server, with the same settings."""

import gzip
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import DATA, ROOT, Timing, make_call_command, make_cli_command

GO = DATA / "large" / "go.owl.gz"
NEOSEMANTICS = os.environ.get("ONTOATLAS_NEOSEMANTICS")
_WARMUP_IMPORTS = 2
_UNIQUE_URI = "CREATE CONSTRAINT n10s_unique_uri FOR (r:Resource) REQUIRE r.uri IS UNIQUE"


@contextmanager
def start_neo4j(*options: object, password: str | None = None) -> Iterator[str]:
    """Start a server, put its credentials in the environment, and yield its URI."""
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=password or secrets.token_hex(12))
    command = [sys.executable, ROOT / "scripts" / "local-neo4j", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip().partition("NEO4J_URI=")[2]
        finally:
            server.terminate()


def import_with_ontoatlas(server) -> None:
    with tempfile.TemporaryDirectory() as atlas:
        options = ["--only", "load", "--atlas", atlas, "--neo4j", server.uri]
        subprocess.run(make_cli_command("build", GO, *options), check=True)


def import_with_rdflib(server) -> None:
    import rdflib
    from rdflib_neo4j import HANDLE_VOCAB_URI_STRATEGY, Neo4jStore, Neo4jStoreConfig

    with server.create_driver() as driver:
        driver.execute_query(_UNIQUE_URI)
    credentials = {"user": server.username, "pwd": server.password}
    config = Neo4jStoreConfig(
        auth_data={"uri": server.uri, "database": "neo4j", **credentials},
        handle_vocab_uri_strategy=HANDLE_VOCAB_URI_STRATEGY.IGNORE,
        batching=True,
    )
    graph = rdflib.Graph(store=Neo4jStore(config=config))
    with gzip.open(GO) as file:
        graph.parse(file, format="xml")
    graph.close(commit_pending_transaction=True)


def import_with_neosemantics(server) -> None:
    """Import GO with every value of a property, as the atlas has; the default keeps one."""
    with server.create_driver() as driver, driver.session() as session:
        session.run(_UNIQUE_URI).consume()
        session.run("CALL n10s.graphconfig.init({handleMultival: 'ARRAY'})").consume()
        outcome = session.run("CALL n10s.rdf.import.fetch($url, 'RDF/XML')", url=GO.as_uri())
        if (row := outcome.single())["terminationStatus"] != "OK":
            raise RuntimeError(row["extraInfo"])


def time_import(importer: str, warmup_imports: str) -> float:
    """Return the seconds that `importer` takes after `warmup_imports` discarded imports."""
    from tests.neo4j_server import Neo4jServer

    plugin = ["--plugin", Path(NEOSEMANTICS)] if importer == "import_with_neosemantics" else []
    with start_neo4j(*plugin) as uri:
        server = Neo4jServer(uri, os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"])
        for _ in range(int(warmup_imports)):
            globals()[importer](server)
            server.clear_database()
        started = time.perf_counter()
        globals()[importer](server)
        return time.perf_counter() - started


def time_bulk_import() -> float:
    """Return the seconds from `export` to an indexed graph, with the server's start."""
    started = time.perf_counter()
    subprocess.run(make_cli_command("export", "neo4j-import", "--out", "import"), check=True)
    with start_neo4j("--import", "import") as uri:
        subprocess.run(make_cli_command("build", "--neo4j", uri), check=True)
        return time.perf_counter() - started


def time_bolt_import() -> float:
    """Return the seconds to write the same atlas to a server that has just started."""
    with start_neo4j() as uri:
        started = time.perf_counter()
        subprocess.run(make_cli_command("build", "--neo4j", uri), check=True)
        return time.perf_counter() - started


def _make_cases(name: str, peer: str, peer_name: str, **bounds: float) -> Iterator[Timing]:
    """Yield a warm and a cold case: a JVM that has just started is several times slower."""
    for suffix, warmup_imports in [("", _WARMUP_IMPORTS), ("-cold", 0)]:
        yield Timing(
            name + suffix,
            make_call_command(time_import, "import_with_ontoatlas", warmup_imports),
            peer=make_call_command(time_import, peer, warmup_imports),
            peer_name=peer_name,
            long=True,
            **bounds,
        )


CASES = list(_make_cases("rdflib", "import_with_rdflib", "rdflib-neo4j", must=10))
CASES.append(
    Timing(
        "bulk",
        make_call_command(time_bulk_import),
        peer=make_call_command(time_bolt_import),
        peer_name="build --neo4j",
        prepare=make_cli_command("build", GO),
        must=2,
        aim=3,
        long=True,
    )
)
if NEOSEMANTICS:
    CASES += _make_cases("neosemantics", "import_with_neosemantics", "neosemantics", aim=2)
