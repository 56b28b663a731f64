"""The indexes that place a new term. Each is built on first use, once for each build."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.api.reading.reader import Reader
from ontoatlas.arrays.arrow import iter_tuples, to_mask
from ontoatlas.lexicon.idf import compute_idf
from ontoatlas.lexicon.tokenizer import extract_content_words
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import PARENTS

if TYPE_CHECKING:
    from ontoatlas.mining.parents.ranker import ParentRanker
    from ontoatlas.mining.templates.label_parser import LabelParser
    from ontoatlas.mining.templates.name_index import NameIndex
    from ontoatlas.mining.templates.placement import TermClassifier
    from ontoatlas.mining.templates.template import Template
    from ontoatlas.mining.templates.wording import Instance

MAX_LABEL_WORDS = 60
_MAX_CACHED_ONTOLOGIES = 4
_COMPARED_LABEL_COUNT = 5


class TermContext:
    """What a new term of the ontology `ontology_id` can refer to: the atlas, and its imports."""

    def __init__(self, reader: Reader, ontology_id: str) -> None:
        self._reader, self.ontology_id = reader, ontology_id
        self._snapshot = reader.get_snapshot()
        self.has_model = self._snapshot.is_local
        """False if there is only a Neo4j database, and no atlas directory of the same build."""

    @cached_property
    def ontology(self) -> Ontology:
        return self._reader.read_corpus().ontology(self.ontology_id)

    @cached_property
    def ranker(self) -> ParentRanker:
        from ontoatlas.mining.parents.ranker import ParentRanker

        ranker = ParentRanker(self.ontology)
        ranker.fit_weights()
        return ranker

    @cached_property
    def classifier(self) -> TermClassifier:
        from ontoatlas.mining.templates.placement import TermClassifier

        return TermClassifier(self.ontology)

    @cached_property
    def templates(self) -> list[Template]:
        """The templates, mined again because the graph has their axioms only as text."""
        from ontoatlas.mining.templates.discovery import find_templates

        return find_templates(self.ontology)

    @cached_property
    def names(self) -> NameIndex:
        from ontoatlas.mining.templates.name_index import TERM_COLUMNS, NameIndex

        terms = self._snapshot.read_table("Term", ["id", *TERM_COLUMNS[1:]]).sort_by("id")
        terms = terms.rename_columns({"id": "iri"})
        links = [self._snapshot.read_table("Term-SUBCLASS_OF-Term").rename_columns(PARENTS.names)]
        if self.has_model:
            sources = [self.ontology, *filter(None, [self.ontology.imported])]
            tables = [source.known_terms.select(TERM_COLUMNS) for source in sources]
            terms = pa.concat_tables([terms, *tables], promote_options="permissive")
            links += [table for source in sources for table in (source.known_parents, source.types)]
        return NameIndex(terms, Hierarchy(*links))

    @cached_property
    def instances_of(self) -> dict[str, list[Instance]]:
        """The terms that follow each template of the atlas, by its id."""
        from ontoatlas.mining.templates.wording import Instance

        columns = ["source", "target", "fillers"]
        instances = defaultdict(list)
        for term, template, fillers in iter_tuples(
            self._snapshot.read_table("Term-FOLLOWS-Template", columns).sort_by("source")
        ):
            instances[template].append(Instance(term, fillers or []))
        return dict(instances)

    @cached_property
    def parser(self) -> LabelParser:
        from ontoatlas.mining.templates.label_parser import LabelParser

        return LabelParser(self.names, self.instances_of)


class _OntologySelector:
    def __init__(self, reader: Reader) -> None:
        self._snapshot = reader.get_snapshot()
        self.ids: list[str] = [row["id"] for row in reader.run_query("ontologies")]

    def select_ontology(self, text: str) -> str:
        """Return the id of the ontology whose own labels share most with `text`."""
        if len(self.ids) == 1:
            return self.ids[0]
        owners, labels = self._own_labels
        scores = np.zeros(len(labels))
        for word in dict.fromkeys(extract_content_words(text)):
            has_word = to_mask(pc.match_substring(labels, word))
            scores += has_word * compute_idf(int(has_word.sum()), len(labels))
        totals = np.zeros(len(self.ids))
        for index in np.unique(owners[scores > 0]):
            totals[index] = np.sort(scores[owners == index])[-_COMPARED_LABEL_COUNT:].sum()
        sizes = np.bincount(owners, minlength=len(self.ids))
        return self.ids[int(np.lexsort((-sizes, -totals))[0])]

    def find_owner(self, iri: str) -> str | None:
        """Return the id of the ontology that defines `iri`, unless none or several do."""
        defined = self._snapshot.read_table("Ontology-DEFINES-Term")
        owners = defined.filter(pc.field("target") == iri)["source"].to_pylist()
        return owners[0] if len(owners) == 1 else None

    @cached_property
    def _own_labels(self) -> tuple[np.ndarray, pa.Array]:
        """The index in `ids` of the owner of each label, and the labels in lower case."""
        terms = self._snapshot.read_table("Term", ["id", "label"])
        defined = self._snapshot.read_table("Ontology-DEFINES-Term")
        labels = terms["label"].take(pc.index_in(defined["target"], terms["id"].combine_chunks()))
        owners = pc.index_in(defined["source"], pa.array(self.ids))
        return owners.to_numpy(), pc.utf8_lower(labels.fill_null("")).combine_chunks()


def get_term_context(reader: Reader, ontology_id: str) -> TermContext:
    return reader.get_cached(_create_context_cache)(ontology_id)


def select_term_context(
    reader: Reader, text: str, ontology: str | None, parent: str | None = None
) -> tuple[TermContext, list[str]]:
    """Return the context of `ontology`, with notes.

    By default that is the ontology that defines the IRI `parent`, or else the best one for `text`.
    """
    selector = reader.get_cached(_OntologySelector)
    if parent and not ontology:
        ontology = selector.find_owner(parent)
    if ontology:
        ontology_id = (
            ontology if ontology in selector.ids else reader.resolve_node_id("Ontology", ontology)
        )
        return get_term_context(reader, ontology_id), []
    if not selector.ids:
        raise AtlasError("the atlas has no ontology; add one with `ontoatlas build FILE`")
    ontology_id = selector.select_ontology(text)
    note = (
        f"Of {len(selector.ids):,} ontologies, {ontology_id} has the most similar labels, so "
        "parents and imports are taken from it; --ontology selects another."
    )
    return get_term_context(reader, ontology_id), [note] * (len(selector.ids) > 1)


def normalize_new_label(label: str | None) -> str:
    """Return `label` with single spaces, or raise `AtlasError` if it has too many words."""
    from ontoatlas.mining.parents.text_vectors import split_name

    label = " ".join((label or "").split())
    if (word_count := len(split_name(label))) > MAX_LABEL_WORDS:
        raise AtlasError(f"label must have at most {MAX_LABEL_WORDS} words, got {word_count:,}")
    return label


def _create_context_cache(reader: Reader) -> Callable[[str], TermContext]:
    return lru_cache(_MAX_CACHED_ONTOLOGIES)(lambda ontology_id: TermContext(reader, ontology_id))
