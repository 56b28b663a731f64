"""The `Atlas` methods that map texts to terms."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from ontoatlas.api.methods.base import AtlasState, PathLike
from ontoatlas.api.queries import table_mapping, text_mapping
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types.text_mapping import TextMatchRow


class TextMappingMethods(AtlasState):
    def map_texts(
        self,
        texts: str | Iterable[str | None],
        top: int = 1,
        *,
        ontology: str | None = None,
        min_confidence: float = text_mapping.DEFAULT_MIN_CONFIDENCE,
        embeddings: str | None = None,
    ) -> Rows[TextMatchRow]:
        """Return the `top` best terms for each of `texts`, best first; `row` counts texts from 1.

        A text whose best confidence is below `min_confidence` has one row, with no `object_id`.
        `ontology` restricts the terms to its own. `embeddings` adds a sentence model: "default",
        a Hugging Face name or a directory.
        """
        return self._reader.call_with_retry(
            text_mapping.map_texts,
            text_mapping.to_text_list(texts),
            top,
            ontology,
            min_confidence,
            embeddings,
        )

    def map_table(
        self,
        path: PathLike,
        column: str,
        top: int = 1,
        *,
        out: PathLike | None = None,
        ontology: str | None = None,
        min_confidence: float = text_mapping.DEFAULT_MIN_CONFIDENCE,
        embeddings: str | None = None,
    ) -> Rows[TextMatchRow]:
        """Return `map_texts` of `column` in the CSV or TSV file `path`.

        If `out` ends in .sssom.tsv, write SSSOM to it; if in .csv or .tsv, the table with columns
        added. `top`, `min_confidence` and `embeddings` are as for `map_texts`.
        """
        map_texts = partial(
            self.map_texts,
            top=top,
            ontology=ontology,
            min_confidence=min_confidence,
            embeddings=embeddings,
        )
        out_path = None if out is None else Path(out).expanduser()
        return table_mapping.map_table(
            self._reader, Path(path).expanduser(), column, out_path, map_texts
        )
