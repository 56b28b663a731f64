"""Checks terms against the DOSDP patterns that the ontology's editors wrote."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.differences import find_single_difference, get_innermost_filler
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.names import LINKING_WORDS, Words, parse_name
from ontoatlas.mining.deviations.reporting import build_error, build_finding
from ontoatlas.model.design_patterns import DesignPattern, PatternRow
from ontoatlas.model.expression import UNORDERED, Op
from ontoatlas.reasoning.concepts import Concepts

_ROW_CONFIDENCE = 0.95
_LABEL_CONFIDENCE = 0.8
_CONFIDENCE_IF = {True: _LABEL_CONFIDENCE, False: 0.5}
"""By whether a finding that rests on the label is corroborated."""
_AXIOMS_NOT_LOADED = "Axioms that a DOSDP row generates and that are not loaded"

type _Bindings = dict[int, int]
"""The filler of each variable."""


@dataclass(frozen=True)
class _Pattern:
    """A design pattern as concepts."""

    source: DesignPattern
    ranges: dict[int, int]
    definitions: list[int]
    superclasses: list[int]
    label_segments: list[Words]
    """The fixed words before, between and after `label_variables`."""
    label_variables: list[int]


def check_design_patterns(
    context: OntologyContext, patterns: Sequence[DesignPattern]
) -> tuple[list[Finding], list[str]]:
    """Return the findings, and notes that count what could not be checked."""
    if not patterns:
        return [], []
    checker = _PatternChecker(context, [_compile_pattern(context.concepts, p) for p in patterns])
    findings = [*checker.check_rows(), *checker.check_labelled_terms()]
    return findings, [f"{reason}: {count:,}." for reason, count in checker.skipped_counts.items()]


def _compile_pattern(concepts: Concepts, pattern: DesignPattern) -> _Pattern:
    return _Pattern(
        pattern,
        ranges={
            concepts.intern_leaf(Op.VARIABLE, name): concepts.intern_tree(expression)
            for name, expression in pattern.ranges.items()
            if expression
        },
        definitions=list(map(concepts.intern_tree, pattern.definitions)),
        superclasses=list(map(concepts.intern_tree, pattern.superclasses)),
        label_segments=[parse_name(text).words for text in pattern.label_text.split("%s")],
        label_variables=[concepts.intern_leaf(Op.VARIABLE, v) for v in pattern.label_variables],
    )


class _PatternChecker:
    def __init__(self, context: OntologyContext, patterns: list[_Pattern]) -> None:
        self._context, self._concepts, self._patterns = context, context.concepts, patterns
        self._generated_definitions: dict[int, set[int]] = defaultdict(set)
        """For each term in a table, the definitions that its rows generate."""
        imported = context.ontology.imported
        self._imported_iris = set(imported.terms["iri"].to_pylist()) if imported else set()
        context.reasoner.classify_concepts([r for p in patterns for r in p.ranges.values()])
        self.skipped_counts: Counter[str] = Counter()

    def check_rows(self) -> Iterator[Finding]:
        context, concepts = self._context, self._concepts
        rows = []
        for pattern in self._patterns:
            for row in pattern.source.rows:
                term = concepts.intern_leaf(Op.CLASS, row.term)
                if not context.is_reportable(term):
                    self.skipped_counts["DOSDP rows whose class is obsolete or not loaded"] += 1
                    continue
                bindings = {
                    concepts.intern_leaf(Op.VARIABLE, name): concepts.intern_leaf(Op.CLASS, iri)
                    for name, iri in row.fillers.items()
                }
                definitions = self._instantiate_concepts(pattern.definitions, bindings)
                self._generated_definitions[term].update(definitions)
                rows.append((pattern, row, term, bindings))
        for pattern, row, term, bindings in rows:
            yield from self._check_fillers(pattern, row, term, bindings)
            if context.replacements_of.keys().isdisjoint(bindings.values()):
                yield from self._check_generated_axioms(pattern, row, term, bindings)

    def check_labelled_terms(self) -> Iterator[Finding]:
        """Yield the findings on the terms that no table defines, but have a pattern's label."""
        patterns = [p for p in self._patterns if p.definitions and p.label_variables]
        for term in self._context.terms:
            if not self._generated_definitions.get(term):
                words = self._context.names.label_of[term].words
                parses = [
                    (pattern, spans)
                    for pattern in patterns
                    for spans in _match_label(pattern.label_segments, words)
                ]
                if parses:
                    findings = self._check_labelled_term(term, parses)
                    yield from sorted(findings, key=lambda finding: -finding.confidence)[:1]

    def _check_fillers(
        self, pattern: _Pattern, row: PatternRow, term: int, bindings: _Bindings
    ) -> Iterator[Finding]:
        context = self._context
        for variable, filler in bindings.items():
            if filler in context.replacements_of:
                yield self._report_obsolete_filler(row, term, variable, filler)
            elif (is_in_range := self._is_in_range(pattern, variable, filler)) is None:
                self.skipped_counts["DOSDP fillers whose range or ancestors are not loaded"] += 1
            elif not is_in_range:
                yield self._report_range(pattern, term, variable, filler, row.location)

    def _check_generated_axioms(
        self, pattern: _Pattern, row: PatternRow, term: int, bindings: _Bindings
    ) -> Iterator[Finding]:
        """Yield a finding for each axiom of `row` that `term` has in another form.

        An absent axiom is only counted, because the generated file may not be loaded.
        """
        context, concepts = self._context, self._concepts
        definitions = context.definitions.get(term, {})
        unexplained = [d for d in definitions if d not in self._generated_definitions[term]]
        for expected in self._instantiate_concepts(pattern.definitions, bindings):
            if expected in definitions:
                continue
            if unexplained:
                conjuncts = set(concepts.get_conjuncts(expected))
                stated = min(
                    unexplained, key=lambda d: len(conjuncts ^ {*concepts.get_conjuncts(d)})
                )
                unexplained.remove(stated)
                yield self._report_near_miss(term, stated, expected, row.location, _ROW_CONFIDENCE)
            else:
                self.skipped_counts[_AXIOMS_NOT_LOADED] += 1
        for expected in self._instantiate_concepts(pattern.superclasses, bindings):
            missing = [
                c for c in concepts.get_conjuncts(expected) if not context.is_subsumed(term, c)
            ]
            similar = [
                stated
                for conjunct in missing
                for stated in context.necessary.get(term, ())
                if concepts.operands[stated] and find_single_difference(concepts, stated, conjunct)
            ]
            if similar:
                # Both axioms may be true, so there is no repair.
                yield build_finding(
                    context,
                    Rule.PATTERN_NEAR_MISS,
                    term,
                    message=f"{row.location} generates the superclass "
                    f"{context.format_concept(expected)}; this term has "
                    f"{context.format_concept(similar[0])} instead.",
                    confidence=_ROW_CONFIDENCE,
                    examples=(),
                    discriminator=expected,
                )
            elif missing:
                self.skipped_counts[_AXIOMS_NOT_LOADED] += 1

    def _check_labelled_term(
        self, term: int, parses: list[tuple[_Pattern, tuple[Words, ...]]]
    ) -> Iterator[Finding]:
        definitions = self._context.definitions.get(term, {})
        instances = [
            (pattern, bindings)
            for pattern in self._patterns
            for shape, body in product(pattern.definitions, definitions)
            for bindings in _match_concept(self._concepts, shape, body, {})
        ]
        valid = [each for each in instances if not self._find_range_violations(*each)]
        for pattern, spans in parses:
            own_bindings = [bindings for each, bindings in instances if each is pattern]
            for bindings in () if valid else own_bindings:
                for variable in self._find_range_violations(pattern, bindings):
                    yield self._report_range(pattern, term, variable, bindings[variable], "")
            # An instance of another pattern is no near miss of this one.
            if (own_bindings or not valid) and len(definitions) <= 1:
                for bindings in self._find_label_bindings(term, pattern, spans):
                    yield from self._compare_definition(term, pattern, bindings)

    def _find_label_bindings(
        self, term: int, pattern: _Pattern, spans: tuple[Words, ...]
    ) -> Iterator[_Bindings]:
        """Yield the bindings in range whose fillers are labelled `spans`. Where no class has such a
        label, an unlabelled class in the definition of `term` may be the filler.
        """
        names = self._context.names
        unlabelled = [
            entity
            for body in self._context.definitions.get(term, ())
            for entity in self._concepts.get_named_entities(body)
            if entity not in names.label_of
        ]
        for fillers in product(*(names.concepts_by_label.get(span, unlabelled) for span in spans)):
            bindings = dict(zip(pattern.label_variables, fillers, strict=True))
            if term not in fillers and not self._find_range_violations(pattern, bindings):
                yield bindings

    def _compare_definition(
        self, term: int, pattern: _Pattern, bindings: _Bindings
    ) -> Iterator[Finding]:
        """Yield a finding if `term` lacks the definition for `bindings`, or differs from it in one
        conjunct.
        """
        context, concepts = self._context, self._concepts
        generated = self._instantiate_concepts(pattern.definitions, bindings)
        stated = next(iter(context.definitions.get(term, ())), None)
        if not generated or stated in generated:
            return
        expected = generated[0]
        source = f"The pattern {pattern.source.name}, whose label this term has,"
        if stated is None:
            yield build_finding(
                context,
                Rule.MISSING_DEFINITION,
                term,
                message=f"{source} generates a logical definition; this term has none.",
                confidence=_CONFIDENCE_IF[context.is_subsumed(term, expected)],
                examples=(),
                add=[concepts.intern_node(Op.EQUIVALENT_CLASSES, term, expected)],
                group=f"the pattern {pattern.source.name}",
            )
            return
        left, right = (set(concepts.get_conjuncts(each)) for each in (stated, expected))
        if len(left - right) <= 1 and len(right - left) == 1:
            difference = find_single_difference(concepts, stated, expected)
            is_labelled = all(filler in context.names.label_of for filler in bindings.values())
            if difference and difference.rule is Rule.WRONG_FILLER:
                # A related or unknown class may be deliberate.
                filler = get_innermost_filler(concepts, difference.stated)
                is_known = is_labelled and filler in context.names.label_of
                is_certain = is_known and context.is_unconnected(term, difference)
            else:
                has_keyword = any(set(words) - LINKING_WORDS for words in pattern.label_segments)
                is_narrower = context.is_subsumed(stated, expected)
                is_certain = has_keyword and (is_labelled or bool(difference)) and not is_narrower
            yield self._report_near_miss(term, stated, expected, source, _CONFIDENCE_IF[is_certain])

    def _instantiate_concepts(self, shapes: list[int], bindings: _Bindings) -> list[int]:
        """Return `shapes` with the fillers of `bindings`, except those with an unbound variable."""
        concepts = self._concepts
        return [
            concepts.intern_node(Op.AND, *concepts.get_conjuncts(body))
            for body in (concepts.replace_concepts(shape, bindings) for shape in shapes)
            if all(concepts.op[c] is not Op.VARIABLE for c in concepts.iter_subexpressions(body))
        ]

    def _find_range_violations(self, pattern: _Pattern, bindings: _Bindings) -> list[int]:
        return [
            v for v, filler in bindings.items() if self._is_in_range(pattern, v, filler) is False
        ]

    def _is_in_range(self, pattern: _Pattern, variable: int, filler: int) -> bool | None:
        """Return whether `filler` is in the range of `variable`; None if that is not known."""
        context = self._context
        if variable not in pattern.ranges:
            return None
        if context.is_subsumed(filler, pattern.ranges[variable]):
            return True
        classes = [*context.reasoner.get_subsumers(filler)]
        classes += self._concepts.get_named_entities(pattern.ranges[variable])
        is_unknown = any(
            context.is_opaque(each)
            and each != context.reasoner.thing
            and self._concepts.value[each] not in self._imported_iris
            for each in classes
        )
        return None if is_unknown else False

    def _report_obsolete_filler(
        self, row: PatternRow, term: int, variable: int, filler: int
    ) -> Finding:
        context, name = self._context, self._concepts.value[variable]
        message = (
            f"{row.location}: `{name}` is {context.format_reference(filler)}, which is obsolete"
        )
        if (replacement := context.find_replacement(filler)) is not None:
            message += f" and replaced by {context.format_reference(replacement)}"
        finding = build_error(
            context,
            Rule.OBSOLETE_FILLER,
            term,
            message + ".",
            (),
            discriminator=self._concepts.value[filler],
        )
        return replace(finding, evidence=(row.location,))

    def _report_range(
        self, pattern: _Pattern, term: int, variable: int, filler: int, location: str
    ) -> Finding:
        context = self._context
        return build_finding(
            context,
            Rule.FILLER_OUT_OF_RANGE,
            term,
            message=f"In {location or f'the pattern {pattern.source.name}'}, "
            f"`{self._concepts.value[variable]}` must be a subclass of "
            f"{context.format_concept(pattern.ranges[variable])}; "
            f"{context.format_reference(filler)} is not, even by inference.",
            confidence=_ROW_CONFIDENCE if location else _LABEL_CONFIDENCE,
            examples=(),
            discriminator=filler,
        )

    def _report_near_miss(
        self, term: int, stated: int, expected: int, source: str, confidence: float
    ) -> Finding:
        context = self._context
        axiom = context.definitions[term][stated]
        return build_finding(
            context,
            Rule.PATTERN_NEAR_MISS,
            term,
            message=f"{source} generates {context.format_concept(expected)}; this term is "
            f"{context.format_concept(stated)}.",
            confidence=confidence,
            examples=(),
            add=[self._concepts.replace_concepts(axiom, {stated: expected})],
            remove=[axiom],
        )


