"""Compiles the Java regular expressions whose meaning Python's `re` can reproduce."""

import re
from functools import lru_cache

from ontoatlas.cypher.evaluation.values import UnsupportedValueError

_LINE_TERMINATORS = r"\n\r\x85\u2028\u2029"
_LEADING_FLAGS = re.compile(r"(?:\(\?[isu]+\))*")
_ESCAPE = r"\\(?:[dDsSwWtnrf]|x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[^0-9A-Za-z])"
_TOKEN = re.compile(
    rf"""
      (?P<quoted>    \\Q.*?(?:\\E|\Z) )
    | (?P<unchanged> {_ESCAPE} | \\[bBA] | \\[1-9](?![0-9]) | \{{[0-9]+(?:,[0-9]*)?\}}
                   | \(\?(?:[:=!>]|<[=!]|-?i:) | \((?!\?) | [^\\\[({{.$] )
    | (?P<set>       \[\^?+ (?: {_ESCAPE} | (?!&&|--|\|\||~~)[^\\\[\]] )+ \] )
    | (?P<named>     \(\?<[A-Za-z][A-Za-z0-9]*> )
    | (?P<dot>       \. )
    | (?P<end>       \$ )
    | (?P<other>     \\p\{{\w*\}} | .{{1,2}} )
    """,
    re.VERBOSE | re.DOTALL,
)
_ADVICE = "use character classes, groups, quantifiers and a leading (?i) or (?s)"


@lru_cache(maxsize=64)
def compile_java_regex(pattern: str) -> re.Pattern[str]:
    """Return `pattern` compiled, or raise `UnsupportedValueError` for syntax that differs."""
    flags_match = _LEADING_FLAGS.match(pattern)
    flags = flags_match[0] if flags_match else ""
    # In Java, (?u) widens only case folding; in Python it would widen \w, \d, \s and \b too.
    if "u" in flags and re.search(r"\\[bBdDsSwW]", pattern):
        raise UnsupportedValueError("(?u) with an escape such as \\w", "list the characters")

    def translate_token(token: re.Match[str]) -> str:
        match token.lastgroup:
            case "quoted":
                return re.escape(token[0][2:].removesuffix("\\E"))
            case "named":
                return "("
            case "dot":
                return "(?s:.)" if "s" in flags else f"[^{_LINE_TERMINATORS}]"
            case "end":
                return rf"(?=(?:\r\n|[{_LINE_TERMINATORS}])?\Z)"
            case "other":
                raise UnsupportedValueError(f"{token[0]} in a regular expression", _ADVICE)
        return token[0]

    options = (re.IGNORECASE if "i" in flags else 0) | (0 if "u" in flags else re.ASCII)
    try:
        return re.compile(_TOKEN.sub(translate_token, pattern[len(flags) :]), options)
    except re.PatternError as error:
        construct = f"the regular expression {pattern!r} ({error.msg})"
        raise UnsupportedValueError(construct, _ADVICE) from None
