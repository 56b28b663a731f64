"""Rejects the Cypher that a read-only Neo4j session would run although it does more than read.

Neo4j rejects writes to the graph, but not a procedure that writes a file or a command that
administers the server. The check reads the lexer's tokens and not the syntax tree, so that it
admits every read query of any Neo4j release.
"""

import re
from itertools import pairwise

from ontoatlas.cypher.syntax.errors import CypherError, create_error
from ontoatlas.cypher.syntax.lexer import Token, TokenKind, tokenize_cypher

# Neo4j decodes \uXXXX before it tokenizes, so these would move the end of a string or name.
_ESCAPED_DELIMITER = re.compile(r"(?<!\\)(?:\\\\)*\\u+00(?:22|27|5[cC]|60)")
_START_KEYWORDS = (
    *("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL", "SHOW"),
    *("LET", "FILTER", "FOR", "WHEN", "ORDER", "SKIP", "OFFSET", "LIMIT", "FINISH"),
)
# An allowlist, because Neo4j's read access mode admits procedures that write files.
_READ_PROCEDURE = re.compile(
    r"db\.(?:labels|relationshiptypes|propertykeys|info|ping|schema\.\w+|index\.\w+\.query\w+)"
    r"|dbms\.(?:components|info)"
    r"|apoc\.(?:algo|coll|meta|neighbors|path|text)\..+"
    r"|gds\..+\.(?:stream|stats)"
)


def reject_escaped_delimiters(cypher: str) -> None:
    if _ESCAPED_DELIMITER.search(cypher):
        raise CypherError("write a quote or backslash as \\', \\\" or \\\\, not as a \\u escape")


def validate_read_only(cypher: str) -> str:
    """Return the text to run for `cypher`, or raise `CypherError` unless it only reads.

    The text has no backslash in a comment, where an escape could end the comment early.
    """
    tokens = tokenize_cypher(cypher)
    _validate_start(tokens)
    for index, (token, following) in enumerate(pairwise(tokens)):
        if token.key == ";" and following.text:
            raise create_error(following.position, "give one statement at a time")
        if token.key == "TERMINATE" and following.key in ("TRANSACTION", "TRANSACTIONS"):
            message = "a query can only read, and TERMINATE TRANSACTIONS does not"
            raise create_error(token.position, message)
        if token.kind is TokenKind.SYMBOL and not token.text.isprintable():
            # Neo4j takes some of these, such as U+180E, for whitespace.
            raise create_error(token.position, f"the query has the character {token.text!a}")
        name = _read_dotted_name(tokens, index + 1)[0] if token.key == "CALL" else ""
        if "." in name or "\\" in name:
            _validate_procedure(name.lower(), following)
    starts = [0, *(token.end_offset for token in tokens)]
    gaps = (cypher[start : token.offset] for start, token in zip(starts, tokens, strict=False))
    text = "".join(
        gap.replace("\\", " ") + token.text for gap, token in zip(gaps, tokens, strict=True)
    )
    reject_escaped_delimiters(text)
    return text


def _validate_start(tokens: list[Token]) -> None:
    """Raise `CypherError` unless a read clause follows the options, such as EXPLAIN and USE."""
    keys, index = [*(token.key for token in tokens), "", "", ""], 0
    while True:
        if keys[index] in ("EXPLAIN", "PROFILE", "{"):
            index += 1
        elif keys[index] == "CYPHER":
            index += 1 + tokens[index + 1].text.isdecimal()
        elif keys[index] == "USE":
            index = _read_dotted_name(tokens, index + 1)[1]
        elif keys[index + 1] == "=":
            index += 3
        else:
            break
    is_read_clause = keys[index] in _START_KEYWORDS and keys[index : index + 3 : 2] != ["CALL", "="]
    if not (is_read_clause or keys[index : index + 2] == ["LOAD", "CSV"]):
        token = tokens[min(index, len(tokens) - 1)]
        raise create_error(
            token.position,
            f"queries are read-only, and {token.text[:40]!r} does not start a read query; "
            "start with MATCH, WITH, UNWIND or RETURN",
        )


def _read_dotted_name(tokens: list[Token], index: int) -> tuple[str, int]:
    """Return the name at `index`, such as `db.labels`, and the index after it."""
    parts = []
    while tokens[index].is_name:
        parts.append(tokens[index].name)
        if tokens[index + 1].key != ".":
            return ".".join(parts), index + 1
        index += 2
    return ".".join(parts), index


def _validate_procedure(name: str, token: Token) -> None:
    if not _READ_PROCEDURE.fullmatch(name):
        raise create_error(
            token.position,
            f"a query can only read, and the procedure {name} is not known to be read-only; "
            "call it with a Neo4j client",
        )
