"""Instantiates a stored template for a proposed new term."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log1p
from string import Formatter
from typing import Any

from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.lexicon.tokenizer import extract_content_words
from ontoatlas.mining.parents.text_vectors import split_name
from ontoatlas.mining.templates.label_parser import (
    LabelParse,
    LabelParser,
    Mention,
    SlotRange,
    TokenizedLabel,
)
from ontoatlas.mining.templates.name_index import NameIndex
from ontoatlas.mining.templates.text_templates import match_text_template, normalize_label
from ontoatlas.model.manchester import ManchesterRenderer

_VARIABLE_OR_QUOTED = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|<[^ >]*>|\?(\w+)""")


@dataclass(eq=False)
class TermProposal:
    template: Mapping[str, Any]
    """A row of the `templates` query."""
    reasons: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    sibling_count: int = 0
    shared_word_count: int = 0
    parse_score: float | None = None
    """The score of the label's parse; None unless the label is evidence for the template."""
    unexplained_words: list[str] = field(default_factory=list)
    """The words of the label that neither the template nor a filler accounts for."""
    filler_of: dict[str, str] = field(default_factory=dict)
    text_of: dict[str, str] = field(default_factory=dict)
    """The words of the label that stand for each variable."""
    hint_of: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_frame(cls, frame: Mapping[str, Any]) -> TermProposal:
        """Build a proposal from the frame pattern `frame`, which has no ranges and the subject
        `?x`.
        """
        (text,) = _substitute_variables([frame["text"]], {"x": "?term"})
        names = dict.fromkeys(_VARIABLE_OR_QUOTED.findall(text))
        variables = [f"?{name}: anything" for name in names if name not in ("", "term")]
        defaults = {
            "kind": "frame_pattern",
            "name_template": "",
            "definition_template": "",
            "ranges": [""] * len(variables),
            "usual_axioms": [],
            "examples": [],
        }
        reason = f"a frame pattern that {frame['subclasses']} of the parent's subclasses contain"
        template = {**frame, **defaults, "text": text, "variables": variables}
        return cls(template, [reason], sibling_count=frame["subclasses"])

    @cached_property
    def range_of(self) -> dict[str, str]:
        pairs = (declared[1:].split(": ", 1) for declared in self.template["variables"])
        return dict(pairs)

    @property
    def open_variables(self) -> list[str]:
        return [variable for variable in self.range_of if variable not in self.filler_of]

    @property
    def is_complete(self) -> bool:
        """Whether every slot is filled, and the template expresses all words of the label."""
        return self.parse_score is not None and not (self.open_variables or self.unexplained_words)

    @property
    def rank(self) -> tuple[float, ...]:
        """A sort key; the best proposal has the lowest."""
        return (
            self.parse_score is None,
            -(self.parse_score or 0) - log1p(self.sibling_count),
            -self.shared_word_count,
            -self.template["support"],
        )

    def set_filler(self, variable: str, iri: str, parser: LabelParser) -> None:
        self.filler_of[variable] = iri
        if not parser.is_in_range(iri, self._slot_range_of[variable]):
            name = parser.names.get_name(iri)
            self.reasons.append(f"{name!r} is not known to be in the range of ?{variable}")

    def parse_label(self, label: str, tokenized: TokenizedLabel, parser: LabelParser) -> None:
        """Bind the open variables that `label` names, and set `parse_score` if it is evidence."""
        presets = [self.filler_of.get(variable) for variable in self.range_of]
        ranges = list(self._slot_range_of.values())
        parse = parser.parse_label(tokenized, self.template["id"], ranges, presets)
        if parse is None or not (_is_evidence(parse) or any(presets)):
            return
        words = split_name(label)
        self.parse_score = parse.score
        self.unexplained_words = _select_words(words, parse.unexplained_positions)
        for variable, mention in zip(self.range_of, parse.mentions, strict=True):
            if text := " ".join(_select_words(words, mention.positions)):
                self.text_of[variable] = text
            if mention.filler:
                self.filler_of[variable] = mention.filler
        if slot_texts := self._match_name_template(label):
            self.reasons.append("the label fits its name template")
            self.text_of |= {
                variable: text
                for variable, text in slot_texts.items()
                if " ".join(split_name(text)) == self.text_of.get(variable)
            }
        elif parse.fixed_positions:
            usual_words = ", ".join(_select_words(words, parse.fixed_positions))
            self.reasons.append(f"its terms' labels have the words {usual_words}")
        elif _is_evidence(parse):
            self.reasons.append("the label names a filler")
        for variable, mention in zip(self.range_of, parse.mentions, strict=True):
            self._describe_mention(variable, mention, tokenized, parser)
        if self.unexplained_words:
            self.reasons.append(f"it does not express {', '.join(self.unexplained_words)}")

    def count_shared_words(self, label: str) -> int:
        """Record and return the number of words of `label` that the template's axioms have."""
        constants = _VARIABLE_OR_QUOTED.sub(lambda m: "" if m[1] else m[0], self.template["text"])
        stems = _collect_stems(constants) - _collect_stems("SubClassOf EquivalentTo")
        if shared := [word for word in extract_content_words(label) if stem_word(word) in stems]:
            self.reasons.append(f"it has the words {', '.join(shared)}")
        self.shared_word_count = len(shared)
        return len(shared)

    def to_row(self, label: str | None, names: NameIndex) -> dict[str, Any]:
        template = self.template
        renderer = ManchesterRenderer({iri: names.get_name(iri) for iri in self.filler_of.values()})
        rendered = {name: renderer.render_name(iri) for name, iri in self.filler_of.items()}
        if label:
            rendered["term"] = ManchesterRenderer({"": label}).render_name("")
        words = {name: self._get_filler_text(name, names) for name in self.range_of}
        return {
            "template": template["id"],
            "ontology": template["ontology"],
            "axioms": _substitute_variables(template["text"].split("\n"), rendered),
            "usual_axioms": _substitute_variables(template["usual_axioms"], rendered),
            "slots": [
                f"?{name}: {self.range_of[name]}{self.hint_of.get(name, '')}"
                for name in self.open_variables
            ],
            "fillers": self.filler_of,
            "name": template["name_template"].format_map(words),
            "definition": template["definition_template"].format_map(words),
            "reasons": self.reasons,
            "support": template["support"],
            "examples": self.examples or template["examples"],
        }

    @cached_property
    def _slot_range_of(self) -> dict[str, SlotRange]:
        ranges = {}
        for (variable, text), iris in zip(
            self.range_of.items(), self.template["ranges"], strict=True
        ):
            has_id_spaces = not iris and text.endswith(" terms")
            id_spaces = text.removesuffix(" terms").split(" or ") if has_id_spaces else []
            ranges[variable] = SlotRange(frozenset(iris.split()), frozenset(id_spaces))
        return ranges

    def _get_filler_text(self, variable: str, names: NameIndex) -> str:
        term = names.term_of.get(self.filler_of.get(variable, ""))
        return (term and term.label) or self.text_of.get(variable) or f"{{{variable}}}"

    def _match_name_template(self, label: str) -> dict[str, str]:
        """Return the text of each variable if `label` matches the name template's fixed words."""
        fields = list(Formatter().parse(self.template["name_template"]))
        if not extract_content_words(" ".join(text for text, *_ in fields)):
            return {}
        segments = tuple(
            segment
            for index, (text, name, _, _) in enumerate(fields)
            for segment in (text, index if name else "")
            if segment != ""
        )
        slot_texts = match_text_template(segments, normalize_label(label)) or {}
        return {str(fields[index][1]): text for index, text in slot_texts.items()}

    def _describe_mention(
        self, variable: str, mention: Mention, label: TokenizedLabel, parser: LabelParser
    ) -> None:
        """Record why `variable` is open, or why it has a filler whose name is not in the label."""
        names, text = parser.names, self.text_of.get(variable)
        if mention.filler and mention.source_term:
            self.reasons.append(
                f"{text!r} is read as {names.get_name(mention.filler)}, as in "
                f"{names.get_name(mention.source_term)!r}"
            )
        elif mention.alternatives:
            curies = (names.term_of[iri].curie for iri in mention.alternatives)
            self.hint_of[variable] = f" ({' or '.join(curies)})"
        elif text and not mention.filler:
            matches = names.find_matches(tuple(_select_words(label.stems, mention.positions)))
            self.hint_of[variable] = (
                f" ({text!r} is not known to be in this range)"
                if any(not match.term.is_obsolete for match in matches)
                else f" (the atlas has no term named {text!r})"
            )


def _is_evidence(parse: LabelParse) -> bool:
    return bool(parse.fixed_positions) or any(
        (mention.filler or mention.alternatives) and mention.positions for mention in parse.mentions
    )


def _select_words(words: Sequence[str], positions: Iterable[int]) -> list[str]:
    return [words[position] for position in sorted(positions)]


def _substitute_variables(axioms: Sequence[str], rendered: Mapping[str, str]) -> list[str]:
    return [_VARIABLE_OR_QUOTED.sub(lambda m: rendered.get(m[1], m[0]), text) for text in axioms]


def _collect_stems(text: str) -> set[str]:
    return set(map(stem_word, extract_content_words(text)))
