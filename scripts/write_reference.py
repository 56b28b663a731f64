"""Generates the reference pages of docs/ from the code.

Run `python scripts/write_reference.py`; a test fails while a page is out of date.
"""

import inspect
import re
from annotationlib import Format, get_annotations
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import get_original_bases
from typing import get_args, get_origin, get_type_hints, is_typeddict

from typer.main import get_command

from ontoatlas import Atlas, align, check, diff, reason
from ontoatlas.api.align import Mappings
from ontoatlas.api.diff import Changes
from ontoatlas.api.findings import Findings
from ontoatlas.api.fixes import Fixes
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.reason import Subsumptions
from ontoatlas.cli import app
from ontoatlas.cypher import ALL_ROWS, Parameter, list_query_names, load_named_query
from ontoatlas.store.schema import SECTIONS
from ontoatlas.store.schema.declarations import ONTOLOGY, Edge, Node, Property, Type

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Written by scripts/write_reference.py; change the code, not this page. -->"
COMMON_PARAMETERS = {
    "ontology": "An ontology's id, which restricts the result to it. None selects all.",
    "limit": "The maximum number of rows; a note counts the rest. None returns all.",
    "term": "A term's IRI, CURIE or label.",
    "language": "The preferred language of labels, as a tag such as `en`.",
    "base_iris": "The IRI prefixes of the ontology's own terms. By default they are inferred.",
    "fetch_imports": "Whether to download and cache the imports that no catalog resolves.",
    "refresh": "Whether `fetch_imports` downloads cached imports again.",
    "jobs": "The number of worker processes. None starts one per core.",
    "progress": "A function that is called with an activity, its completed count and its total.",
}
MIN_REPEAT_COUNT = 4
TYPE_NAMES = {
    Type.INTEGER: "integer",
    Type.FLOAT: "float",
    Type.BOOLEAN: "boolean",
    Type.STRINGS: "strings",
    Type.INTEGERS: "integers",
}


def format_table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def format_property(declared: Property) -> str:
    if declared == ONTOLOGY:
        return f"`{declared.name}`"
    type_name = "" if declared.type is Type.STRING else f" ({TYPE_NAMES[declared.type]})"
    return f"`{declared.name}`{type_name}: {declared.doc}"


def render_schema_page() -> Iterator[str]:
    yield "# The graph schema"
    yield (
        "The graph is the same in both databases. Every node has a string `id`, which is the "
        f"same in every build of the same input. The property `ontology` is {ONTOLOGY.doc}. A "
        "property is a string unless a type is given."
    )
    for title, declarations in SECTIONS.items():
        yield f"## {title}"
        for node in (item for item in declarations if isinstance(item, Node)):
            yield f"### `{node.label}`\n\n{node.doc}"
            if node.properties:
                yield "\n".join(f"- {format_property(p)}" for p in node.properties)
        if edges := [item for item in declarations if isinstance(item, Edge)]:
            yield f"### Edges of {title.lower()}"
            yield format_table(
                ["Edge", "Meaning", "Properties"],
                (
                    [
                        f"`({edge.source})-[:{edge.type}]->({edge.target})`",
                        edge.doc,
                        "<br>".join(map(format_property, edge.properties)),
                    ]
                    for edge in edges
                ),
            )


def render_queries_page() -> Iterator[str]:
    yield "# Named queries"
    yield (
        "Run one with `ontoatlas query NAME --param KEY=VALUE`, or `atlas.query(NAME, key=value)`. "
        "Each gives the same rows on both databases. A parameter in brackets is optional, and a "
        "term may be an IRI, a CURIE or a label."
    )
    queries = [load_named_query(name) for name in list_query_names()]
    shared = find_repeated_values((p.name, p.doc) for query in queries for p in query.parameters)
    doc_by_name = dict(reversed(shared))
    yield "Unless a query says otherwise:"
    yield "\n".join(f"- `{name}`: {doc}" for name, doc in sorted(doc_by_name.items()))

    def format_parameter(parameter: Parameter) -> str:
        name = f"`{parameter.name}`" if parameter.default is None else f"[`{parameter.name}`]"
        doc = "" if doc_by_name.get(parameter.name) == parameter.doc else f": {parameter.doc}"
        has_default = parameter.default not in (None, "", ALL_ROWS)
        return name + doc + f" ({str(parameter.default).lower()})" * has_default

    for area in dict.fromkeys(query.area for query in queries):
        yield f"## {area.capitalize()}"
        yield format_table(
            ["Query", "Result", "Parameters"],
            (
                [
                    f"[`{query.name}`](../ontoatlas/cypher/{area}/{query.name}.cypher)",
                    f"{query.title} {query.description}".strip(),
                    "<br>".join(map(format_parameter, query.parameters)),
                ]
                for query in queries
                if query.area == area
            ),
        )


