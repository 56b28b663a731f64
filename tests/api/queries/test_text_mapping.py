"""Texts and spreadsheet columns are mapped to terms, in the library and on the command line."""

import csv
import json

import pytest
from typer.testing import CliRunner

from ontoatlas import Atlas, AtlasError
from ontoatlas.cli import app
from tests.atlases import write_ontology

LABELS = [
    *("Headache", "Migraine", "Migraine with aura", "Migraine without aura", "Fever", "Diarrhea"),
    *("Seizure", "Cleft palate", "Hypertension", "Absent speech", "Left arm pain", "Cold"),
    *("Right arm pain", "Type 1 diabetes", "Type 2 diabetes", "Renal cyst", "Hyperkalemia"),
]
STANZAS = """
[Term]
id: X:100
name: Myocardial infarction
alt_id: X:900
synonym: "heart attack" EXACT []
synonym: "heart trouble" BROAD []

[Term]
id: X:101
name: obsolete Cardiac infarct
is_obsolete: true
replaced_by: X:100
"""


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("mapped")
    stanzas = "".join(f"\n[Term]\nid: X:{n}\nname: {label}\n" for n, label in enumerate(LABELS))
    (directory / "x.obo").write_text(f"format-version: 1.2\nontology: x\n{stanzas}{STANZAS}")
    write_ontology(directory / "weather.ttl", ':Cold a owl:Class ; rdfs:label "cold" .')
    with Atlas(directory / "atlas") as atlas:
        atlas.build(directory / "x.obo", directory / "weather.ttl", only="load", jobs=1)
        yield atlas


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("CLEFT PALATE", "Cleft palate"),
        ("cleftpalate", "Cleft palate"),
        ("head ache", "Headache"),
        ("diarrhoea", "Diarrhea"),
        ("siezures", "Seizure"),
        ("cysts of the kidney", "Renal cyst"),
        ("diabetes, type II", "Type 2 diabetes"),
        ("pain in the right arm", "Right arm pain"),
        ("migraine, no aura", "Migraine without aura"),
        ("no speech", "Absent speech"),
        ("cardiac infarct", "Myocardial infarction"),
        *((identifier, "Myocardial infarction") for identifier in ("x:100", "X:101", "X:900")),
        *((text, None) for text in ("no fever", "hypotension", "hypokalemia", "invoice", " ", "?")),
    ],
)
def test_the_best_term_of_a_text(atlas, text, label):
    assert [row["object_label"] for row in atlas.map_texts([text])] == [label]


def test_a_negated_term_is_not_proposed_at_any_rank(atlas):
    rows = atlas.map_texts("headaches (not migraine)", 10)
    assert [row["object_label"] for row in rows] == ["Headache"]


def test_only_an_unambiguous_label_or_exact_synonym_is_an_exact_match(atlas):
    rows = atlas.map_texts(["heart attack", "heart trouble", "siezure", "cold"])
    predicates = [row["predicate_id"].partition("#")[2] for row in rows]
    assert predicates == ["exactMatch", "narrowMatch", "closeMatch", "closeMatch"]
    (row,) = atlas.map_texts("cold", 5, ontology="weather")
    assert (row["object_source"], row["confidence"]) == ("weather", 1)


def test_every_text_keeps_its_rows_in_order_and_the_unmatched_are_counted(atlas):
    rows = atlas.map_texts(["migraine", None, "invoice", "migraine", float("nan")], 3)
    assert [row["row"] for row in rows] == [1, 1, 1, 2, 3, 4, 4, 4, 5]
    assert rows[0]["confidence"] > rows[1]["confidence"] >= rows[2]["confidence"]
    assert rows.notes[0].startswith("Texts with a match: 2 of 5. Without one: 3")


@pytest.mark.parametrize(
    "content",
    [
        b'id,Symptom\n1,"fever, high"\n2,\n3,seizure\n',
        b'\xef\xbb\xbfSurvey;\r\n;\r\nid; symptom \r\n1;fever, high\r\n2\r\n3;"seizure"\r\n\r\n',
        "id\tsymptom\n1\tfever, high\n2\t\n3\tseizure".encode("utf-16"),
        b'id\tsymptom\n"1\tfever, high\n2\t\n3\tseizure\n',
        b"symptom\nfever, high\n\nseizure\n",
    ],
)
def test_spreadsheet_dialects_give_the_same_texts(atlas, tmp_path, content):
    (tmp_path / "in.csv").write_bytes(content)
    rows = atlas.map_table(tmp_path / "in.csv", "symptom")
    assert [row["subject_label"] for row in rows] == ["fever, high", "", "seizure"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id,name\n1,symptom\n", "no column 'symptom'; the columns are 'id', 'name'"),
        (b"symptom,symptom\na,b\n", "2 columns named"),
        (b"id,symptom\n1,fever, high\n", "line 2: the row has 3 cells"),
        (b'id,symptom\n1,"fever\n2,cough\n', "line 2: a double quote may be unclosed"),
        (b"id,symptom\n1,fi\xe8vre\n", "line 2: the text is not UTF-8"),
        (b"", "the file is empty"),
    ],
)
def test_an_ambiguous_table_is_rejected(atlas, tmp_path, content, message):
    (tmp_path / "in.csv").write_bytes(content)
    with pytest.raises(AtlasError, match=message):
        atlas.map_table(tmp_path / "in.csv", "symptom")


def test_the_output_table_keeps_rows_and_numbers_and_escapes_formulas(atlas, tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("n,n,symptom\n-1.5,007,fever\n,,=1+1\n")
    atlas.map_table(source, "symptom", out=out)
    assert [cells[:5] for cells in csv.reader(out.read_text().splitlines())] == [
        ["n", "n", "symptom", "term_id", "term_label"],
        ["-1.5", "007", "fever", "X:4", "Fever"],
        ["", "", "'=1+1", "", ""],
    ]
    with pytest.raises(AtlasError, match="is the input"):
        atlas.map_table(source, "symptom", out=source)


def test_the_command_prints_json_and_writes_sssom(atlas, tmp_path):
    source, out = tmp_path / "in.tsv", tmp_path / "out.sssom.tsv"
    source.write_text("text\nfever\ninvoice\n")
    options = ["--column", "text", "--format", "json", "--out", out, "--atlas", atlas.directory]
    result = CliRunner().invoke(app, ["map", str(source), *map(str, options)])
    assert [row["object_curie"] for row in json.loads(result.stdout)] == ["X:4", None]
    lines = [line for line in out.read_text().splitlines() if not line.startswith("#")]
    rows = csv.DictReader(lines, delimiter="\t")
    assert [row["object_id"] for row in rows] == ["X:4", "sssom:NoTermFound"]
