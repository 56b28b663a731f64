import pytest

from ontoatlas import AtlasError
from ontoatlas.export.destination import Destination, to_file_name


def read_visible_files(directory):
    return {path.name: path.read_text() for path in directory.glob("[!.]*")}


def test_a_second_export_replaces_only_its_own_files(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    Destination(tmp_path).write_directory({"a.yaml": "1", "b.yaml": "1"}, "dosdp")
    Destination(tmp_path).write_directory({"r.tsv": "1"}, "robot")
    Destination(tmp_path).write_directory({"a.yaml": "2"}, "dosdp")
    assert read_visible_files(tmp_path) == {"mine.txt": "mine", "a.yaml": "2", "r.tsv": "1"}


def test_an_edited_file_stops_the_export_before_anything_is_written(tmp_path):
    Destination(tmp_path).write_directory({"b.yaml": "1"}, "dosdp")
    (tmp_path / "b.yaml").write_text("edited")
    with pytest.raises(AtlasError, match="was edited"):
        Destination(tmp_path).write_directory({"a.yaml": "2", "b.yaml": "2"}, "dosdp")
    assert read_visible_files(tmp_path) == {"b.yaml": "edited"}


def test_a_label_cannot_name_a_file_outside_the_directory():
    assert to_file_name("../../etc/x y") == "etc_x_y"


def test_a_stream_that_fails_changes_nothing(tmp_path):
    def generate_files():
        yield "a.html", "2"
        raise AtlasError("interrupted")

    Destination(tmp_path / "old").write_directory(iter([("a.html", "1")]), "site")
    before = {path: path.read_bytes() for path in tmp_path.glob("*/*")}
    for name in ("old", "new"):
        with pytest.raises(AtlasError, match="interrupted"):
            Destination(tmp_path / name).write_directory(generate_files(), "site")
    assert {path: path.read_bytes() for path in tmp_path.glob("*/*")} == before
    assert not (tmp_path / "new").exists()
