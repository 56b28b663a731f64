"""Writes small test ontologies, dumps graphs, and runs the command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

from ontoatlas.store.schema import EDGES, NODES

ROOT = Path(__file__).parent.parent

PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def write_ontology(path, body, name=None):
    """Write the Turtle `body`, with ":" as http://example.org/`name`# (default: the stem)."""
    base = f"http://example.org/{name or path.stem}"
    path.parent.mkdir(parents=True, exist_ok=True)
    header = f"{PREFIXES}@prefix : <{base}#> .\n<{base}> a owl:Ontology .\n"
    path.write_text(header + body, encoding="utf-8")
    return path


def write_parts_list(path, part_count=4, extra=""):
    """Write a part-whole ontology with `part_count` parts, in which every stage finds results."""
    body = ':partOf a owl:ObjectProperty ; rdfs:label "part of" .\n'
    body += ':Whole a owl:Class ; rdfs:label "whole" .\n'
    for number in range(part_count):
        body += f""":Part{number} a owl:Class ; rdfs:label "part {number}" ; rdfs:subClassOf
            [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Whole ] .\n"""
    return write_ontology(path, body + extra)


def dump_graph(atlas):
    """Return every node and edge of `atlas` with its properties, in a canonical order."""
    # Neo4j plans each statement anew after an index change, so empty tables are not queried.
    label_rows = atlas.query("MATCH (n) RETURN DISTINCT labels(n) AS labels")
    labels = {label for row in label_rows for label in row["labels"]}
    types = {row["type"] for row in atlas.query("MATCH ()-[e]->() RETURN DISTINCT type(e) AS type")}
    graph = {declaration.table: [] for declaration in (*NODES, *EDGES)}
    for node in NODES:
        if node.label in labels:
            graph[node.table] = atlas.query(f"MATCH (n:{node.label}) RETURN n")
    for edge in EDGES:
        if edge.type in types and {edge.source, edge.target} <= labels:
            graph[edge.table] = atlas.query(
                f"MATCH (a:{edge.source})-[e:{edge.type}]->(b:{edge.target}) "
                "RETURN a.id AS source, e, b.id AS target"
            )
    return {
        table: sorted(json.dumps(row, sort_keys=True) for row in rows)
        for table, rows in graph.items()
    }


def run_cli(*arguments, cwd=None, **environment):
    """Run the command line in a subprocess."""
    return subprocess.run(
        [sys.executable, "-m", "ontoatlas", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
