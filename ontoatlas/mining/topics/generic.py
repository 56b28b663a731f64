"""Finds the predicates and types that would link everything to everything."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.sparse import build_incidence_matrix, count_row_entries, factorize_names
from ontoatlas.mining.topics.links import ENDS
from ontoatlas.model.vocabulary import OBO, OWL, RDFS, SKOS, THING, is_built_in

# Vocabularies that describe a dataset or its records, and not what the records are about.
_BOOKKEEPING = (
    "http://rdfs.org/ns/void#",
    "http://ldf.fi/void-ext#",
    "http://www.w3.org/ns/sparql-service-description#",
    "http://www.w3.org/ns/shacl#",
    "http://purl.org/pav/",
    "http://bio2rdf.org/bio2rdf_vocabulary:",
    "http://www.geneontology.org/formats/oboInOwl#",
)
# Properties that annotate any record with a name, a note, a date of editing or a web page.
_ANNOTATION = re.compile(
    rf"""{re.escape(SKOS)}((pref|alt|hidden)Label|\w*[nN]ote|definition|example)
    | {re.escape(OBO)}IAO_(000011[1-9]|000023[1-4]|0000412|000060[0-4]|0100001)
    | http://purl\.org/dc/terms/(modified|license)
    | http://xmlns\.com/foaf/0\.1/(page|(isP|p)rimaryTopicOf)""",
    re.VERBOSE,
)
# Some datasets, such as Rhea, publish their records as classes and give them no other type.
_CLASSES = {RDFS + "Class", OWL + "Class"}
_TYPES_OF_RECORDS = {THING, OWL + "NamedIndividual", RDFS + "Resource", *_CLASSES}
CATCH_ALL_NAME = r"[#/:](Resource|Thing)$|^http://www\.w3\.org/.*#Class$"
_UNIVERSAL_FRACTION = 0.9
_CATCH_ALL_FRACTION = 0.7
# Below these counts, the fractions are reached by coincidence.
_MIN_TYPES = 8
_MIN_PREDICATES = 6


def is_bookkeeping(iri: str) -> bool:
    return is_built_in(iri) or iri.startswith(_BOOKKEEPING) or bool(_ANNOTATION.fullmatch(iri))


def find_bookkeeping_predicates(links: pa.Table) -> set[str]:
    """Return the predicates of `links` that carry no domain meaning.

    These are the predicates of standard vocabularies, those that only describe metadata, and those
    that `_UNIVERSAL_FRACTION` of their datasets' types have.
    """
    subjects = pc.unique(links["subject_type"]).to_pylist()
    records = [iri for iri in subjects if iri in _TYPES_OF_RECORDS or not is_bookkeeping(iri)]
    of_records = links.filter(pc.field("subject_type").isin(pa.array(records, pa.string())))
    matches = set(pc.unique(links["predicate"]).to_pylist())
    matches -= {
        iri for iri in pc.unique(of_records["predicate"]).to_pylist() if not is_bookkeeping(iri)
    }
    observed = links.filter(pc.field("observed"))
    predicates, predicate = factorize_names(observed["predicate"])
    datasets, dataset = factorize_names(observed["dataset"])
    types, subject = factorize_names(observed["subject_type"])
    uses = build_incidence_matrix(predicate, dataset, (len(predicates), len(datasets)))
    types_of_dataset = build_incidence_matrix(dataset, subject, (len(datasets), len(types)))
    possible = count_row_entries(uses @ types_of_dataset)
    actual = count_row_entries(
        build_incidence_matrix(predicate, subject, (len(predicates), len(types)))
    )
    is_universal = (actual >= _MIN_TYPES) & (actual >= _UNIVERSAL_FRACTION * possible)
    return matches | {predicates[index] for index in np.flatnonzero(is_universal)}


def find_universal_types(links: pa.Table) -> set[str]:
    """Return the types of standard vocabularies, and those that several datasets assign to nearly
    all records.
    """
    types = {iri for end in ENDS for iri in pc.unique(links[end]).to_pylist()}
    matches = set(filter(is_bookkeeping, types)) - _CLASSES
    if len(pc.unique(links["dataset"])) > 1:
        for end in ENDS:
            for iri in _find_dominant_types(links, end, _UNIVERSAL_FRACTION):
                if len(pc.unique(links["dataset"].filter(pc.equal(links[end], iri)))) > 1:
                    matches.add(iri)
    return matches


def find_catch_all_types(links: pa.Table) -> set[tuple[str, str]]:
    """Return (dataset, type) for each type that a dataset assigns to all its records, like
    Bio2RDF's `Resource`.
    """
    matches = set()
    for dataset in pc.unique(links["dataset"]).to_pylist():
        dataset_links = links.filter(pc.equal(links["dataset"], dataset))
        subjects = pc.unique(dataset_links["subject_type"])
        by_name = subjects.filter(pc.match_substring_regex(subjects, CATCH_ALL_NAME)).to_pylist()
        matches |= {
            (dataset, iri)
            for iri in (
                *by_name,
                *_find_dominant_types(dataset_links, "subject_type", _CATCH_ALL_FRACTION),
            )
        }
    return matches


def _find_dominant_types(links: pa.Table, end: str, min_fraction: float) -> Iterator[str]:
    """Yield the types at `end` of at least `min_fraction` of the predicates that co-occur with
    nearly every other type.

    Two of the other types must have no predicate in common. This excludes the centre of a star
    schema, and a few types that always co-occur.
    """
    predicates, predicate = factorize_names(links["predicate"])
    types, type_index = factorize_names(links[end])
    if len(predicates) < _MIN_PREDICATES:
        return
    predicates_of_type = build_incidence_matrix(
        type_index, predicate, (len(types), len(predicates))
    )
    predicate_counts = count_row_entries(predicates_of_type)

    def find_cooccurring_types(index: int) -> set[int]:
        shared = predicates_of_type @ predicates_of_type[[index]].toarray()[0]
        return set(np.flatnonzero(shared).tolist())

    for candidate in np.flatnonzero(predicate_counts >= min_fraction * len(predicates)).tolist():
        cooccurring = find_cooccurring_types(candidate)
        if len(cooccurring) >= _UNIVERSAL_FRACTION * len(types) and any(
            not cooccurring <= find_cooccurring_types(neighbour)
            for neighbour in sorted(cooccurring, key=predicate_counts.__getitem__)[:20]
        ):
            yield types[candidate]
