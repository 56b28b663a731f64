"""The options of a build."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from ontoatlas.model.errors import AtlasError

_POLICIES = ("popularity", "structural", "all", "none")


def _declare_option(
    default: Any, doc: str, metavar: str | None = None, minimum: int | None = None
) -> Any:
    return field(default=default, metadata={"doc": doc, "metavar": metavar, "minimum": minimum})


@dataclass(frozen=True)
class Options:
    """The options of a build. Values are JSON scalars, since they are stored in the manifest and
    hashed into cache keys.

    Each field is also an option of `ontoatlas build` and a keyword of `Atlas.build`.
    """

    min_support: int | str | None = _declare_option(
        None, "The minimum axioms in a pattern. [default: 1%, clamped to between 3 and 25]", "N|P%"
    )
    frame_support: int | None = _declare_option(
        None, "The minimum number of classes in a frame pattern. [default: 4]", "N", minimum=1
    )
    corpus_support: int | None = _declare_option(
        None, "The minimum ontologies in a corpus pattern. [default: 1%, at least 2]", "N", 1
    )
    policy: str = _declare_option(
        "popularity",
        "The replacement policy, which abstracts axioms for regularities: popularity, structural, "
        "all or none.",
        "NAME",
    )
    annotations: bool = _declare_option(
        False, "In regularities, count every term's annotations too."
    )
    paper_rules: bool = _declare_option(
        False, "Mine components and topics by their papers' rules only."
    )
    component_count: int | None = _declare_option(
        None, "The number of components. [default: chosen from the corpus]", "N", minimum=1
    )
    boundary: int = _declare_option(
        3, "The maximum distance between a topic's predicates.", "N", minimum=1
    )
    broad_matches: bool = _declare_option(
        False, "In topics, let skos:broadMatch join concepts too."
    )
    match_names: bool = _declare_option(
        True, "In topics, merge classes with equal names into one concept."
    )
    max_predicate_patterns: int = _declare_option(
        10_000,
        "The maximum share patterns stored of each kind; a fifth as many connectors.",
        "N",
        minimum=0,
    )
    match_individuals: bool = _declare_option(False, "In alignments, match individuals too.")
    embeddings: str | None = _declare_option(
        None, "In alignments, add a sentence model: default, a hub name or a directory.", "MODEL"
    )

    def __post_init__(self) -> None:
        self.compute_support_threshold(tree_count=0)
        if self.policy not in _POLICIES:
            raise AtlasError(f"there is no policy {self.policy!r}; use {', '.join(_POLICIES)}")
        for option in fields(self):
            value, minimum = getattr(self, option.name), option.metadata["minimum"]
            if minimum is None or value is option.default:
                continue
            if type(value) is not int or value < minimum:
                name = option.name.replace("_", "-")
                raise AtlasError(f"{name} must be an integer of at least {minimum}, got {value!r}")

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Options:
        """Return the options in `values`; raise `AtlasError` for an unknown name."""
        names = [option.name for option in fields(cls)]
        if unknown := sorted(set(values) - set(names)):
            raise AtlasError(f"a build has no option {unknown[0]!r}; it has {', '.join(names)}")
        return cls(**values)

    def compute_support_threshold(self, tree_count: int) -> int:
        """Return `min_support` as an absolute count, for `tree_count` trees."""
        if self.min_support is None:
            return min(max(math.ceil(tree_count / 100), 3), 25)
        text = str(self.min_support).strip()
        if re.fullmatch("[0-9]{1,18}", text) and int(text) >= 1:
            return int(text)
        percentage = re.fullmatch(r"([0-9]{0,3}\.?[0-9]{1,18}) ?%", text)
        if percentage and 0 < Fraction(percentage[1]) <= 100:
            return max(math.ceil(tree_count * Fraction(percentage[1]) / 100), 1)
        raise AtlasError(
            "the minimum support must be a positive integer, or a percentage above 0% and up to "
            f"100%, such as 5 or 2%, got {text!r}"
        )
