"""Reads an ODK id policy: `*-idranges.owl`, in Manchester syntax.

It is read frame by frame and not as an ontology. Real files give several frames the same datatype
name, and the owners and bounds of those could not be paired after merging them.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ontoatlas.loaders.source import create_read_error
from ontoatlas.model.errors import InputError

_COMMENT = re.compile(r'("(?:\\.|[^"\\])*+"|<[^\s<>]*+>)|#.*')
_FRAME_START = re.compile(r"(?<!\S)Datatype:\s")
_BOUND = re.compile(r'(>=?|<=?)\s*"?(\d{1,18})\b')
_DEFAULT_DIGIT_COUNT = 7


class IdRange(NamedTuple):
    name: str
    owner: str
    numbers: range


@dataclass(frozen=True)
class IdPolicy:
    prefix: str
    """The IRI of a term is this prefix and a number."""
    digit_count: int
    ranges: tuple[IdRange, ...]


def read_id_policy(path: Path) -> IdPolicy:
    """Return the policy in `path`, or raise `InputError` if a part of it cannot be read."""
    try:
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise create_read_error(str(path), error) from error
    header, *frames = _FRAME_START.split(_COMMENT.sub(lambda match: match[1] or "", text))
    prefix = _find_annotation(header, "idprefix", "IAO_0000599")
    digits = _find_annotation(header, "iddigits", "IAO_0000596") or str(_DEFAULT_DIGIT_COUNT)
    if not re.fullmatch(r"\w+:[^\s<>]+", prefix) or not re.fullmatch("[0-9]{1,2}", digits):
        raise InputError(str(path), "has no valid idprefix and iddigits in Manchester syntax")
    ranges = []
    for frame in frames:
        name = "".join(frame.split()[:1])
        owner = _find_annotation(frame, "allocatedto", "IAO_0000597")
        if not owner and "EquivalentTo:" not in frame:
            continue
        facets = frame.partition("EquivalentTo:")[2].partition("]")[0]
        bounds = {sign: int(number) for sign, number in _BOUND.findall(facets)}
        starts = [number + (sign == ">") for sign, number in bounds.items() if ">" in sign]
        stops = [number + (sign == "<=") for sign, number in bounds.items() if "<" in sign]
        if not starts or not stops:
            raise InputError(str(path), f"the range {name} needs a lower and an upper bound")
        ranges.append(IdRange(name, owner, range(max(starts), min(stops))))
    return IdPolicy(prefix, int(digits), tuple(ranges))


def _find_annotation(text: str, prefix_name: str, local_name: str) -> str:
    """Return the first string or integer value of a property in `text`, or an empty string."""
    match = re.search(rf'(?:{prefix_name}:|{local_name}>?)\s*(?:"([^"]*)"|(\d+))', text)
    return (match[1] or match[2] or "") if match else ""
