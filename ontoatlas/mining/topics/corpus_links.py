"""Extracts the input of topic mining from a corpus."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.topics.concepts import MAPPINGS, Pair, extract_mappings
from ontoatlas.mining.topics.generic import find_bookkeeping_predicates
from ontoatlas.mining.topics.links import ENDS, LINKS, extract_links
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import PARENTS, TERMS, deduplicate_rows, select_best_term_rows
from ontoatlas.model.vocabulary import THING

# `name` is that of the child. Each class is also below owl:Thing, so that a root has its name too.
SUBCLASSES = pa.schema([*PARENTS, ("name", pa.string())])


@dataclass(frozen=True, eq=False)
class CorpusLinks:
    links: pa.Table
    """The links, without those of bookkeeping predicates."""
    terms: pa.Table
    """The types and predicates of the links."""
    mappings: pa.Table
    subclasses: pa.Table
    bookkeeping_predicates: list[str]

    def get_mapping_pairs(self, broad: bool) -> list[Pair]:
        rows = self.mappings.filter(pc.field("broad") == broad)
        return list(iter_tuples(rows, "source", "target"))


def read_corpus_links(ontologies: Iterable[Ontology]) -> CorpusLinks:
    """Return the links of `ontologies`, holding one ontology in memory at a time."""
    all_links, terms, mappings, subclasses = (
        [schema.empty_table()] for schema in (LINKS, TERMS, MAPPINGS, SUBCLASSES)
    )
    for ontology in ontologies:
        links = extract_links(ontology)
        used = [chunk for column in (*ENDS, "predicate") for chunk in links[column].chunks]
        all_links.append(links)
        mappings.append(extract_mappings(ontology))
        subclasses.append(_extract_subclasses(ontology))
        known = ontology.known_terms
        terms.append(known.filter(pc.is_in(known["iri"], pa.chunked_array(used, pa.string()))))
    links = pa.concat_tables(all_links).combine_chunks()
    bookkeeping = sorted(find_bookkeeping_predicates(links))
    return CorpusLinks(
        links.filter(~pc.field("predicate").isin(pa.array(bookkeeping, pa.string()))),
        select_best_term_rows(pa.concat_tables(terms)),
        pa.concat_tables(mappings),
        deduplicate_rows(pa.concat_tables(subclasses)),
        bookkeeping,
    )


def _extract_subclasses(ontology: Ontology) -> pa.Table:
    classes = ontology.known_terms.filter((pc.field("kind") == "class") & ~pc.field("obsolete"))
    below_thing = pa.table([classes["iri"], pa.repeat(THING, len(classes))], schema=PARENTS)
    parents = pa.concat_tables([below_thing, ontology.known_parents])
    index = pc.index_in(parents["child"], classes["iri"].combine_chunks())
    names = pc.coalesce(classes["label"], classes["curie"]).take(index)
    return pa.table([parents["child"], parents["parent"], names], schema=SUBCLASSES).drop_null()
