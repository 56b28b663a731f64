"""The nodes, edges and size limits of each diagram on a page."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from ontoatlas.api.reading.diagrams import MAX_EDGES, MAX_NODES, extract_graph
from ontoatlas.export.diagrams.svg import Edge, Node, render_graph
from ontoatlas.web.axiom_display import SyntaxNode, parse_syntax_tree
from ontoatlas.web.view import Listing

type Row = Mapping[str, Any]

_MAX_PREDICATES = 24
_MAX_TARGETS_PER_DATASET = 3
_MAX_DATASETS = 12
_ENDS = ("subjects", "objects")
# For each list of a term: the edge label, whether edges are incoming, and the maximum node count.
_NEIGHBOURS = {
    "parents": ("is a", False, 4),
    "types": ("type", False, 3),
    "equivalents": ("equivalent to", False, 2),
    "domains": ("domain", False, 3),
    "ranges": ("range", False, 3),
    "relations": ("", False, 6),
    "children": ("is a", True, 5),
    "instances": ("type", True, 3),
    "used_by": ("", True, 4),
}
_PAGE_OF_LABEL = {
    "AxiomPattern": "pattern",
    "Community": "community",
    "Component": "component",
    "CorpusPattern": "corpus-pattern",
    "Deviation": "finding",
    "FramePattern": "frame-pattern",
    "Ontology": "ontology",
    "Question": "question",
    "Regularity": "regularity",
    "Template": "template",
    "Term": "term",
    "TermCluster": "cluster",
    "Topic": "topic",
}

_render_graph = partial(render_graph, responsive=True)


class DiagramRenderer:
    """Renders diagrams as SVG, with each node linked to its page by `build_url`."""

    def __init__(self, build_url: Callable[..., str | None]) -> None:
        self._build_url = build_url

    def draw_axioms(self, text: str, ontology: str = "") -> str:
        """Draw the syntax tree of each line of `text`, which is in Manchester syntax."""
        nodes, edges, node_ids = list[Node](), list[Edge](), count()

        def add_subtree(subtree: SyntaxNode) -> str:
            token, node_id = subtree.token, str(next(node_ids))
            if token.kind == "name":
                href = self._build_url("named", name=token.name, ontology=ontology)
                nodes.append(Node(node_id, token.name, href, role="focus"))
            elif token.kind == "variable":
                nodes.append(Node(node_id, token.text, role="variable"))
            else:
                nodes.append(
                    Node(node_id, token.text, role="keyword" if subtree.children else "plain")
                )
            child_ids = list(map(add_subtree, subtree.children))
            edges.extend(Edge(node_id, child_id, arrowhead="none") for child_id in child_ids)
            return node_id

        for line in text.split("\n"):
            add_subtree(parse_syntax_tree(line))
        return _render_graph(nodes, edges, "The pattern as a tree", is_tree=True)

    def draw_neighbourhood(self, term: Row, listings: Mapping[str, Listing]) -> str:
        """Draw `term`, with its incoming edges on the left and its outgoing edges on the right."""
        centre = Node(term["id"], term["label"] or term["curie"], role="focus")
        nodes, edges = [centre], []

        def get_display_name(row: Row) -> str:
            has_distinct_label = row["label"] and row["label"].casefold() != centre.label.casefold()
            return str(row["label" if has_distinct_label else "curie"])

        for name, (relation, is_incoming, max_nodes) in _NEIGHBOURS.items():
            listing = listings[name]
            rows = listing.rows[: max_nodes if listing.total > max_nodes + 1 else None]
            neighbours = [self._create_term_node(row["id"], get_display_name(row)) for row in rows]
            labels = [
                row.get("property_label") or relation + " (inferred)" * row.get("inferred", False)
                for row in rows
            ]
            if omitted_count := listing.total - len(rows):
                neighbours.append(Node(name, f"{omitted_count:,} more", f"#{name}", role="faint"))
                labels.append(relation)
            for neighbour, label in zip(neighbours, labels, strict=True):
                neighbour = replace(neighbour, id=f"{is_incoming} {neighbour.id}")
                nodes.append(neighbour)
                endpoints = (neighbour.id, centre.id) if is_incoming else (centre.id, neighbour.id)
                is_subclass = name in ("parents", "children")
                edges.append(
                    Edge(*endpoints, label, arrowhead="hollow" if is_subclass else "filled")
                )
        return _render_graph(nodes, edges, "The term and its neighbours") if edges else ""

    def draw_fragment(
        self,
        links: Sequence[Row],
        subclasses: Sequence[Row],
        title: str,
        link_count: int = 0,
        *,
        max_subclasses: int,
    ) -> str:
        """Draw `links` as classes joined by properties, and a data property as a leaf.

        `link_count` is the number of links before truncation. All `subclasses` edges between the
        links' classes are drawn, and up to `max_subclasses` others, adjacent ones first.
        """
        nodes, edges = [], []

        def add_class(row: Row, column: str) -> str:
            iri, label = row[column], row[f"{column}_label"]
            qualifier = _extract_namespace_name(iri)
            nodes.append(self._create_term_node(iri, label, role="focus", qualifier=qualifier))
            return str(iri)

        for link in links:
            subject, href = add_class(link, "subject"), self._build_url("term", id=link["property"])
            if link["filler_kind"] == "datatype":
                # A single node for each datatype would connect unrelated classes.
                text = f"{link['property_label']}: {link['filler_label']}"
                nodes.append(Node(f"{subject} {text}", text, href, role="faint"))
                edges.append(Edge(subject, nodes[-1].id))
            else:
                edges.append(Edge(subject, add_class(link, "filler"), link["property_label"], href))
        linked_ids = {node.id for node in nodes}

        def count_new_classes(row: Row) -> int:
            return len({row["subclass"], row["superclass"]} - linked_ids)

        max_count = max_subclasses + sum(not count_new_classes(row) for row in subclasses)
        for row in sorted(subclasses, key=count_new_classes)[:max_count]:
            ends = add_class(row, "subclass"), add_class(row, "superclass")
            edges.append(Edge(*ends, dashed=row["inferred"], arrowhead="hollow"))
        nodes += _create_omission_node(
            link=link_count - len(links), subclass_edge=len(subclasses) - max_count
        )
        return _render_graph(nodes, edges, title)

    def draw_topic(self, predicates: Sequence[Row], datasets: Sequence[str]) -> str:
        """Draw `predicates`, coloured by dataset, between their subject and object concepts.

        A concept of several datasets is one node, so it links them. Any other is drawn once as a
        subject and once as an object, which keeps the drawing shallow.
        """
        rows = predicates[:_MAX_PREDICATES]
        nodes = [
            self._create_term_node(
                row["predicate"],
                row["label"],
                role="keyword",
                group=row["dataset"],
                qualifier=row["dataset"],
            )
            for row in rows
        ]
        uses, edges = _select_concept_uses(rows), []
        for row, end, concept in uses:
            iri, key = concept["id"], concept["concept"]
            concept_uses = [use for use in uses if use.concept["concept"] == key]
            namespaces = sorted(
                {_extract_namespace_name(use.concept["id"]) for use in concept_uses}
            )
            node = self._create_term_node(iri, concept["label"], qualifier=", ".join(namespaces))
            if len({use.row["dataset"] for use in concept_uses}) > 1:
                node = replace(node, id=f"shared {key}", role="focus")
            else:
                node = replace(node, id=f"{end} {key}")
            nodes.append(node)
            ends = (node.id, row["predicate"]) if end == "subjects" else (row["predicate"], node.id)
            edges.append(Edge(*ends, dashed=not row["core"]))
        use_count = sum(len(row[end]) + row[f"more_{end}"] for row in rows for end in _ENDS)
        nodes += _create_omission_node(
            predicate=len(predicates) - len(rows), edge=use_count - len(uses)
        )
        return _render_graph(nodes, edges, "The topic graph", groups=datasets)

    def draw_result(self, rows: Sequence[Row], columns: Sequence[str]) -> str:
        """Draw the nodes, edges and paths in the `rows` of a query; "" if there are none."""
        all_nodes, all_edges = extract_graph(rows, columns, self.build_node_url)
        nodes = all_nodes[:MAX_NODES]
        node_ids = {node.id for node in nodes}
        edges = [edge for edge in all_edges if {edge.source, edge.target} <= node_ids][:MAX_EDGES]
        nodes += _create_omission_node(
            node=len(all_nodes) - len(nodes), edge=len(all_edges) - len(edges)
        )
        return _render_graph(nodes, edges, "The result as a graph")

    def draw_question(self, graph: Row, datasets: Sequence[str]) -> str:
        """Draw a query `graph`. Each node id starts with its SPARQL token, so that the editor can
        highlight it.
        """
        nodes = [
            Node(
                f"?{node['id']}",
                f"?{node['id']}",
                self._build_url("term", id=node["type"]),
                role="variable",
            )
            for node in graph["nodes"]
        ]
        edges = []
        for index, edge in enumerate(graph["edges"]):
            href = self._build_url("term", id=edge["predicate"]) if edge["dataset"] else None
            predicate_node = Node(
                f"<{edge['predicate']}> {index}",
                edge["label"],
                href,
                edge["dataset"] or "",
                "keyword",
                qualifier=edge["dataset"] or "",
            )
            nodes.append(predicate_node)
            edges += [
                Edge(f"?{edge['source']}", predicate_node.id),
                Edge(predicate_node.id, f"?{edge['target']}"),
            ]
        return _render_graph(nodes, edges, "The query graph", groups=datasets)

    def draw_path(self, steps: Sequence[Row]) -> str:
        """Draw `steps` in order; each arrow has the direction in which its edge is asserted."""
        nodes, edges = [], []
        for step in steps:
            name_column = "curie" if step["source_label"] == step["target_label"] else "label"
            for end in ("source", "target"):
                is_endpoint = step[end] in (steps[0]["source"], steps[-1]["target"])
                label = step[f"{end}_{name_column}"] or step[f"{end}_curie"]
                nodes.append(
                    self._create_term_node(
                        step[end], label, role="focus" if is_endpoint else "plain"
                    )
                )
            label = step["property_label"] or step["relation"].replace("_", " ")
            edge = Edge(step["source"], step["target"], label, dashed=step["score"] is not None)
            if step["relation"] == "subclass_of":
                edge = replace(edge, arrowhead="hollow")
            edges.append(replace(edge, backwards=not step["forwards"]))
        return _render_graph(nodes, edges, "The path")

    def draw_domains(self, pairs: Sequence[Row], datasets: Sequence[str]) -> str:
        """Draw each dataset with its strongest `pairs` only, because the full graph is nearly
        complete.
        """
        pairs = [row for row in pairs if row["source"] != row["target"]]
        degree_of = Counter(row[end] for row in pairs for end in ("source", "target"))
        top_datasets = dict(degree_of.most_common(_MAX_DATASETS))
        targets_of = defaultdict(list)
        for row in pairs:
            if row["source"] in top_datasets and row["target"] in top_datasets:
                targets_of[row["source"]].append(row["target"])
        edges = [
            Edge(source, target)
            for source, targets in targets_of.items()
            for target in targets[:_MAX_TARGETS_PER_DATASET]
        ]
        names = sorted({name for edge in edges for name in (edge.source, edge.target)})
        nodes = [Node(name, name, self._build_url("topics", ontology=name), name) for name in names]
        return _render_graph(nodes, edges, "Datasets that collaborate", groups=datasets)

    def _create_term_node(self, iri: str, label: str | None, **attributes: Any) -> Node:
        return Node(iri, label or iri, self._build_url("term", id=iri), **attributes)

    def build_node_url(self, label: str | None, node_id: str) -> str | None:
        """Return the URL of the page of a node, if it has one; `label` is None if unknown."""
        if label is None:
            return self._build_url("named", name=node_id) if "://" in node_id else None
        return (
            self._build_url(_PAGE_OF_LABEL[label], id=node_id) if label in _PAGE_OF_LABEL else None
        )


class _ConceptUse(NamedTuple):
    row: Row
    end: str
    concept: Row


def _select_concept_uses(predicates: Sequence[Row]) -> list[_ConceptUse]:
    """Return one concept for each end of `predicates`, a specific one if possible, and the others
    that are needed to connect their datasets. With all of them, the graph is too dense to read.
    """
    all_uses = [_ConceptUse(row, end, c) for row in predicates for end in _ENDS for c in row[end]]
    all_uses.sort(key=lambda use: use.concept["generic"])
    first_of_end: dict[tuple[str, str], _ConceptUse] = {}
    for use in all_uses:
        first_of_end.setdefault((use.row["predicate"], use.end), use)
    selected = list(first_of_end.values())
    component_of = {row["dataset"]: row["dataset"] for row in predicates}
    # The selected uses come first, so another is added only if they leave datasets unconnected.
    first_of_concept: dict[str, _ConceptUse] = {}
    for use in [*selected, *all_uses]:
        first = first_of_concept.setdefault(use.concept["concept"], use)
        left, right = (component_of[each.row["dataset"]] for each in (first, use))
        if left != right:
            component_of = {name: left if c == right else c for name, c in component_of.items()}
            selected += [each for each in (first, use) if each not in selected]
    return selected


def _create_omission_node(**count_of_noun: int) -> list[Node]:
    """Return a node that counts what a drawing omits, if any count is positive."""
    texts = [
        f"{total:,} more {noun.replace('_', ' ')}{'s' * (total > 1)}"
        for noun, total in count_of_noun.items()
        if total > 0
    ]
    return [Node("", ", ".join(texts), role="faint")] if texts else []


def _extract_namespace_name(iri: str) -> str:
    """Return the segment of `iri` before its local name, such as `kegg` for `…/kegg:Drug`."""
    *namespace, _ = re.split(r"[#/:]+", iri.rstrip("/"))
    names = [segment for segment in namespace if not re.fullmatch(r"[\d.v-]*", segment)]
    return names[-1].removesuffix("_vocabulary") if names else iri
