"""The second step of the alignments stage: adds the components, patterns and topics that two terms
have in common to their evidence.
"""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import STRINGS, iter_tuples
from ontoatlas.mining.options import Options
from ontoatlas.model.results import Corpus, Tables

_MIN_PATTERN_SIZE = 3


def mine_candidates(corpus: Corpus, _: Options) -> Tables:
    pairs = corpus.table("pair_scores")
    if not len(pairs):
        return {}
    if shared_results := SharedResults(corpus):
        evidence = [
            [*phrases, *shared_results(source, target)]
            for source, target, phrases in iter_tuples(pairs, "source", "target", "evidence")
        ]
        pairs = pairs.drop_columns("evidence")
        pairs = pairs.append_column("evidence", pa.array(evidence, STRINGS))
    return {"scored_pairs": pairs}


class SharedResults:
    """Called with two IRIs, returns one phrase each for a common component, pattern and topic."""

    def __init__(self, corpus: Corpus) -> None:
        self._kinds = [_index_components(corpus), _index_patterns(corpus), _index_topics(corpus)]

    def __bool__(self) -> bool:
        return any(self._kinds)

    def __call__(self, left: str, right: str) -> list[str]:
        phrases = []
        for results in self._kinds:
            if left in results and right in results:
                shared = [text for key, text in results[left].items() if key in results[right]]
                phrases += sorted(shared, key=lambda text: (-len(text), text))[:1]
        return phrases


type _Results = dict[str, dict[str, str]]
"""Maps an IRI to its results' phrases, by result id."""


def _index_components(corpus: Corpus) -> _Results:
    components = corpus.table("Component")
    phrase_by_id = _format_phrases(
        components["id"], components["label"], "both in the component '{}'"
    )
    members = corpus.table("Term-IN_COMMUNITY-Community").filter(pc.field("core"))
    return _group_results(
        _join_edges(members, corpus.table("Community-IMPLEMENTS-Component")), phrase_by_id
    )


def _index_topics(corpus: Corpus) -> _Results:
    topics = corpus.table("Topic").filter(pc.field("method") == "phal")
    phrase_by_id = _format_phrases(topics["id"], topics["label"], "both in the topic '{}'")
    return _group_results(corpus.table("Term-IN_TOPIC-Topic"), phrase_by_id)


def _index_patterns(corpus: Corpus) -> _Results:
    """Index the patterns that contain a named term and have the same text in several ontologies."""
    patterns = corpus.table("AxiomPattern").filter(pc.field("size") >= _MIN_PATTERN_SIZE)
    patterns = patterns.filter(pc.greater(pc.list_value_length(patterns["namespaces"]), 0))
    ontology_counts = patterns.group_by("text").aggregate([("ontology", "count_distinct")])
    common = ontology_counts.filter(pc.field("ontology_count_distinct") > 1)["text"]
    patterns = patterns.filter(pc.is_in(patterns["text"], common))
    if not len(patterns):
        return {}
    texts = pa.table({"source": patterns["id"], "target": patterns["text"]})
    axiom_edges = _join_edges(corpus.table("Axiom-MATCHES-AxiomPattern"), texts)
    term_edges = _join_edges(corpus.table("Term-HAS_AXIOM-Axiom"), axiom_edges)
    return _group_results(term_edges, _format_phrases(common, common, "both follow the pattern {}"))


def _format_phrases(ids: pa.ChunkedArray, labels: pa.ChunkedArray, template: str) -> dict[str, str]:
    return dict(zip(ids.to_pylist(), map(template.format, labels.to_pylist()), strict=True))


def _join_edges(first: pa.Table, second: pa.Table) -> pa.Table:
    endpoint_columns = ["source", "target"]
    first = first.select(endpoint_columns).rename_columns(["source", "middle"])
    second = second.select(endpoint_columns).rename_columns(["middle", "target"])
    return first.join(second, "middle", join_type="inner")


def _group_results(edges: pa.Table, phrase_by_id: dict[str, str]) -> _Results:
    results: _Results = defaultdict(dict)
    for term, result in iter_tuples(edges, "source", "target"):
        if result in phrase_by_id:
            results[term][result] = phrase_by_id[result]
    return dict(results)
