"""A real Neo4j for the tests: in a container if Docker is available, else from scripts/local-neo4j.

The tests empty the database, so they only ever use a server that they started themselves.
"""

import os
import secrets
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.services import skip_or_fail

IMAGE = "neo4j:2026.10.2-community"
SCRIPT = Path(__file__).parent.parent / "scripts" / "local-neo4j"


class Neo4jServer(NamedTuple):
    uri: str
    username: str
    password: str

    def create_driver(self):
        from neo4j import GraphDatabase

        return GraphDatabase.driver(self.uri, auth=(self.username, self.password))

    def clear_database(self):
        with self.create_driver() as driver, driver.session() as session:
            session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
            # Constraints go first, as they own indexes. The lookup indexes are Neo4j's own.
            for name in session.run("SHOW CONSTRAINTS YIELD name").value():
                session.run("DROP CONSTRAINT $name", name=name).consume()
            for name in session.run("SHOW INDEXES WHERE type <> 'LOOKUP'").value("name"):
                session.run("DROP INDEX $name", name=name).consume()

    def set_credentials(self, monkeypatch):
        monkeypatch.setenv("NEO4J_USERNAME", self.username)
        monkeypatch.setenv("NEO4J_PASSWORD", self.password)


@pytest.fixture(scope="session")
def neo4j_server():
    password = secrets.token_hex(12)
    start = _start_container if _is_docker_available() else start_from_jars
    with start(password) as uri:
        yield Neo4jServer(uri, "neo4j", password)


@pytest.fixture
def neo4j_uri(neo4j_server, monkeypatch):
    """The Bolt URI of an empty database, whose user and password are in the environment."""
    neo4j_server.clear_database()
    neo4j_server.set_credentials(monkeypatch)
    return neo4j_server.uri


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in the same hook
def pytest_collection_modifyitems(items):
    for item in items:
        if "neo4j_server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("neo4j"))


def _is_docker_available():
    import docker

    try:
        with closing(docker.from_env(timeout=10)) as client:
            return client.ping()
    except docker.errors.DockerException, OSError:
        return False


@contextmanager
def _start_container(password):
    from testcontainers.community.neo4j import Neo4jContainer

    container = Neo4jContainer(IMAGE, username="neo4j", password=password)
    with container.with_env("NEO4J_dbms_usage__report_enabled", "false"):
        yield container.get_connection_url()


@contextmanager
def start_from_jars(password, *options):
    if os.name != "posix" or not (shutil.which("java") and shutil.which("mvn")):
        skip_or_fail("needs Neo4j: start Docker, or on Linux or macOS install Java 25 and Maven")
    with subprocess.Popen(
        [sys.executable, SCRIPT, *options],
        env=os.environ | {"NEO4J_PASSWORD": password},
        stdout=subprocess.PIPE,
        text=True,
    ) as script:
        try:
            _, _, uri = script.stdout.readline().strip().partition("NEO4J_URI=")
            if not uri:
                skip_or_fail("needs Neo4j, which did not start: run scripts/local-neo4j to see why")
            yield uri
        finally:
            script.terminate()
