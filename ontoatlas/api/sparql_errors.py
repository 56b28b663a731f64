"""Finds the cause of a SPARQL syntax error.

Oxigraph reports the furthest character that its parser read, which can be several tokens past the
error, and the alternatives that it tried only there.
"""

import re
from bisect import bisect_right
from itertools import accumulate

import pyoxigraph

OPAQUE_TOKEN = re.compile(
    r"""
      \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?''' | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | <[^<>"{}|^`\\\s]*> | \\. | \#[^\n]*
    """,
    re.VERBOSE | re.DOTALL,
)
"""Strings, IRIs and comments, inside which keywords and braces have no meaning."""

_TOKEN = re.compile(r"[^\s{}(),;]+|\S")
_PREFIX = re.compile(r"(?<![\w?$:.%-])((?:[^\W\d_][\w.-]*)?):")
_PREFIX_DECLARATION = re.compile(r"(?i)\bPREFIX\s*([\w.-]*):")
_UPDATE_KEYWORDS = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY"}
# Longer than any keyword, so that the parser's lookahead stays on the line of its token.
_PADDING = " " * 24
# No query can end with this, so nothing is ever evaluated.
_INVALID_TOKEN = "§"
_HINT_OF_INSERTION = {".": "a '.' may be missing", "?x": "a variable or a term is missing"}
_CAUSE_OF_MESSAGE = {
    "variable that is unbound": "SELECT has a variable that is neither aggregated nor in GROUP BY",
    "Duplicated variable name": "SELECT has a variable twice",
    "not authorized with GROUP BY": "SELECT * is not allowed with GROUP BY",
}


def mask_opaque_tokens(query: str) -> str:
    """Return `query` with spaces for comments, and backticks for strings, IRIs and escapes."""
    return OPAQUE_TOKEN.sub(lambda m: (" " if m[0][0] == "#" else "`") * len(m[0]), query)


def describe_syntax_error(query: str, error: SyntaxError) -> str:
    """Return the location and cause of `error`, which Oxigraph raised for `query`."""
    masked_query = mask_opaque_tokens(query)
    offset, cause = _find_cause(query, masked_query, str(error))
    if offset is None:
        return f"invalid SPARQL 1.1 query: {cause}"
    line, column = query.count("\n", 0, offset) + 1, offset - query.rfind("\n", 0, offset)
    return f"invalid SPARQL 1.1 query: line {line}, column {column}: {cause}"


def _find_cause(query: str, masked_query: str, message: str) -> tuple[int | None, str]:
    """Return the offset in `query` of its first error, if it has one, and the cause."""
    if quote := re.search("[\"']", masked_query):
        return quote.start(), f"the string has no closing {quote[0]}"
    declared_prefixes = _PREFIX_DECLARATION.findall(masked_query)
    matches = list(_TOKEN.finditer(masked_query))
    tokens = [query[match.start() : match.end()] for match in matches]
    index = _find_invalid_token(tokens)
    if index == len(tokens):
        if (offset := _find_unclosed_bracket(masked_query)) is not None:
            return offset, f"this '{query[offset]}' is not closed"
        causes = (cause for text, cause in _CAUSE_OF_MESSAGE.items() if text in message)
        return None, next(causes, "the query is incomplete")
    offset, token, masked_token = matches[index].start(), tokens[index], matches[index][0]
    if token.upper() in _UPDATE_KEYWORDS:
        return offset, f"{token.upper()} is an update; give a SELECT query"
    if token.startswith("<") and not re.match(r"<[a-zA-Z][\w+.-]*:\S*>|<=?$", token):
        return offset, f"{token} is not an absolute IRI in angle brackets, without spaces"
    for prefix in _PREFIX.findall(masked_token):
        if prefix not in declared_prefixes:
            return offset, f"the prefix {prefix}: is not declared; add PREFIX {prefix}: <IRI>"
    for insertion, hint in _HINT_OF_INSERTION.items():
        if _find_invalid_token([*tokens[:index], insertion, *tokens[index:]]) > len(tokens):
            return offset, f"{hint} before {token!r}"
    return offset, f"unexpected {token!r}"


def _find_invalid_token(tokens: list[str]) -> int:
    """Return the index of the token at which parsing fails; `len(tokens)` if it is at the end."""
    line_numbers = list(accumulate((token.count("\n") + 1 for token in tokens), initial=1))
    try:
        pyoxigraph.Store().query(f"{_PADDING}\n".join([*tokens, _INVALID_TOKEN]))
    except SyntaxError as error:
        if location := re.match(r"error at (\d+):", str(error)):
            return bisect_right(line_numbers, int(location[1])) - 1
    return len(tokens)


def _find_unclosed_bracket(masked_query: str) -> int | None:
    offsets = []
    for bracket in re.finditer(r"[{}()]", masked_query):
        if bracket[0] in "{(":
            offsets.append(bracket.start())
        elif offsets:
            offsets.pop()
    return offsets[-1] if offsets else None
