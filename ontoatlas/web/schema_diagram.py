"""The diagram of the graph schema, with the number of nodes and edges of each kind."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ontoatlas.export.diagrams.svg import Edge, Node, render_graph

type Row = Mapping[str, Any]


def draw_schema(
    node_rows: Sequence[Row],
    edge_rows: Sequence[Row],
    focus_label: str,
    build_url: Callable[..., str | None],
) -> str:
    """Draw the non-empty `edge_rows` of `focus_label`, each with its type and count.

    If `focus_label` is "", draw every non-empty label, with one unlabelled edge for each pair.
    """
    nodes = {
        row["label"]: Node(
            row["label"],
            row["label"],
            build_url("schema", label=row["label"]),
            role="focus" if row["label"] == focus_label else "plain",
            detail=f"{row['count']:,}",
        )
        for row in node_rows
        if row["count"] or row["label"] == focus_label
    }
    edge_rows = [row for row in edge_rows if row["count"]]
    if not focus_label:
        edges = [Edge(r["source"], r["target"]) for r in edge_rows if r["source"] != r["target"]]
        return render_graph(nodes.values(), edges, "The schema", responsive=True)
    selected_nodes, edges = [nodes[focus_label]], []
    for row in edge_rows:
        source, target = row["source"], row["target"]
        if focus_label in (source, target):
            selected_nodes += [nodes[source], nodes[target]]
            # Many loops on one node are illegible, so they end at a copy of it.
            if source == target:
                target = f"{source} as target"
                selected_nodes.append(Node(target, source, detail=nodes[source].detail))
            edges.append(Edge(source, target, f"{row['type']} {row['count']:,}"))
    return render_graph(selected_nodes, edges, f"The edges of {focus_label}", responsive=True)
