"""Generates a request with real arguments for each named query, method, page and command.

Requests come from the product's registries, and arguments from the parameter names. A parameter of
a new kind fails the sweep until it is added to `_KIND_OF`.
"""

import random
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from inspect import Parameter, getmembers, isfunction, signature
from typing import Any, Literal, NamedTuple, get_args, get_origin

ROW_LIMIT = 50
"""The value of each `limit` parameter: one page of results."""

# A kind is a node label, or a case of `Samples._sample_values`. "page id" is a page parameter.
_KIND_OF = {
    **dict.fromkeys(["term", "start", "end", "parent", "path source", "path target"], "Term"),
    **dict.fromkeys(["ontology", "target", "ontology id"], "Ontology"),
    **dict.fromkeys(["text", "q", "like", "label", "name"], "label"),
    **dict.fromkeys(["joins source", "joins target"], "concept"),
    **dict.fromkeys(["cypher", "console q"], "cypher"),
    **dict.fromkeys(["question", "question id"], "Question"),
    **dict.fromkeys(["topic", "topic id"], "Topic"),
    **dict.fromkeys(["component", "component id"], "Component"),
    **dict.fromkeys(["community", "community id"], "Community"),
    **dict.fromkeys(["regularity", "regularity id"], "Regularity"),
    **dict.fromkeys(["template", "template id", "template.zip id"], "template"),
    **dict.fromkeys(["term id", "pair subject", "pair object"], "Term"),
    **dict.fromkeys(["needs", "texts"], "labels"),
    "patterns": "patterns",
    "pattern id": "AxiomPattern",
    "frame-pattern id": "FramePattern",
    "corpus-pattern id": "CorpusPattern",
    "cluster id": "TermCluster",
    "finding id": "Deviation",
    "keyword": "word",
    "iris": "terms",
    "console.csv q": "cypher",
}
_MUTATING = {"build", "remove", "accept", "reject", "undecide", "decide", "waive", "restore"}
# `export` has its own cases; the rest only forward a request or read external files.
_EXCLUDED_METHODS = {"serve", "close", "corpus", "export", "from_one_build", "query", "node"}
_EXCLUDED_METHODS |= {
    "query_arguments",
    "count",
    "ask",
    "read_sparql",
    "map_table",
    "extract_subgraph",
}
_EXCLUDED_METHODS |= {"preview_fixes", "render_fix_files", "get_join"}
# These convert the whole graph, as an export does.
_EXCLUDED_METHODS |= {"to_networkx", "to_rdflib"}


