"""Splits Cypher into tokens."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ontoatlas.cypher.syntax.errors import Position, create_error

_TOKEN = re.compile(
    r"""
      (?P<SPACE>     \s+ | //[^\r\n]* | /\*.*?\*/ )
    | (?P<WORD>      [^\W\d]\w* )
    | (?P<STRING>    '(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" )
    | (?P<NAME>      (?:`[^`]*`)+ )
    | (?P<PARAMETER> \$ (?: \w+ | `[^`]+` ) )
    | (?P<NUMBER>    (?: [0-9][0-9_]* (?:\.[0-9][0-9_]*)? | \.[0-9]+ ) (?:[eE][-+]?[0-9]+)? \w* )
    | (?P<INVALID>   /\* | ['"`\\\0] )
    | (?P<SYMBOL>    \.\. | <> | != | <= | >= | =~ | :: | \|\| | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|.)", re.DOTALL)
_CHARACTER_BY_ESCAPE = dict(zip("bfnrt\\'\"", "\b\f\n\r\t\\'\"", strict=True))


class TokenKind(Enum):
    WORD = auto()
    STRING = auto()
    NAME = auto()
    """In backticks."""
    PARAMETER = auto()
    NUMBER = auto()
    SYMBOL = auto()
    END = auto()


class Token(NamedTuple):
    kind: TokenKind
    text: str
    key: str
    """The symbol, or the unquoted word in upper case; otherwise empty."""
    offset: int
    position: Position

    @property
    def is_name(self) -> bool:
        return self.kind in (TokenKind.WORD, TokenKind.NAME)

    @property
    def name(self) -> str:
        """The name without its backticks."""
        return self.text[1:-1].replace("``", "`") if self.kind is TokenKind.NAME else self.text

    @property
    def end_offset(self) -> int:
        return self.offset + len(self.text)


def tokenize_cypher(cypher: str) -> list[Token]:
    """Return the tokens of `cypher` without whitespace and comments, and then an `END` token."""
    tokens = []
    line, line_offset = 1, 0
    for match in _TOKEN.finditer(cypher):
        group, text, offset = str(match.lastgroup), match[0], match.start()
        if group != "SPACE":
            position = Position(line, offset - line_offset + 1)
            if group == "INVALID":
                raise create_error(position, f"the query has an unclosed or unexpected {text!r}")
            has_key = group == "SYMBOL" or (group == "WORD" and text.isascii())
            key = text.upper() if has_key else ""
            tokens.append(Token(TokenKind[group], text, key, offset, position))
        if "\n" in text:
            line, line_offset = line + text.count("\n"), offset + text.rindex("\n") + 1
    end_position = Position(line, len(cypher) - line_offset + 1)
    return [*tokens, Token(TokenKind.END, "", "", len(cypher), end_position)]


def decode_string(token: Token) -> str:
    """Return the value of the string literal `token`."""

    def decode_escape(escape: re.Match[str]) -> str:
        code = escape[1]
        if code == "u":
            raise create_error(token.position, "\\u must be followed by four hexadecimal digits")
        if len(code) > 1:
            return chr(int(code[1:], 16))
        return _CHARACTER_BY_ESCAPE.get(code, escape[0])

    try:
        text = _ESCAPE.sub(decode_escape, token.text[1:-1])
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise create_error(token.position, "a string has half of a surrogate pair") from None


def decode_number(token: Token, sign: str = "") -> int | float:
    """Return the value of the number literal `token`, preceded by `sign`."""
    text = token.text
    try:
        is_float = not text.startswith("0x") and any(mark in text for mark in ".eE")
        value = float(sign + text) if is_float else int(sign + text, 0)
    except ValueError:
        raise create_error(token.position, f"{text[:30]!r} is not a number") from None
    if abs(value) == float("inf") or not (is_float or -(2**63) <= value < 2**63):
        raise create_error(token.position, f"the number {text[:30]} is too large")
    return value
