"""Highlighting and syntax trees for axioms, with the loader's Manchester tokenizer and parser."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from ontoatlas.loaders.owl import forms
from ontoatlas.loaders.owl.manchester_expressions import ExpressionParser
from ontoatlas.loaders.owl.manchester_tokens import END, TOKEN_PATTERN, TokenStream
from ontoatlas.loaders.owl.tokens import TextError
from ontoatlas.loaders.parse_result import ParseResult
from ontoatlas.model.expression import CARDINALITIES, Op
from ontoatlas.model.manchester import CHARACTERISTIC_OF, KEYWORD_OF

type TokenKind = Literal["axiom", "keyword", "name", "variable", "literal", "text"]

_OPERATOR_OF = {op: keyword for op, keyword in KEYWORD_OF.items() if keyword.islower()}
_OPERATOR_OF |= {Op.NOT: "not", Op.INVERSE: "inverse", Op.SELF: "Self", Op.ONE_OF: "one of"}
_AXIOM_KEYWORDS = {*KEYWORD_OF.values(), "Type"} - {*_OPERATOR_OF.values()}
_HEADING = re.compile(
    rf"(?:{'|'.join(CHARACTERISTIC_OF.values())}|(?:Equivalent|Disjoint|Same|Different)\w+):"
)
_DELIMITERS = frozenset("(){},")
_MULTIPLICITY = re.compile(r" \(((?:at least \d+ times|1 of \d+ patterns)[^()]*)\)$")
_INDEX_NAMESPACE = "urn:index:"


class Token(NamedTuple):
    kind: TokenKind
    text: str

    @property
    def name(self) -> str:
        """The text, without the quotes or angle brackets of a name."""
        if self.kind == "name" and self.text[0] in "'<":
            return re.sub(r"\\(.)", r"\1", self.text[1:-1])
        return self.text


class SyntaxNode(NamedTuple):
    token: Token
    children: tuple[SyntaxNode, ...] = ()


def tokenize_axiom(text: str) -> Iterator[Token]:
    """Yield the tokens to highlight; their texts concatenate to `text`.

    Adjacent tokens of the loader are merged, so that a variable, a typed literal and a datatype
    with its facets are each one token.
    """
    pending, has_open_facets = "", False
    for match in TOKEN_PATTERN.finditer(text):
        lexeme, whitespace = match[1], text[match.start() : match.start(1)]
        if has_open_facets and lexeme != END:
            pending += whitespace + lexeme
            has_open_facets = lexeme != "]"
            continue
        if pending and (whitespace or lexeme == END or _DELIMITERS & {lexeme, pending}):
            yield from _classify_text(pending)
            pending = ""
        if whitespace:
            yield Token("text", whitespace)
        has_open_facets = lexeme == "[" and bool(pending)
        pending += lexeme


@lru_cache(maxsize=4096)
def _classify_text(text: str) -> tuple[Token, ...]:
    """Return `text` as a token, or as two if it is a variable declaration such as `?x:`."""
    if text in _AXIOM_KEYWORDS or _HEADING.fullmatch(text):
        return (Token("axiom", text),)
    if text in _OPERATOR_OF.values():
        return (Token("keyword", text),)
    if text in _DELIMITERS:
        return (Token("text", text),)
    if text[0] == '"' or text[-1] == "]" or text.removeprefix("-").isdecimal():
        return (Token("literal", text),)
    if text[0] != "?":
        return (Token("name", text),)
    if text[-1] == ":":
        return Token("variable", text[:-1]), Token("text", ":")
    return (Token("variable", text),)


def parse_syntax_tree(text: str) -> SyntaxNode:
    """Return the syntax tree of the axiom or pattern `text`; a leaf if it cannot be parsed.

    The multiplicity that may follow a line of a frame pattern becomes the root's last child.
    """
    if match := _MULTIPLICITY.search(text):
        root, children = parse_syntax_tree(text[: match.start()])
        return SyntaxNode(root, (*children, SyntaxNode(Token("text", match[1]))))
    tokens = [token for token in tokenize_axiom(text) if not token.text.isspace()]
    index = next((index for index, token in enumerate(tokens) if token.kind == "axiom"), None)
    try:
        if index is None:
            return _parse_side(tokens)
        sides = tokens[:index], tokens[index + 1 :]
        return SyntaxNode(tokens[index], tuple(_parse_side(side) for side in sides if side))
    except TextError:
        return SyntaxNode(Token("text", text))


def _parse_side(tokens: Sequence[Token]) -> SyntaxNode:
    """Parse one side of an axiom: a list of class expressions, properties or property chains.

    The parser accepts no labels or variables, so each operand is replaced with its index in
    `tokens`. A number is valid wherever an operand is: as a name, a literal or a cardinality.
    """
    result = ParseResult("Manchester syntax")
    result.prefixes[""] = _INDEX_NAMESPACE
    lexemes = (
        token.text if token.kind in ("keyword", "text") else str(index)
        for index, token in enumerate(tokens)
    )
    stream = TokenStream(" ".join(lexemes), result)
    parser = ExpressionParser(stream)

    def parse_operand() -> SyntaxNode:
        # "inverse ( p )" is four tokens, and starts a restriction unless the operand ends there.
        is_property = stream.next == "inverse" and stream.peek_token(4) in (END, ",", "o")
        form = parser.parse_property() if is_property else parser.parse_expression()
        return _to_syntax_node(form, tokens)

    items = parser.parse_list(lambda: _join_nodes("o", parser.parse_list(parse_operand, "o")))
    if stream.next != END:
        raise stream.create_expectation_error("the end of the axiom")
    return _join_nodes("with", items)


def _to_syntax_node(form: Any, tokens: Sequence[Token]) -> SyntaxNode:
    """Convert the parser's `form`, whose leaves are indices in `tokens`."""
    if not isinstance(form, list):
        leaf = form.text if isinstance(form, forms.Literal) else form.removeprefix(_INDEX_NAMESPACE)
        if not leaf.isdecimal():
            raise TextError(f"expected an operand, got {leaf!r}")
        return SyntaxNode(tokens[int(leaf)])
    op = forms.CONSTRUCT_OF[form[0]].op
    children = [_to_syntax_node(operand, tokens) for operand in form[1:]]
    if op in CARDINALITIES:
        # A form has the number before the property, as in functional syntax.
        children[:2] = children[1], children[0]
    return SyntaxNode(Token("keyword", _OPERATOR_OF[op]), tuple(children))


def _join_nodes(operator: str, nodes: Sequence[SyntaxNode]) -> SyntaxNode:
    return nodes[0] if len(nodes) == 1 else SyntaxNode(Token("keyword", operator), tuple(nodes))
