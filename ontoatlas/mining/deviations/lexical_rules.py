"""Lexical rules: a label predicts an axiom, as "X morphogenesis" is part of "X development"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.differences import get_innermost_filler
from ontoatlas.mining.deviations.expectations import (
    MIN_CONFORMING_FRACTION,
    MIN_SUPPORT,
    ErrorModel,
    Expectation,
    partition_members,
)
from ontoatlas.mining.deviations.finding import Rule
from ontoatlas.mining.deviations.names import (
    LINKING_WORDS,
    NEGATIONS,
    Span,
    Words,
    format_label_pattern,
)
from ontoatlas.mining.deviations.parameters import load_parameters
from ontoatlas.model.expression import Op

_MAX_AFFIX_WORDS = 4
_WILDCARD = "…"
_MIN_STATED_FRACTION = 0.15


class Affixes(NamedTuple):
    """The words around the span that two labels have in common.

    `prefix` may start with `_WILDCARD`, which matches any words.
    """

    prefix: Words
    suffix: Words

    def wrap_words(self, words: Words) -> Words:
        return (*self.prefix, *words, *self.suffix)


class LexicalRule(NamedTuple):
    """A term with the affixes `source` has the atom `shape` on the term with `target`."""

    source: Affixes
    target: Affixes
    shape: int
    """The atom, with a variable for the target term."""


_NO_AFFIXES = Affixes((), ())
type _Member = tuple[int, Span]
"""A term, and the span of its label between the affixes."""


def find_lexical_expectations(context: OntologyContext) -> Iterator[Expectation]:
    concepts = context.concepts
    variable = concepts.intern_leaf(Op.VARIABLE, "X")
    stated_counts = _count_stated_rules(context, variable)
    rules = [rule for rule, count in stated_counts.items() if count >= MIN_SUPPORT]
    members = _find_members(context, {rule.source for rule in rules})
    for rule in rules:
        group_size = _count_applicable_members(context, rule, members[rule.source])
        if stated_counts[rule] < _MIN_STATED_FRACTION * group_size:
            continue
        atom_of = _predict_atoms(context, rule, members[rule.source], variable)
        partition = partition_members(context, atom_of)
        if partition and _is_general(context, rule, members[rule.source], *partition):
            error_model = _load_error_model(predicts_parent=rule.shape == variable)
            inexact_matches = _find_inexact_matches(context, rule, partition[1])
            group, claim = _format_group_and_claim(context, rule, *next(iter(partition[0].items())))
            yield Expectation(context, group, claim, *partition, error_model, inexact_matches)


def _load_error_model(*, predicts_parent: bool) -> ErrorModel:
    parameters = load_parameters()
    if predicts_parent:
        return ErrorModel(Rule.MISSING_PARENT, parameters.parent_error_rate)
    return ErrorModel(
        Rule.MISSING_RESTRICTION, parameters.restriction_error_rate, parameters.ambiguity_factor
    )


def _find_inexact_matches(
    context: OntologyContext, rule: LexicalRule, atom_of: dict[int, int]
) -> set[int]:
    """Return the terms whose filler's label has a word that `rule` does not predict."""
    label = context.names.label_of
    return {
        term
        for term, atom in atom_of.items()
        if set(label[get_innermost_filler(context.concepts, atom)].words)
        - set(rule.target.wrap_words(label[term].words))
    }


def _format_group_and_claim(
    context: OntologyContext, rule: LexicalRule, term: int, atom: int
) -> tuple[str, str]:
    """Return the group and its claim as text, spelled as in the label of `term`."""

    def format_pattern(affixes: Affixes, example: int) -> str:
        words = context.names.label_of[example].words
        if _WILDCARD in affixes.prefix:
            return " ".join(affixes.wrap_words(("X",)))
        return format_label_pattern(
            context.get_label(example),
            {(len(affixes.prefix), len(words) - len(affixes.suffix)): "X"},
        )

    target_term = get_innermost_filler(context.concepts, atom)
    filler = "X" if rule.target == _NO_AFFIXES else f"'{format_pattern(rule.target, target_term)}'"
    verb = "have" if context.concepts.operands[rule.shape] else "are subclasses of"
    claim = context.format_concept(rule.shape).replace("?X", filler)
    return f"terms named '{format_pattern(rule.source, term)}'", f"{verb} {claim}"


def _count_stated_rules(context: OntologyContext, variable: int) -> Counter[LexicalRule]:
    concepts, label = context.concepts, context.names.label_of
    counts: Counter[LexicalRule] = Counter()
    for term in context.terms:
        for atom in context.get_atoms(term):
            target_term = get_innermost_filler(concepts, atom)
            if target_term in label:
                for source, target in _find_affix_pairs(
                    label[term].words, label[target_term].words
                ):
                    counts[
                        LexicalRule(
                            source, target, concepts.replace_concepts(atom, {target_term: variable})
                        )
                    ] += 1
    return counts


