"""Test clients, a crawler, a server process, and ontologies with markup in their names."""

import json
import os
import re
import socket
import subprocess
import sys
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import lxml.html
import uvicorn
from fastapi.testclient import TestClient

from ontoatlas import Atlas
from ontoatlas.web.access import AccessPolicy
from ontoatlas.web.app import create_app
from tests.atlases import ROOT, write_ontology

# HTML, both quote characters, Jinja syntax and a spreadsheet formula.
MARKUP = """=1+1 </title></textarea><i class='x' onclick="alert(1)">{{7*7}}</i>"""
SCRIPT_IRI = "javascript:alert(1)"


def create_client(atlas, *arguments, base_url="http://127.0.0.1"):
    return TestClient(create_app(atlas, *arguments), base_url=base_url)


def crawl_pages(client, max_per_kind=2):
    """Yield the URL and the document of up to `max_per_kind` reachable pages of each kind."""
    queue, visited, visit_counts = deque(["/", "/search?q=tart"]), set(), Counter()
    while queue:
        url = queue.popleft()
        response = client.get(url)
        assert response.status_code == 200, (url, response.text)
        if response.headers["content-type"].startswith("text/html"):
            document = lxml.html.fromstring(response.text)
            yield url, document
            for href in document.xpath("//main//a/@href | //header//a/@href"):
                link = "/" + href.partition("#")[0]
                kind = link.partition("?")[0], *re.findall(r"(?:kind|show)=\w+", link)
                if (
                    link not in visited
                    and visit_counts[kind] < max_per_kind
                    and not href.startswith("http")
                ):
                    visited.add(link)
                    visit_counts[kind] += 1 if len(kind) == 1 else max_per_kind
                    queue.append(link)


def write_markup_ontologies(directory):
    """Write two similar ontologies, with one finding each, in which every name has markup."""

    def format_literal(label):
        return json.dumps(f"{MARKUP}\r\nSet-Cookie: {label}")

    def format_term(name, kind, label):
        return (
            f"{name} a owl:{kind} ; rdfs:label {format_literal(label)} ; "
            f"skos:definition {format_literal('is')} ; "
            f"skos:altLabel {format_literal(label + ' too')} .\n"
        )

    body = format_term(":Tart", "Class", "tart") + format_term(f"<{SCRIPT_IRI}>", "Class", "fruit")
    for name in ("filling", "topping"):
        body += format_term(f":{name}", "ObjectProperty", name)
        body += f":{name} rdfs:domain :Tart ; rdfs:range <{SCRIPT_IRI}> .\n"
    fruits = ["apple", "pear", "plum", "fig", "lemon", "lime", "peach", "date", "quince", "cherry"]
    for fruit in fruits:
        body += format_term(f":{fruit}", "Class", fruit)
        body += format_term(f":{fruit}Tart", "Class", f"{fruit} tart")
        body += f""":{fruit} rdfs:subClassOf <{SCRIPT_IRI}> .
            :{fruit}Tart owl:equivalentClass [ owl:intersectionOf ( :Tart [ a owl:Restriction ;
            owl:onProperty :{"topping" if fruit == "fig" else "filling"} ;
            owl:someValuesFrom :{fruit} ] ) ] .\n"""
    names = ["one", "two" if os.name == "nt" else "<i class='x' onclick=\"a\">"]
    return [
        write_ontology(directory / f"{name}.ttl", body, f"o{index}")
        for index, name in enumerate(names)
    ]


@contextmanager
def run_server_thread(directory, neo4j_uri=None):
    """Like `run_server`, in a thread, which saves the imports of a new process."""
    access, errors = AccessPolicy.from_host("127.0.0.1"), []
    with (
        Atlas(directory, neo4j_uri) as atlas,
        socket.create_server(("127.0.0.1", 0)) as listener,
        ThreadPoolExecutor(1) as pool,
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(atlas, access)

        @app.exception_handler(Exception)
        def record_error(request, error):
            errors.append(error)
            raise error

        server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=3)
        )
        future = pool.submit(server.run, [listener])
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token={access.token}"
        finally:
            server.should_exit = True
        future.result()
    assert errors == []


@contextmanager
def run_server(directory, *options, **environment):
    """Run `ontoatlas serve` on a free loopback port, and yield the URL that it prints."""
    command = [sys.executable, "-m", "ontoatlas", "serve", "--port", "0", "--atlas", directory]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "ONTOATLAS_TOKEN": ""} | environment
    with subprocess.Popen(
        [*command, *options], env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            first_line = server.stderr.readline()
            assert "http://" in first_line, first_line
            yield re.search(r"http\S+", first_line)[0]
        finally:
            server.terminate()
        log = server.stderr.read()
        assert "Traceback" not in log, log
