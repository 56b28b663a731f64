"""The ROBOT commands in docs/fix.md apply the repairs and change nothing else."""

import shlex

import pytest

from ontoatlas import check
from tests.atlases import ROOT, run_cli
from tests.manual import extract_blocks
from tests.template_tools import run_tool

RECIPES = [
    block.text
    for block in extract_blocks((ROOT / "docs" / "fix.md").read_text(encoding="utf-8"))
    if "\nrobot " in block.text
]
IMPORT_IRI = "http://example.org/imported.owl"


@pytest.fixture
def edit_file(tmp_path, monkeypatch):
    """An ontology with an import, as ROBOT saves it in functional syntax."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "imported.ofn").write_text(
        f"Ontology(<{IMPORT_IRI}> SubClassOf(<{IMPORT_IRI}#Child> <{IMPORT_IRI}#Parent>))"
    )
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        f'<uri name="{IMPORT_IRI}" uri="imported.ofn"/></catalog>'
    )
    lines = (ROOT / "tests" / "clinic.ofn").read_text(encoding="utf-8").splitlines()
    header_index = next(index for index, line in enumerate(lines) if line.startswith("Ontology("))
    lines.insert(header_index + 1, f"Import(<{IMPORT_IRI}>)")
    (tmp_path / "source.ofn").write_text("\n".join(lines), encoding="utf-8")
    run_tool("robot", "convert", "--input", "source.ofn", "--output", "saved.ofn")
    return (tmp_path / "saved.ofn").rename(tmp_path / "edit.owl")


def read_statements(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


@pytest.mark.parametrize(
    ("recipe", "added_count", "removed_count"),
    list(zip(RECIPES, (3, 5), (0, 2), strict=True)),
    ids=["template", "merge"],
)
def test_a_recipe_changes_only_the_repaired_axioms(edit_file, recipe, added_count, removed_count):
    check_command, robot_command = map(shlex.split, recipe.replace("\\\n", "").splitlines())
    assert run_cli(*check_command[1:]).returncode == 1
    run_tool(*robot_command)

    output_file = edit_file.with_name(robot_command[-1])
    before, after = read_statements(edit_file), read_statements(output_file)
    assert f"Import(<{IMPORT_IRI}>)" in after
    assert (len(after - before), len(before - after)) == (added_count, removed_count)
    ids_before, ids_after = (
        {row["id"] for row in check(path)} for path in (edit_file, output_file)
    )
    assert len(ids_before - ids_after) == added_count
