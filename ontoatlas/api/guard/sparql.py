"""Rejects SPARQL that does more than select from the given data."""

import re
import secrets

import pyoxigraph

from ontoatlas.api.guard.errors import RefusedError
from ontoatlas.api.sparql_errors import describe_syntax_error, mask_opaque_tokens

_REMOTE_KEYWORD = re.compile(r"(?i)(?<![\w?$:-])(?:SERVICE|FROM)(?![\w:-])")
_REMOTE_KEYWORD_MIDPOINT = re.compile(r"(?i)(?<=SE)(?=RVICE)|(?<=FR)(?=OM)")
_CODE_POINT_ESCAPE = re.compile(r"(?i)\\u")


def validate_select(query: str) -> list[str]:
    """Return the variables of the SELECT `query`; raise `RefusedError` if it has SERVICE or FROM.

    No second lexer decides where those words are keywords. A nonce is inserted into each
    occurrence, which leaves a name, string or comment valid and makes a keyword a syntax error for
    the real parser. The nonce is random, so no prefix can be declared to match it.
    """
    if _CODE_POINT_ESCAPE.search(query):
        # SPARQL 1.1, 19.2: an endpoint may unescape these before parsing, even within a keyword.
        raise RefusedError("write the character itself in place of a \\u escape")
    nonce = f"x{secrets.token_hex(8)}"
    try:
        result = pyoxigraph.Store().query(_REMOTE_KEYWORD_MIDPOINT.sub(nonce, query))
    except SyntaxError as error:
        # The query is already rejected, so this search only selects the message.
        if keyword := _REMOTE_KEYWORD.search(mask_opaque_tokens(query)):
            raise RefusedError(
                f"{keyword[0].upper()} is not allowed; a query reads only the server's data"
            ) from None
        raise RefusedError(describe_syntax_error(query, error)) from None
    except (OSError, RuntimeError) as error:
        raise RefusedError(f"the query failed: {error}".replace(nonce, "")) from None
    if not isinstance(result, pyoxigraph.QuerySolutions):
        raise RefusedError("only a SELECT query has rows to show")
    return [variable.value.replace(nonce, "") for variable in result.variables]