def _find_affix_pairs(source: Words, target: Words) -> list[tuple[Affixes, Affixes]]:
    """Return the pairs of affixes that turn `source` into `target` and preserve one span."""
    size, pairs = len(target), []
    if target[0] in source and size < len(source):
        for start in range(len(source) - size, -1, -1):
            if source[start : start + size] == target:
                affixes = Affixes(source[:start], source[start + size :])
                if max(map(len, affixes)) <= _MAX_AFFIX_WORDS:
                    pairs.append((affixes, _NO_AFFIXES))
                if not affixes.suffix:
                    pairs += [
                        (wildcard_affixes, _NO_AFFIXES)
                        for wildcard_affixes in _find_wildcard_affixes(source, start)
                    ]
                return pairs
    prefix_length, suffix_length = (
        _count_common_prefix(source, target),
        _count_common_prefix(source[::-1], target[::-1]),
    )
    if (
        prefix_length
        and max(len(source), size) - prefix_length <= _MAX_AFFIX_WORDS
        and prefix_length < len(source)
    ):
        pairs.append((Affixes((), source[prefix_length:]), Affixes((), target[prefix_length:])))
    if (
        suffix_length
        and max(len(source), size) - suffix_length <= _MAX_AFFIX_WORDS
        and suffix_length < len(source)
    ):
        pairs.append((Affixes(source[:-suffix_length], ()), Affixes(target[:-suffix_length], ())))
    return pairs


def _find_wildcard_affixes(words: Words, start: int) -> list[Affixes]:
    """Return affixes such as "… of X" and "… involved in X", if a linking word precedes `start`."""
    if words[start - 1] not in LINKING_WORDS:
        return []
    return [Affixes((_WILDCARD, *words[start - n : start]), ()) for n in (1, 2) if start > n]


def _count_common_prefix(left: Words, right: Words) -> int:
    count = 0
    for left_word, right_word in zip(left, right, strict=False):
        if left_word != right_word:
            break
        count += 1
    return count


def _find_members(
    context: OntologyContext, affix_set: set[Affixes]
) -> dict[Affixes, list[_Member]]:
    """Map each of `affix_set` to the terms whose label has those affixes, with the span between."""
    affixes_by_prefix: dict[Words, dict[Words, Affixes]] = defaultdict(dict)
    for affixes in affix_set:
        affixes_by_prefix[affixes.prefix][affixes.suffix] = affixes
    members = defaultdict(list)
    for term in context.terms:
        words = context.names.label_of[term].words
        size = len(words)
        for start in range(min(size, _MAX_AFFIX_WORDS + 1)):
            if affixes_by_suffix := affixes_by_prefix.get(words[:start]):
                for end in range(max(start + 1, size - _MAX_AFFIX_WORDS), size + 1):
                    if words[end:] in affixes_by_suffix:
                        members[affixes_by_suffix[words[end:]]].append((term, (start, end)))
        for start in range(2, size):
            for affixes in _find_wildcard_affixes(words, start):
                if affixes in affix_set and NEGATIONS.isdisjoint(words[:start]):
                    members[affixes].append((term, (start, size)))
    return members


def _count_applicable_members(
    context: OntologyContext, rule: LexicalRule, members: list[_Member]
) -> int:
    label, labelled = context.names.label_of, context.names.concepts_by_label
    prefix, suffix = rule.target
    return sum(prefix + label[term].words[a:b] + suffix in labelled for term, (a, b) in members)


def _predict_atoms(
    context: OntologyContext, rule: LexicalRule, members: list[_Member], variable: int
) -> dict[int, int]:
    """Map each of `members` to the atom that `rule` predicts.

    A match by synonym counts only if the term satisfies it, so it never yields an exception.
    """
    names = context.names

    @cache
    def build_atom(filler: int) -> int:
        return context.concepts.replace_concepts(rule.shape, {variable: filler})

    atom_of: dict[int, int] = {}
    for term, (start, end) in members:
        name = names.label_of[term]
        exact_matches = candidates = names.concepts_by_label.get(
            rule.target.wrap_words(name.words[start:end]), []
        )
        if rule.target == _NO_AFFIXES:
            candidates = names.get_concepts_by_stems(name.stems[start:end])
            exact_matches = exact_matches or [
                c for c in candidates if names.is_noun_of(c, name, (start, end))
            ]
        fillers = [c for c in candidates if c != term]
        atoms = map(build_atom, fillers)
        if len(fillers) == len(exact_matches) == 1:
            atom_of.setdefault(term, next(atoms))
        elif (
            entailed := next(filter(partial(context.is_subsumed, term), atoms), None)
        ) is not None:
            atom_of[term] = entailed
        elif len(exact_matches) == 1 and exact_matches[0] in fillers:
            atom_of.setdefault(term, build_atom(exact_matches[0]))
    return atom_of


def _is_general(
    context: OntologyContext,
    rule: LexicalRule,
    members: list[_Member],
    conforming: dict[int, int],
    exceptions: dict[int, int],
) -> bool:
    """Return whether a rule such as "… of X" holds after most words, not only one frequent word."""
    if _WILDCARD not in rule.source.prefix:
        return True
    label = context.names.label_of
    preceding_word = {
        term: label[term].words[start - len(rule.source.prefix)] for term, (start, _) in members
    }
    conforming_words, exception_words = (
        {preceding_word[term] for term in terms} for terms in (conforming, exceptions)
    )
    return len(conforming_words) >= max(
        MIN_SUPPORT, MIN_CONFORMING_FRACTION * len(conforming_words | exception_words)
    )
