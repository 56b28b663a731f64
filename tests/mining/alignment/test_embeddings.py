import os
import sys
from types import SimpleNamespace

import pytest

from ontoatlas import AtlasError, align
from ontoatlas.mining.alignment import embeddings
from tests.atlases import write_ontology


@pytest.fixture
def files(tmp_path):
    names = {"a": "Laptop Volcano Violin", "b": "NotebookComputer Glacier Trumpet"}
    return [
        write_ontology(
            tmp_path / f"{file}.ttl", "".join(f":{n} a owl:Class . " for n in words.split())
        )
        for file, words in names.items()
    ]


@pytest.mark.skipif("ONTOATLAS_EMBEDDINGS" not in os.environ, reason="it may download a model")
def test_embeddings_find_a_candidate_that_shares_no_word(files):
    pytest.importorskip("onnxruntime")
    rows = align(*files, top=1, embeddings=os.environ["ONTOATLAS_EMBEDDINGS"])
    best = max(rows, key=lambda row: row["confidence"])
    assert (best["subject_label"], best["object_label"]) == ("Laptop", "NotebookComputer")
    assert any("embeddings" in phrase for phrase in best["evidence"])


def test_a_directory_without_model_files_is_rejected(files, tmp_path):
    pytest.importorskip("onnxruntime")
    with pytest.raises(AtlasError, match=r"needs tokenizer\.json"):
        align(*files, embeddings=str(tmp_path))


@pytest.mark.parametrize(
    ("version", "message"),
    [((3, 14), "need onnxruntime; in a clone"), ((3, 15), "no build for it; with Python 3.14")],
)
def test_a_missing_runtime_is_explained(files, monkeypatch, version, message):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(embeddings, "sys", SimpleNamespace(version_info=version))
    with pytest.raises(AtlasError, match=message):
        align(*files, embeddings="owner/model")


@pytest.mark.parametrize(
    ("languages", "expected"),
    [(("en", "en-gb"), "default"), (("en", "de"), embeddings.MULTILINGUAL_MODEL)],
)
def test_the_default_model_depends_on_the_languages(tmp_path, monkeypatch, languages, expected):
    def reject_model(model):
        raise AtlasError(model)

    monkeypatch.setattr(embeddings, "load_encoder", reject_model)
    files = [
        write_ontology(tmp_path / f"{name}.ttl", f':C1 a owl:Class; rdfs:label "Hand"@{language} .')
        for name, language in zip("ab", languages, strict=True)
    ]
    with pytest.raises(AtlasError, match=f"^{expected}$"):
        align(*files, embeddings="default")


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("default", (embeddings.DEFAULT_MODEL, embeddings.DEFAULT_REVISION)),
        ("owner/model@v2", ("owner/model", "v2")),
        ("owner/model", ("owner/model", None)),
    ],
)
def test_a_download_requests_the_pinned_revision(monkeypatch, tmp_path, model, expected):
    pytest.importorskip("onnxruntime")
    downloads = []

    def record_download(repository, revision, **_):
        downloads.append((repository, revision))
        return tmp_path

    monkeypatch.setattr("huggingface_hub.snapshot_download", record_download)
    with pytest.raises(AtlasError, match=r"needs tokenizer\.json"):
        embeddings.Encoder(model)
    assert downloads == [expected]
