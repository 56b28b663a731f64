"""Sentence embeddings of the target names. They take minutes, so they are cached on disk."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b

import numpy as np

from ontoatlas.export.destination import Destination
from ontoatlas.loaders.fetching import get_cache_directory
from ontoatlas.mining.alignment.embeddings import load_encoder
from ontoatlas.mining.text_mapping.matcher import NameEmbeddings
from ontoatlas.mining.text_mapping.names import Name


def load_name_embeddings(names: Sequence[Name], model: str) -> NameEmbeddings:
    """Return the vectors of `names` under `model`. A corrupt or read-only cache is bypassed."""
    encode_texts = load_encoder(model).encode_texts
    texts = [name.text.lower() for name in names] or [""]
    # The vector of a fixed text identifies the model, even if its files change in place.
    fingerprint = np.round(encode_texts(["fingerprint"]), 3).tobytes()
    digest = blake2b(fingerprint + "\0".join(texts).encode(), digest_size=16).hexdigest()
    path = get_cache_directory() / "embeddings" / f"{digest}.npy"
    try:
        vectors = np.load(path)
    except OSError, ValueError, EOFError:
        vectors = encode_texts(texts).astype(np.float16)
        with suppress(OSError), Destination(path).open_file() as file:
            np.save(file, vectors)
    return NameEmbeddings(encode_texts, vectors.astype(np.float32))
