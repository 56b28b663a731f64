"""The parser's cursor over the tokens of a query."""

from collections.abc import Callable

from ontoatlas.cypher.syntax.errors import CypherError, create_error
from ontoatlas.cypher.syntax.lexer import Token, TokenKind, tokenize_cypher

MAX_BRACKET_DEPTH = 40

_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}


class TokenStream:
    def __init__(self, cypher: str) -> None:
        self.cypher = cypher
        self.tokens = tokenize_cypher(cypher)
        self.index = 0
        self._closing_index_by_opening = _pair_brackets(self.tokens)

    def peek_token(self, distance: int = 0) -> Token:
        return self.tokens[min(self.index + distance, len(self.tokens) - 1)]

    def peek_key(self, distance: int = 0) -> str:
        return self.peek_token(distance).key

    def find_closing_distance(self, distance: int) -> int:
        """Return the distance to the bracket that closes the one at `distance`."""
        return self._closing_index_by_opening[self.index + distance] - self.index

    def read_token(self) -> Token:
        token = self.peek_token()
        self.index += 1
        return token

    def accept_keys(self, *keys: str) -> bool:
        """Consume the next tokens if they have `keys`, and return whether they do."""
        for distance, key in enumerate(keys):
            if self.peek_key(distance) != key:
                return False
        self.index += len(keys)
        return True

    def expect_key(self, key: str) -> None:
        if not self.accept_keys(key):
            raise self.create_syntax_error(key if key.isalpha() else repr(key))

    def read_name(self) -> str:
        token = self.peek_token()
        if not token.is_name or not token.name:
            raise self.create_syntax_error("a name")
        if token.kind is TokenKind.NAME and "\\u" in token.text:
            raise create_error(token.position, "write the character itself, not a \\u escape")
        return self.read_token().name

    def read_sequence[Item](
        self, parse_item: Callable[[], Item], closing: str | None = None
    ) -> tuple[Item, ...]:
        """Return comma-separated items; with `closing`, any number of them and that bracket."""
        if closing and self.accept_keys(closing):
            return ()
        items = [parse_item()]
        while self.accept_keys(","):
            items.append(parse_item())
        if closing:
            self.expect_key(closing)
        return tuple(items)

    def get_text_since(self, first: Token) -> str:
        return self.cypher[first.offset : self.tokens[self.index - 1].end_offset]

    def create_syntax_error(self, expected: str) -> CypherError:
        token = self.peek_token()
        actual = repr(token.text[:30]) if token.text else "the end of the query"
        return create_error(
            token.position,
            f"expected {expected}, got {actual}; if this is valid in Neo4j's Cypher, "
            "`query --neo4j` runs it",
        )


def _pair_brackets(tokens: list[Token]) -> dict[int, int]:
    closing_index_by_opening, stack = {}, []
    for index, token in enumerate(tokens):
        if token.key in _CLOSING_BRACKETS:
            stack.append(index)
            if len(stack) > MAX_BRACKET_DEPTH:
                message = f"brackets can be nested up to {MAX_BRACKET_DEPTH} deep"
                raise create_error(token.position, message)
        elif token.key in (")", "]", "}"):
            if not stack or _CLOSING_BRACKETS[tokens[stack[-1]].key] != token.key:
                raise create_error(token.position, f"{token.key!r} closes no bracket")
            closing_index_by_opening[stack.pop()] = index
    if stack:
        raise create_error(tokens[stack[-1]].position, f"{tokens[stack[-1]].key!r} is not closed")
    return closing_index_by_opening
