"""The communities of one ontology: its observed design patterns (sections 3.1 and 3.2)."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.mining.components.assignment import (
    assign_classes,
    assign_properties,
    merge_spokes,
    split_attributes,
)
from ontoatlas.mining.components.central_classes import build_class_name_tables
from ontoatlas.mining.components.community import Community
from ontoatlas.mining.components.community_tables import build_community_tables
from ontoatlas.mining.components.detection import MAX_CNM_VERTICES, detect_communities
from ontoatlas.mining.components.full_rules import extract_full_links
from ontoatlas.mining.components.graph import IntensionalGraph, Link
from ontoatlas.mining.components.paper_rules import extract_paper_links
from ontoatlas.mining.components.sibling_groups import find_representatives
from ontoatlas.mining.components.signature import Signature
from ontoatlas.mining.inference import infer_subsumptions
from ontoatlas.mining.options import Options
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Tables, build_note_tables

MAX_UNSPLIT_SIZE = 80


def find_communities(ontology: Ontology, options: Options) -> Tables:
    inference = infer_subsumptions(ontology, options)
    signature = Signature(ontology, _select_inferred_parents(inference))
    if options.paper_rules:
        graph = IntensionalGraph.from_links(extract_paper_links(ontology))
        communities, vertex_count = _detect_in_graph(graph), len(graph.vertices)
    else:
        graph, communities, vertex_count = _apply_full_rules(ontology, signature)
    tables = build_community_tables(
        ontology, signature, graph, communities, with_ends=not options.paper_rules
    )
    notes = _make_notes(vertex_count, tables)
    if inference and "unused_axioms" not in inference:
        notes.append("Reasoning exceeded its limit, so communities use only asserted superclasses.")
    return tables | build_class_name_tables(ontology, signature) | build_note_tables(*notes)


def _select_inferred_parents(inference: Tables) -> pa.Table | None:
    if (edges := inference.get("Term-SUBCLASS_OF-Term")) is None:
        return None
    return pa.table({"child": edges["source"], "parent": edges["target"]})


def _apply_full_rules(
    ontology: Ontology, signature: Signature
) -> tuple[IntensionalGraph, list[Community], int]:
    """Return the graph, its communities, and its vertex count with sibling groups contracted."""
    links = {
        link
        for link in extract_full_links(ontology, signature.hierarchy)
        if not signature.own.isdisjoint(link) and signature.obsolete.isdisjoint(link)
    }
    classes, labels = signature.classes, signature.label_of
    graph = IntensionalGraph.from_links(links, classes)
    communities, vertex_count = _detect_with_contracted_siblings(links, signature)
    communities += split_attributes(communities, classes, labels)
    own_classes = sorted(classes & signature.own)
    communities += assign_classes(communities, own_classes, signature.hierarchy)
    isolated_links = sorted(links.difference(graph.vertices))
    communities += assign_properties(communities, isolated_links, own_classes, labels)
    return graph, communities, vertex_count


def _detect_with_contracted_siblings(
    links: set[Link], signature: Signature
) -> tuple[list[Community], int]:
    """Detect communities with each sibling group contracted to one vertex, then expand them.

    Also return the vertex count of the contracted graph.
    """
    representative_of = find_representatives(links, signature.classes, signature.hierarchy)
    siblings_of, originals = defaultdict(list), defaultdict(list)
    for iri in sorted(representative_of):
        siblings_of[representative_of[iri]].append(iri)
    for link in sorted(links):
        subject, prop, filler = link
        originals[
            Link(
                representative_of.get(subject, subject), prop, representative_of.get(filler, filler)
            )
        ].append(link)
    graph = IntensionalGraph.from_links(set(originals), signature.classes)
    # Without a size limit, the recursion splits a large graph to about one class per community.
    max_unsplit_size = min(len(graph.vertices) // 100, MAX_UNSPLIT_SIZE)
    return [
        Community(
            [
                iri
                for representative in community.classes
                for iri in [representative, *siblings_of[representative]]
            ],
            [link for merged in community.links for link in originals[merged]],
            representative_of=representative_of,
        )
        for community in merge_spokes(_detect_in_graph(graph, max_unsplit_size))
    ], len(graph.vertices)


def _detect_in_graph(graph: IntensionalGraph, max_unsplit_size: int = 0) -> list[Community]:
    vertex_sets = detect_communities(graph, max_unsplit_size)
    return [
        Community.from_vertices([graph.vertices[vertex] for vertex in vertices])
        for vertices in vertex_sets
    ]


def _make_notes(vertex_count: int, tables: Tables) -> list[str]:
    if "Community" not in tables:
        return ["No communities: its own terms have no domains, ranges, restrictions or hierarchy."]
    if not pc.sum(tables["Community"]["links"]).as_py():
        return ["It is only a taxonomy, so its communities are branches of its hierarchy."]
    if vertex_count > MAX_CNM_VERTICES:
        return [
            f"The graph to partition has {vertex_count:,} nodes. Subgraphs of more than "
            f"{MAX_CNM_VERTICES:,} were split by Leiden, since Clauset-Newman-Moore is quadratic."
        ]
    return []