def _match_label(segments: Sequence[Words], words: Words) -> Iterator[tuple[Words, ...]]:
    """Yield each way to fill the gaps between `segments` so that they spell `words`."""
    first, *remaining = segments
    if words[: len(first)] != first:
        return
    words = words[len(first) :]
    if not remaining:
        yield from () if words else [()]
        return
    for end in range(1, len(words) + 1):
        for spans in _match_label(remaining, words[end:]):
            yield words[:end], *spans


def _match_concept(
    concepts: Concepts, shape: int, concept: int, bindings: _Bindings
) -> Iterator[_Bindings]:
    """Yield each extension of `bindings`, by named entities, that turns `shape` into `concept`."""
    op, shape_operands, operands = (
        concepts.op[shape],
        *map(concepts.operands.__getitem__, (shape, concept)),
    )
    if op is Op.VARIABLE:
        if not operands and bindings.get(shape, concept) == concept:
            yield bindings | {shape: concept}
    elif shape == concept:
        yield bindings
    elif shape_operands and op is concepts.op[concept] and len(shape_operands) == len(operands):
        yield from _match_operands(concepts, shape_operands, operands, bindings, op in UNORDERED)


def _match_operands(
    concepts: Concepts,
    shapes: tuple[int, ...],
    operands: tuple[int, ...],
    bindings: _Bindings,
    is_unordered: bool,
) -> Iterator[_Bindings]:
    if not shapes:
        yield bindings
        return
    for index in range(len(operands) if is_unordered else 1):
        remaining = operands[:index] + operands[index + 1 :]
        for extended in _match_concept(concepts, shapes[0], operands[index], bindings):
            yield from _match_operands(concepts, shapes[1:], remaining, extended, is_unordered)