class Request(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Samples:
    """Arguments of each kind. Of nodes, the one with the most edges comes first."""

    def __init__(self, atlas: Any, count: int = 3) -> None:
        self._atlas, self._count = atlas, count
        self.get_values = cache(self._sample_kind)

    def _sample_kind(self, kind: str) -> list[Any]:
        if kind == "Term":
            return self._sample_nodes("(n:Term {kind: 'class', obsolete: false})")
        return self._sample_nodes(f"(n:{kind})") if kind[0].isupper() else self._sample_values(kind)

    def _sample_nodes(self, node: str) -> list[str]:
        cypher = f"MATCH {node}--(m) RETURN n.id AS id, count(*) AS edges ORDER BY edges DESC, id"
        ids = self._query_column(cypher, "id")
        return self._choose_values(
            [item for item in ids if not item.startswith("http://www.w3.org/")]
        )

    def _sample_values(self, kind: str) -> list[Any]:
        labels = list(self._atlas.labels(self.get_values("Term")).values())
        match kind:
            case "label":
                return sorted(labels)
            case "word":
                return sorted(max(label.split(), key=len) for label in labels)
            case "terms":
                return [self.get_values("Term")]
            case "labels":
                return [sorted(labels)]
            case "patterns":
                return [self.get_values("AxiomPattern")]
            case "concept":
                return self._choose_values(self._query_column("concept-ranking", "label"))
            case "template":
                return self._choose_values(self._query_column("templates", "id"))
        assert kind == "cypher", kind
        return ["MATCH (t:Term) RETURN t.kind AS kind, count(*) AS terms"]

    def _query_column(self, cypher: str, name: str) -> list[str]:
        return [row[name] for row in self._atlas.query(cypher)]

    def _choose_values(self, values: list[str]) -> list[str]:
        return values and [values[0], *random.Random(0).choices(values, k=self._count - 1)]


def list_query_requests(samples: Samples) -> Iterator[Request]:
    from ontoatlas.cypher import list_query_names, load_named_query

    for name in list_query_names():
        parameters = [
            Parameter(
                item.name,
                Parameter.KEYWORD_ONLY,
                default=Parameter.empty if item.default is None else item.default,
                annotation=item.type if item.type[0].isupper() else None,
            )
            for item in load_named_query(name).parameters
        ]
        yield from _expand_requests(name, parameters, samples)


def list_method_requests(samples: Samples) -> Iterator[Request]:
    from ontoatlas import Atlas

    for name, method in getmembers(Atlas, isfunction):
        if not name.startswith("_") and name not in _MUTATING | _EXCLUDED_METHODS:
            yield from _expand_requests(name, [*signature(method).parameters.values()][1:], samples)


def list_page_requests(samples: Samples) -> Iterator[Request]:
    from ontoatlas.web.pages import PAGES

    for name, page in PAGES.items():
        yield from _expand_requests(name, page.parameters.values(), samples)


def list_download_requests(samples: Samples) -> Iterator[Request]:
    from ontoatlas.web.actions import router

    for route in router.routes:
        if "GET" in route.methods:
            parameters = [*signature(route.endpoint).parameters.values()][1:]
            yield from _expand_requests(route.path.rpartition("/")[2], parameters, samples)


def list_command_requests(samples: Samples) -> Iterator[Request]:
    """Yield a request for each reading command; `words` are its command-line arguments."""
    from typer.main import get_command

    from ontoatlas.cli import app

    for name, command in get_command(app).commands.items():
        parameters = dict(signature(command.callback).parameters)
        if "atlas" in parameters and name not in {*_MUTATING, "serve", "mcp", "export", "map"}:
            flag_of = {item.name: item.opts[0] for item in command.params}
            selected = [item for key, item in parameters.items() if key not in ("limit", "output")]
            for request in _expand_requests(name, selected, samples):
                words = [name]
                for key, value in request.arguments.items():
                    words += [flag_of[key]] if flag_of[key].startswith("--") else []
                    words += [] if value is True else [value]
                yield Request(name, {"words": words})


def _expand_requests(
    name: str, parameters: Iterable[Parameter], samples: Samples
) -> Iterator[Request]:
    """Yield requests for each sample of the required parameters, then for each option."""
    required, options, fixed = {}, {}, {}
    for index, parameter in enumerate(parameters):
        values = _get_parameter_values(name, parameter, samples)
        if parameter.name == "limit":
            fixed["limit"] = ROW_LIMIT
        elif parameter.default is Parameter.empty:
            if values is None:
                raise LookupError(f"there are no samples for {parameter.name} of {name}")
            # Rotated, so that two term parameters of one request differ.
            required[parameter.name] = values[index % 2 :] + values[: index % 2]
        elif values:
            options[parameter.name] = values[index % 2 :] + values[: index % 2]
    rows = zip(*required.values(), strict=False) if required else [()]
    argument_sets = [dict(zip(required, row, strict=True)) for row in rows]
    # Drop requests that compare an ontology with itself.
    argument_sets = [
        item for item in argument_sets if len(set(map(str, item.values()))) == len(item)
    ]
    for first in argument_sets[:1]:
        argument_sets += [
            first | {key: value} for key, values in options.items() for value in values
        ]
        if {"source", "target"} <= options.keys():
            pairs = zip(options["source"], options["target"], strict=True)
            argument_sets += [
                first | {"source": source, "target": target} for source, target in pairs
            ]
    return (Request(name, arguments | fixed) for arguments in argument_sets)


def _get_parameter_values(name: str, parameter: Parameter, samples: Samples) -> list[Any] | None:
    annotation, default = parameter.annotation, parameter.default
    if isinstance(default, bool):
        return [not default]
    if isinstance(default, Enum):
        return [item.value for item in type(default) if item != default]
    if get_origin(annotation) is Literal:
        return [item for item in get_args(annotation) if item != default]
    kind = _KIND_OF.get(f"{name} {parameter.name}") or _KIND_OF.get(parameter.name)
    kind = annotation if isinstance(annotation, str) else kind
    return samples.get_values(kind) if kind else None
