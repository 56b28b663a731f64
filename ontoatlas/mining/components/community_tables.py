"""Labels an ontology's communities, and converts them to nodes and edges."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import build_arrow_table, to_string_array
from ontoatlas.lexicon.senses import choose_senses
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.components.central_classes import build_centre_table
from ontoatlas.mining.components.community import Community, Member
from ontoatlas.mining.components.documents import build_document
from ontoatlas.mining.components.fragments import FragmentIndex
from ontoatlas.mining.components.graph import IntensionalGraph, Link, Vertex
from ontoatlas.mining.components.labels import MAX_KEYWORDS, make_label, rank_keywords
from ontoatlas.mining.components.signature import Signature
from ontoatlas.mining.components.table_schemas import COMMUNITIES, GRAPH_EDGES, NAMES, WORDS
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import (
    Tables,
    build_edge_table,
    build_edge_table_from_rows,
    make_node_id,
)

MAX_LISTED_TERMS = 25


def build_community_tables(
    ontology: Ontology,
    signature: Signature,
    graph: IntensionalGraph,
    communities: list[Community],
    with_ends: bool,
) -> Tables:
    members_of, links_of, community_of = {}, {}, {}
    for community in communities:
        if members := community.rank_members(signature.members, with_ends):
            links = sorted(community.links)
            key = make_node_id(
                ontology.id, "community", *sorted(community.classes), *map(" ".join, links)
            )
            members_of[key], links_of[key] = members, links
            community_of.update(dict.fromkeys(community.classes, key))
    if not members_of:
        return {}
    fragments = FragmentIndex(ontology)
    fragment_rows = [
        (row, key)
        for key, members in members_of.items()
        for row in fragments.select_axiom_rows(members)
    ]
    return {
        **describe_communities(ontology, signature.label_of, members_of, links_of),
        **build_membership_tables(ontology, members_of, fragment_rows),
        "community_centres": build_centre_table(ontology, signature, members_of),
        **_build_link_tables(ontology, links_of, graph, community_of),
    }


def describe_communities(
    ontology: Ontology,
    label_of: dict[str, str],
    members_of: dict[str, list[Member]],
    links_of: dict[str, list[Link]],
    with_senses: bool = True,
) -> Tables:
    """Return the `Community` nodes, and the word and name tables from which components are
    computed.
    """
    # Without labels, term names are the features, so communities are compared by shared terms.
    documents = [
        build_document(members, label_of)
        or {ontology.name_of[member.iri]: member.weight for member in members}
        for members in members_of.values()
    ]
    sense_name = cache(load_wordnet().get_synset_name)
    nodes, words, names = [], [], []
    for (key, members), document, ranked, sense_of in zip(
        members_of.items(),
        documents,
        rank_keywords(documents),
        choose_senses(documents) if with_senses else [{}] * len(documents),
        strict=True,
    ):
        listed = sorted(members, key=lambda m: m.iri not in label_of)[:MAX_LISTED_TERMS]
        terms = [ontology.name_of[member.iri] for member in listed]
        keywords = ranked[:MAX_KEYWORDS]
        nodes.append(
            {
                "id": key,
                "ontology": ontology.id,
                "label": make_label(terms[0], keywords),
                "size": len(members),
                "links": len(links_of.get(key, ())),
                "terms": terms,
                "keywords": keywords,
                "senses": [sense_name(sense_of[w].synset) for w in keywords if w in sense_of],
            }
        )
        words += [
            (key, word, weight, sense_of[word].synset if word in sense_of else None)
            for word, weight in sorted(document.items())
        ]
        names += [
            (key, name, member.role, member.weight)
            for name, member in zip(terms, listed, strict=True)
        ]
    return {
        "Community": pa.Table.from_pylist(nodes, COMMUNITIES),
        "community_words": build_arrow_table(words, WORDS),
        "community_names": build_arrow_table(names, NAMES),
    }


def build_membership_tables(
    ontology: Ontology, members_of: dict[str, list[Member]], fragment_rows: list[tuple[int, str]]
) -> Tables:
    """Return the edges to each community. `fragment_rows` pairs an axiom's row with a community."""
    memberships = [
        (m.iri, key, m.role, m.role in ("class", "property"))
        for key, members in members_of.items()
        for m in members
    ]
    axioms = ontology.make_axiom_ids(np.array([row for row, _ in fragment_rows], int))
    return {
        "Term-IN_COMMUNITY-Community": build_edge_table_from_rows(memberships, "role", "core"),
        "Ontology-HAS_COMMUNITY-Community": build_edge_table_from_rows(
            (ontology.id, key) for key in members_of
        ),
        "Axiom-IN_FRAGMENT-Community": build_edge_table(
            axioms, to_string_array(key for _, key in fragment_rows)
        ),
    }


def _build_link_tables(
    ontology: Ontology,
    links_of: dict[str, list[Link]],
    graph: IntensionalGraph,
    community_of_class: dict[str, str],
) -> Tables:
    community_of = {link: key for key, links in links_of.items() for link in links}
    if not community_of:
        return {}
    id_of: dict[Vertex, str] = {
        link: make_node_id(ontology.id, "link", *link) for link in community_of
    }
    ids = pa.array(id_of.values())
    graph_edges = [
        (
            ontology.id,
            id_of[graph.vertices[link]],
            iri,
            _get_name(ontology, iri),
            community_of_class.get(iri),
        )
        for end, link in graph.edges
        if isinstance(iri := graph.vertices[end], str)
    ]
    columns = dict(zip(Link._fields, map(pa.array, zip(*community_of, strict=True)), strict=True))
    texts = [" → ".join(_get_name(ontology, iri) for iri in link) for link in community_of]
    nodes = {"id": ids, "ontology": pa.repeat(ontology.id, len(ids)), "text": texts, **columns}
    tables = {
        "Link": pa.table(nodes),
        "intensional_edges": build_arrow_table(graph_edges, GRAPH_EDGES),
        "Community-HAS_LINK-Link": build_edge_table(to_string_array(community_of.values()), ids),
    }
    for column, iris in columns.items():
        is_term = pc.is_in(iris, ontology.terms["iri"].combine_chunks())
        tables[f"Link-HAS_{column.upper()}-Term"] = build_edge_table(ids, iris).filter(is_term)
    return tables


def _get_name(ontology: Ontology, iri: str) -> str:
    """Return the name of `iri`. `owl:Thing` and `rdfs:Literal` replace a missing end, and may be
    absent from `ontology`.
    """
    return ontology.name_of.get(iri) or iri.rpartition("#")[2]
