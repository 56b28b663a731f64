"""Sentence embeddings of the terms' labels, by an ONNX model. An optional extra."""

import sys
from functools import lru_cache
from hashlib import file_digest
from itertools import compress
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.lexicon.tokenizer import split_words
from ontoatlas.mining.alignment.name_extraction import are_in_english
from ontoatlas.mining.alignment.pairs import Pairs
from ontoatlas.mining.alignment.pool import TermPool
from ontoatlas.mining.alignment.profile import OntologyProfile
from ontoatlas.model.errors import AtlasError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The commit of the default model that is downloaded, so that an upload changes no result.
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISION_BY_MODEL = {
    DEFAULT_MODEL: DEFAULT_REVISION,
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_MODEL_FILES = ("onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 64
_TEXT_BATCH_SIZE = 128
_COSINE_BATCH_SIZE = 10_000_000
_PAIR_BATCH_SIZE = 20_000


class Encoder:
    """Encodes texts as mean-pooled unit vectors. `model` is a directory, a Hugging Face
    NAME[@REVISION], or "default".
    """

    def __init__(self, model: str) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            tokenizer, model_path = _locate_model_files(
                DEFAULT_MODEL if model == "default" else model
            )
        except ImportError as error:
            raise AtlasError(_describe_missing_module(error.name)) from None
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                model_path, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a base class for its errors.
            raise AtlasError(f"cannot load the model {model!r}: {error}") from None
        self.digest = _hash_file(tokenizer) + _hash_file(model_path)

    def encode_texts(self, texts: list[str]) -> Floats:
        # Sorting by length minimises padding, which costs as much as tokens do.
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        starts = range(0, len(distinct), _TEXT_BATCH_SIZE)
        vectors = np.concatenate(
            [self._encode_batch(distinct[start : start + _TEXT_BATCH_SIZE]) for start in starts]
        )
        row_by_text = {text: row for row, text in enumerate(distinct)}
        return vectors[[row_by_text[text] for text in texts]]

    def _encode_batch(self, texts: list[str]) -> Floats:
        # A tokenizer's own padding and truncation vary with the model.
        tokens = [
            list(compress(text.ids, text.attention_mask))[:_MAX_TOKENS]
            for text in map(self._tokenizer.encode, texts)
        ]
        lengths = np.array([len(token_ids) for token_ids in tokens])
        mask = (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)
        ids = np.zeros_like(mask)
        ids[mask > 0] = np.concatenate(tokens)
        tensors = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {
            model_input.name: tensors.get(model_input.name)
            for model_input in self._session.get_inputs()
        }
        states = self._session.run(None, inputs)[0]
        vectors = (states * mask[:, :, None]).sum(axis=1) if states.ndim == 3 else states
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit.astype(np.float32)


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _describe_missing_module(module_name: str | None) -> str:
    command = 'in a clone of ontoatlas, run pip install ".[embeddings]"'
    if sys.version_info >= (3, 15):  # The extra's environment marker in pyproject.toml.
        return (
            f"embeddings need {module_name}, which the extra skips on Python 3.15 and later "
            f"because onnxruntime has no build for it; with Python 3.14, {command}"
        )
    return f"embeddings need {module_name}; {command}"


def _locate_model_files(model: str) -> tuple[Path, Path]:
    directory = Path(model).expanduser()
    if not directory.is_dir():
        directory = _download_model(model)
    model_paths = [directory / name for name in _MODEL_FILES if (directory / name).is_file()]
    missing = [] if (directory / "tokenizer.json").is_file() else ["tokenizer.json"]
    missing += [] if model_paths else [" or ".join(_MODEL_FILES)]
    if missing:
        raise AtlasError(
            f"the model {model!r} needs {' and '.join(missing)}, which {directory} lacks; "
            "give `--embeddings` the name or directory of a model that was exported to ONNX"
        )
    return directory / "tokenizer.json", model_paths[0]


def _download_model(name: str) -> Path:
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    pinned_revision = revision or _REVISION_BY_MODEL.get(repository)
    patterns = ["tokenizer.json", *_MODEL_FILES]
    try:
        return Path(
            snapshot_download(repository, revision=pinned_revision, allow_patterns=patterns)
        )
    except Exception as error:  # Its errors come from three libraries.
        cause = str(error).strip().partition("\n")[0]
        raise AtlasError(
            f"{name!r} is not a directory, and downloading it failed: {cause}"
        ) from None


load_encoder = lru_cache(2)(Encoder)
_vectors_by_profile: WeakKeyDictionary[OntologyProfile, dict[str, Floats]] = WeakKeyDictionary()


def compute_model_digest(model: str) -> str:
    """Return a hash of the files of `model`, or "" for "default", whose revisions are pinned."""
    return "" if model == "default" else load_encoder(model).digest


def resolve_model_name(model: str, pool: TermPool) -> str:
    """Return `model`, or for "default" the multilingual model unless both sides are in English."""
    is_english = are_in_english(*(profile.languages for profile in pool.profiles))
    return MULTILINGUAL_MODEL if model == "default" and not is_english else model


def encode_labels(profile: OntologyProfile, model: str) -> Floats:
    """Return a vector of the label of each term of `profile`; zeros if it has none. Cached."""
    cached = _vectors_by_profile.setdefault(profile, {})
    if model not in cached:
        label_by_term = {name.term: name.text for name in reversed(profile.names)}
        texts = [" ".join(split_words(label)) for label in label_by_term.values()]
        vectors = load_encoder(model).encode_texts(texts)
        cached[model] = np.zeros((len(profile.terms), vectors.shape[1]), np.float32)
        cached[model][list(label_by_term)] = vectors
    return cached[model]


class LabelVectors:
    def __init__(self, pool: TermPool, model: str) -> None:
        self._pool, model = pool, resolve_model_name(model, pool)
        sides = [encode_labels(profile, model) for profile in pool.profiles]
        self._vectors = np.concatenate(sides)
        # The cosine of unrelated texts depends on the model; this baseline is rescaled to 0.
        means = np.array([side[side.any(axis=1)].mean(axis=0) for side in sides])
        self._baseline_by_task = np.minimum(np.vecdot(means[::2], means[1::2], dtype=float), 0.9)

    def find_nearest_terms(self, top: int) -> tuple[Ints, Ints]:
        """Return pairs of each term and its `top` nearest terms in the other ontology."""
        pool, named = self._pool, np.flatnonzero(self._pool.is_described)
        pair_batches = [np.zeros((2, 0), np.int64)]
        group = ((pool.task_of_term * 3 + pool.category) * 2 + pool.side_of_term)[named]
        for group_id in np.unique(group):
            queries, target_terms = named[group == group_id], named[group == group_id ^ 1]
            count, targets = min(top, len(target_terms)), self._vectors[target_terms].T
            batches = len(queries) * len(target_terms) // _COSINE_BATCH_SIZE + 1
            for batch in np.array_split(queries, batches) if count else ():
                best = np.argpartition(self._vectors[batch] @ targets, -count)[:, -count:]
                pair_batches.append(np.stack([np.repeat(batch, count), target_terms[best].ravel()]))
        left, right = np.concatenate(pair_batches, axis=1)
        return left, right

    def compute_similarity(self, pairs: Pairs) -> Floats:
        batches = np.array_split(np.arange(len(pairs)), len(pairs) // _PAIR_BATCH_SIZE + 1)
        vectors = self._vectors
        cosines = np.concatenate(
            [(vectors[pairs.left[batch]] * vectors[pairs.right[batch]]).sum(1) for batch in batches]
        ).astype(np.float64)
        baseline = self._baseline_by_task[self._pool.task_of_term[pairs.left]]
        rescaled = (cosines - baseline) / (1 - baseline)
        similarity: Floats = np.round(np.clip(rescaled, 0, 1), 4)
        return similarity