def render_commands_page() -> Iterator[str]:
    yield "# Commands"
    yield (
        "Options go after the command. Rows go to standard output; progress, notes and errors go "
        "to standard error. A table shows 20 rows unless `--limit` says otherwise; JSON, CSV and "
        "TSV are complete, with full IRIs. In CSV and TSV a list is joined by `|`, and text that a "
        "spreadsheet would run as a formula gets a leading `'`."
    )
    yield (
        "The exit status is 0 when done, 1 when `check` has findings or `reason` an "
        "unsatisfiable class, 2 for bad input or usage, "
        "and 141 when a pipe's reader, such as `head`, stops early. "
        "`ontoatlas --install-completion` adds completion to your shell."
    )
    root = get_command(app)
    context = root.context_class(root, info_name="ontoatlas", terminal_width=96)
    yield " · ".join(f"[`{name}`](#{name})" for name in root.commands)
    yield "Several commands take each of these options:"
    help_records = {
        parameter: parameter.get_help_record(context)
        for command in root.commands.values()
        for parameter in command.params
        if parameter.opts[0].startswith("--")
    }
    shared_records = find_repeated_values(help_records.values())
    yield format_table(["Option", "Meaning"], ([f"`{flag}`", doc] for flag, doc in shared_records))
    for name, command in root.commands.items():
        shared = [p for p in command.params if help_records.get(p) in shared_records]
        command.params = [p for p in command.params if p not in shared]
        command.add_help_option = False
        command_context = command.context_class(command, info_name=name, parent=context)
        yield f"## `{name}`\n\n```text\n{command.get_help(command_context)}\n```"
        if shared:
            yield "Shared options: " + ", ".join(f"`{p.opts[0]}`" for p in shared) + "."


def find_repeated_values[Value](values: Iterable[Value]) -> list[Value]:
    """Return the `values` that occur often enough to describe once, most frequent first."""
    return [value for value, count in Counter(values).most_common() if count >= MIN_REPEAT_COUNT]


def render_library_page() -> Iterator[str]:
    yield "# The Python library"
    yield (
        '```python\nfrom ontoatlas import Atlas\n\nwith Atlas("atlas") as atlas:\n'
        '    atlas.build("examples")\n    for row in atlas.patterns(limit=5):\n'
        '        print(row["support"], row["text"])\n```'
    )
    yield (
        "A query returns `Rows`: a list of dicts, with `columns`, `notes` and `to_pandas()`, that "
        "a notebook shows as a table. Each kind of row is a `TypedDict` in "
        "`ontoatlas.api.row_types`, so a type checker verifies column names. Invalid input raises "
        "`ontoatlas.AtlasError`; a file that cannot be read raises its subclass `InputError`, with "
        "`source`, `line` and `cause`. A build in which some files failed raises `BuildError`, "
        "whose `report` lists what was loaded."
    )
    yield "These parameters have the same meaning in every method, unless it says otherwise:"
    yield format_table(
        ["Parameter", "Meaning"], ([f"`{name}`", doc] for name, doc in COMMON_PARAMETERS.items())
    )
    for title, functions in collect_public_functions().items():
        yield f"## {title}"
        if title == "Results":
            yield "The `Findings` of `check`, `Changes`, `Subsumptions` and `Mappings` are `Rows`."
        for name, function in functions.items():
            yield from format_entry(name, function)


def collect_public_functions() -> dict[str, dict[str, Callable[..., object]]]:
    """Return the library's functions and methods by section title and qualified name."""

    def collect_methods(cls: type) -> dict[str, Callable[..., object]]:
        return {
            f"{cls.__name__}.{name}": method
            for name, method in inspect.getmembers(cls, inspect.isfunction)
            if not name.startswith("_") and (cls is Atlas or name in vars(cls))
        }

    return {
        "Without an atlas": {
            "ontoatlas.check": check,
            "ontoatlas.diff": diff,
            "ontoatlas.reason": reason,
            "ontoatlas.align": align,
        },
        "The atlas": {"Atlas": Atlas.__init__} | collect_methods(Atlas),
        "Results": {"Rows.to_pandas": Rows.to_pandas, "Rows.to_svg": Rows.to_svg}
        | collect_methods(Findings)
        | collect_methods(Fixes)
        | collect_methods(Changes)
        | collect_methods(Subsumptions)
        | collect_methods(Mappings),
    }


def format_entry(name: str, function: Callable[..., object]) -> Iterator[str]:
    """Yield the signature, docstring, parameter types and result columns of `function`."""
    declared = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    parameters = [parameter for parameter in declared if parameter.name != "self"]
    signature = str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))
    signature = re.sub(r"<(?:built-in )?function (\w+)[^>]*>", r"\1", signature)
    yield f"### `{name}{signature}`"
    yield inspect.getdoc(function) or ""
    if parameters:
        yield "Parameters: " + ", ".join(f"`{p.name}: {p.annotation}`" for p in parameters) + "."
    for row_type in find_row_types(function):
        columns = ", ".join(
            f"`{column}: {format_type(hint)}`"
            + " (optional)" * (column in row_type.__optional_keys__)
            for column, hint in get_type_hints(row_type).items()
        )
        yield f"Columns of `{row_type.__name__}`: {columns}. {row_type.__doc__ or ''}"


def find_row_types(function: Callable[..., object]) -> list[type]:
    """Return the TypedDicts of the `Rows` that `function` is annotated to return."""

    def iter_typed_dicts(annotation: object) -> Iterator[type]:
        if is_typeddict(annotation):
            yield annotation
        elif isinstance(annotation, type) and issubclass(annotation, Rows):
            yield from iter_typed_dicts(get_original_bases(annotation)[0])
        elif get_origin(annotation) is not dict:
            for argument in get_args(annotation):
                yield from iter_typed_dicts(argument)

    return list(iter_typed_dicts(get_annotations(function, format=Format.FORWARDREF)["return"]))


def format_type(hint: object) -> str:
    """Return the type `hint` without module names."""
    return re.sub(r"(?:\w+\.)+", "", inspect.formatannotation(hint))


PAGES = {
    "schema.md": render_schema_page,
    "queries.md": render_queries_page,
    "commands.md": render_commands_page,
    "library.md": render_library_page,
}


def render_page(name: str) -> str:
    return "\n\n".join(block.rstrip() for block in [NOTICE, *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(render_page(page), encoding="utf-8")
