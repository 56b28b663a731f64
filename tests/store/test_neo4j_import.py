"""`export neo4j-import` with the real neo4j-admin, on a server of its own."""

import json

import pytest

from ontoatlas import Atlas, AtlasError
from tests.atlases import dump_graph, write_parts_list
from tests.neo4j_server import start_from_jars

TEXTS = [
    'a "quoted", text\\',
    "two\nlines\r\n",
    " padded ",
    "",
    "semi;colon|bar",
    "心脏 🫀",
]


def test_a_build_continues_from_the_imported_graph(tmp_path, examples, monkeypatch):
    source = tmp_path / "texts.ttl"
    source.write_text(
        "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        + "".join(
            f"<http://example.org/texts#T{index}> a owl:Class ; skos:definition {literal} ;"
            f' skos:altLabel {literal}, "other" .\n'
            for index, literal in enumerate(json.dumps(text, ensure_ascii=False) for text in TEXTS)
        )
    )
    output_directory = tmp_path / "import files"
    with Atlas(tmp_path / "atlas") as embedded:
        embedded.build(examples, source, jobs=1)
        assert "import.sh" in embedded.export("neo4j-import", output_directory).notes[0]
        with pytest.raises(AtlasError, match="whole atlas"):
            embedded.export("neo4j-import", output_directory, "bakery")
        expected = dump_graph(embedded)

    monkeypatch.setenv("NEO4J_USERNAME", "neo4j")
    monkeypatch.setenv("NEO4J_PASSWORD", "import-test")
    with (
        start_from_jars("import-test", "--import", output_directory) as uri,
        Atlas(tmp_path / "atlas", uri) as atlas,
    ):
        assert dump_graph(atlas)["Axiom"] == expected["Axiom"]
        assert "lacks indexes" in atlas.ontologies().notes[0]
        activities = []
        atlas.build(jobs=1, progress=lambda activity, *_: activities.append(activity))
        assert "Writing to Neo4j" not in activities
        assert atlas.ontologies().notes == []
        assert dump_graph(atlas) == expected

        atlas.build(write_parts_list(tmp_path / "car.ttl"), only="load", jobs=1)
        with Atlas(tmp_path / "atlas") as embedded:
            assert dump_graph(atlas) == dump_graph(embedded)
