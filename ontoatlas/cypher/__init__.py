"""The named queries: one `.cypher` file each, whose leading comment documents it.

    // One-line title.
    // More lines, if it needs them.
    // @param name: type = default -- what it is

A type is `string`, `integer`, `float`, `boolean`, or a node label for the id of such a node.
The text is Neo4j's Cypher, which `engine.py` runs on the embedded database.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ontoatlas.model.errors import AtlasError

ALL_ROWS = 2**31 - 1

_PARAMETER = re.compile(r"@param (\w+): (\w+)(?: = (.+?))? -- (.+)")
_BOOLEANS = {"true": True, "false": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: Any
    """None if the parameter is required."""
    doc: str

    def convert_value(self, value: object) -> Any:
        """Return `value`, which may be a string, converted to this parameter's type."""
        text = str(value)
        try:
            match self.type:
                case "integer" if abs(int(text)) < 2**63:
                    return int(text)
                case "float":
                    return float(text)
                case "boolean":
                    return _BOOLEANS[text.lower()]
                case type_name if type_name != "integer":
                    return text
        except ValueError, KeyError:
            pass
        raise AtlasError(f"the parameter {self.name} takes {self.type} values, not {text!r}")


@dataclass(frozen=True)
class NamedQuery:
    name: str
    area: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    text: str

    @property
    def count_text(self) -> str:
        """A query that counts this query's rows, ignoring its limit."""
        start, _, result = self.text.rpartition("RETURN ")
        return f"{start}WITH {result.partition('ORDER BY')[0]}RETURN count(*) AS count"

    def bind_arguments(self, values: Mapping[str, object]) -> dict[str, Any]:
        """Return each parameter's value from `values`; a missing or None one gets its default."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := sorted(set(values) - set(names)):
            valid_names = ", ".join(names) or "none"
            raise AtlasError(f"{self.name} has no parameter {unknown[0]!r}; it takes {valid_names}")
        arguments = {}
        for parameter in self.parameters:
            value = values.get(parameter.name)
            if value is None and parameter.default is None:
                raise AtlasError(
                    f"{self.name} needs --param {parameter.name}=VALUE: {parameter.doc}"
                )
            arguments[parameter.name] = parameter.convert_value(
                parameter.default if value is None else value
            )
        if arguments.get("limit", 0) < 0:
            raise AtlasError(f"limit must be 0 or more, got {arguments['limit']}")
        return arguments


@cache
def _find_query_files() -> dict[str, Path]:
    paths = sorted(Path(__file__).parent.glob("*/*.cypher"))
    return {path.stem: path for path in paths}


def list_query_names() -> list[str]:
    return list(_find_query_files())


@cache
def load_named_query(name: str) -> NamedQuery:
    path = _find_query_files()[name]
    (title, *comments), text = _split_query_file(path)
    declared = [_PARAMETER.fullmatch(line) for line in comments]
    return NamedQuery(
        name=name,
        area=path.parent.name,
        title=title,
        description=" ".join(line for line in comments if not line.startswith("@param")),
        parameters=tuple(
            _parse_parameter(*declaration.groups()) for declaration in declared if declaration
        ),
        text=text,
    )


def _parse_parameter(name: str, type_name: str, default: str | None, doc: str) -> Parameter:
    if default is None:
        return Parameter(name, type_name, None, doc)
    return Parameter(name, type_name, ALL_ROWS if default == "all" else json.loads(default), doc)


def _split_query_file(path: Path) -> tuple[list[str], str]:
    lines = path.read_text("utf-8").splitlines()
    header = next(index for index, line in enumerate(lines) if not line.startswith("//"))
    comments = [line.removeprefix("//").strip() for line in lines[:header]]
    return comments, "\n".join(lines[header:]).strip()
