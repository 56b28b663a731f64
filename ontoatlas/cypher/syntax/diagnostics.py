"""Locates an error message or a note in the text of its query."""

import re
from dataclasses import dataclass

_POSITION = re.compile(r"line (\d+), column (\d+): ")
_SUGGESTION = re.compile(r"\(did you mean (\w+)\?\)")
_TOKEN = re.compile(r"`[^`]*`|\$?\w+|\S|")


@dataclass(frozen=True)
class Diagnostic:
    """The line that a message refers to, split around the token at its position."""

    line_number: int
    prefix: str
    token: str
    suffix: str
    replacement: str | None
    """The name that the message suggests for `token`."""
    corrected_query: str | None


def locate_message(cypher: str, message: str) -> Diagnostic | None:
    """Return where `message` points in `cypher`; None if it does not start with a position."""
    position, lines = _POSITION.match(message), cypher.split("\n")
    if not position or int(position[1]) > len(lines):
        return None
    line_index, start = int(position[1]) - 1, int(position[2]) - 1
    line = lines[line_index]
    token = match[0] if (match := _TOKEN.match(line, start)) else ""
    prefix, suffix = line[:start], line[start + len(token) :]
    replacement = corrected_query = None
    # The suggestion applies to `token` only if the message names it.
    if (suggestion := _SUGGESTION.search(message)) and re.search(
        rf"\s{re.escape(token.strip('`'))}(\(\))? \(did you mean", message, re.IGNORECASE
    ):
        replacement = suggestion[1]
        lines[line_index] = prefix + replacement + suffix
        corrected_query = "\n".join(lines)
    return Diagnostic(line_index + 1, prefix, token, suffix.rstrip(), replacement, corrected_query)
