"""Shortest paths between terms, across ontologies."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ontoatlas.api.queries.decisions import (
    get_file_rejections,
    get_updated_candidate_edges,
    has_new_decisions,
    read_decisions,
)
from ontoatlas.api.queries.search import fetch_labels
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import PathStepRow, TermRow, get_columns
from ontoatlas.model.decisions import Decision
from ontoatlas.navigation.paths.relations import MAPPINGS, describe_step, quote_name

if TYPE_CHECKING:
    from ontoatlas.navigation.paths.network import Step, TermNetwork


def find_path(reader: Reader, start: str, end: str, through_hubs: bool) -> Rows[PathStepRow]:
    columns = get_columns(PathStepRow)
    endpoints = reader.resolve_term(start), reader.resolve_term(end)
    if endpoints[0] == endpoints[1]:
        return Rows([], columns, [f"Both name the same term, {endpoints[0]}."])
    decisions = read_decisions(reader)
    network: TermNetwork = reader.get_cached(_create_network_factory)(tuple(decisions))
    rejected_pairs = [each.pair for each in decisions if each.is_conclusive and not each.accepted]
    rejected_pairs += _find_pairs_rejected_by_files(reader)
    if steps := network.find_path(*endpoints, rejected_pairs, through_hubs):
        return Rows(_iter_step_rows(network, steps), columns)
    unrestricted = network.find_path(*endpoints, rejected_pairs, through_hubs=True) or []
    notes = _explain_missing_path(reader, endpoints, network, unrestricted)
    if frozenset(endpoints) in rejected_pairs:
        notes.append("A curator or a loaded file rejects the mapping between the two terms.")
    return Rows([], columns, notes)


def list_matching_terms(reader: Reader, name: str) -> Rows[TermRow]:
    rows = (
        TermRow(id=term["id"], curie=term["curie"], label=term["label"], kind=term["kind"])
        for term in reader.find_terms(name.strip())
    )
    return Rows(rows, get_columns(TermRow))


def _find_pairs_rejected_by_files(reader: Reader) -> list[frozenset[str]]:
    """Omit a pair with another mapping: "not an exact match" allows a broad match."""
    pairs = {rejection.pair for rejection in get_file_rejections(reader) if rejection.is_conclusive}
    return list(pairs - reader.get_cached(_read_mapped_pairs)) if pairs else []


def _read_mapped_pairs(reader: Reader) -> set[frozenset[str]]:
    edges = reader.get_snapshot().read_table("Term-MAPS_TO-Term")
    return {frozenset(edge.values()) for edge in edges.to_pylist()}


def _iter_step_rows(network: TermNetwork, steps: list[Step]) -> Iterator[PathStepRow]:
    iris = {step.edge[role] for step in steps for role in ("source", "target", "property")}
    terms = network.get_terms(iris - {None})
    labels = {iri: term["label"] or term["curie"] for iri, term in terms.items()}
    for step_number, (edge, is_forwards, cost) in enumerate(steps, 1):
        endpoints = edge["source"], edge["target"]
        source, target = (terms[iri] for iri in (endpoints if is_forwards else endpoints[::-1]))
        if edge["relation"] == "subclass_of" and terms[endpoints[0]]["kind"] == "concept":
            edge["relation"] = "broader"
        has_same_label = labels[endpoints[0]].casefold() == labels[endpoints[1]].casefold()
        curies = {
            iri: terms[iri]["curie"]
            for iri in endpoints
            if (has_same_label or edge["relation"] in MAPPINGS) and terms[iri]["label"]
        }
        yield PathStepRow(
            step=step_number,
            source=source["id"],
            source_curie=source["curie"],
            source_label=source["label"],
            relation=edge["relation"],
            forwards=is_forwards,
            property=edge["property"],
            target=target["id"],
            target_curie=target["curie"],
            target_label=target["label"],
            ontology=edge["ontology"] or None,
            inferred=bool(edge["inferred"]),
            score=edge["score"],
            evidence=_list_evidence(edge),
            cost=cost,
            text=describe_step(edge, is_forwards, labels, curies),
        )


def _list_evidence(edge: dict[str, Any]) -> list[str]:
    """Return the evidence for `edge` if it is a mapping, a cross-reference or a candidate."""
    if edge["relation"] == "candidate":
        return list(edge["evidence"] or ())
    if edge["relation"] not in MAPPINGS:
        return []
    return [f"stated in {edge['ontology']}" if edge["ontology"] else "accepted by a curator"]


def _explain_missing_path(
    reader: Reader, endpoints: tuple[str, str], network: TermNetwork, unrestricted: list[Step]
) -> list[str]:
    """Return notes on why `unrestricted`, the path that `through_hubs` gives, is not reported."""
    from ontoatlas.navigation.paths.network import list_common_values

    hubs = network.list_hubs(unrestricted)
    causes = hubs or list_common_values(unrestricted)
    labels = fetch_labels(reader, [*endpoints, *causes])
    start, end, *names = (quote_name(labels[iri]) for iri in (*endpoints, *causes))
    if causes:
        kind = "very general terms" if hubs else "values that other terms have too"
        reason = f"only through {kind} ({', '.join(names)})"
    else:
        reason = f"only by {len(unrestricted)} weak steps"
    notes = [
        f"There is no meaningful path: {start} and {end} are joined {reason}; "
        "--through-hubs shows that path."
        if unrestricted
        else f"No path leads from {start} to {end}."
    ]
    if not reader.has_stage("alignments") and len(reader.run_query("ontologies")) > 1:
        notes.append(
            "A path can also cross likely matches, once the alignments stage has found them; "
            "run `ontoatlas build FILE... --only alignments`."
        )
    return notes


def _create_network_factory(reader: Reader) -> Callable[[tuple[Decision, ...]], TermNetwork]:
    """Return a function from decisions to the build's network, which caches its last result."""
    from ontoatlas.navigation.paths.edge_table import apply_decisions, read_stored_edges
    from ontoatlas.navigation.paths.network import TermNetwork

    read_table = reader.get_snapshot().read_table
    terms, definitions = (
        read_table("Term", ("id", "kind", "curie", "label")),
        read_table("Ontology-DEFINES-Term"),
    )
    build_edges = read_stored_edges(read_table)

    @lru_cache(1)
    def build_network(decisions: tuple[Decision, ...]) -> TermNetwork:
        edges = build_edges
        if has_new_decisions(reader):
            edges = apply_decisions(edges, decisions, get_updated_candidate_edges(reader))
        return TermNetwork(terms, definitions, edges)

    return build_network
