"""Measures how the CPU time of `check` grows on generated ontologies of SNOMED CT's shape."""

import random
import resource
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

from benchmarks.harness import Figure, Quality, make_cli_command, measure_command

_CLASS_COUNTS = (10_000, 30_000, 90_000)
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdgklmnprt", "aou")]
_VOCABULARY_SIZE = 12_000
_EXTRA_PARENT_WEIGHTS = (0.5, 0.39, 0.11)
_TOP_LEVEL_FRACTION = 0.005
_SPECIALIZATION_PROBABILITY = 0.3
_AGENT_PROBABILITY = 0.26
_MODIFIER_PROBABILITY = 0.6
_DEFINITION_PROBABILITY = 0.35


class _Hierarchy:
    """A random acyclic hierarchy, whose depth is logarithmic in the number of `classes`."""

    def __init__(self, classes: range, generator: random.Random) -> None:
        self.classes, self._generator = classes, generator
        self.parents_of: dict[int, list[int]] = {classes[0]: []}
        self._children_of: dict[int, list[int]] = defaultdict(list)
        for index, child in enumerate(classes[1:], start=1):
            parent = classes[int(index * generator.random() ** (1 / 3))]
            siblings = [c for p in self.parents_of[parent] for c in self._children_of[p]]
            [extra_count] = generator.choices(range(3), _EXTRA_PARENT_WEIGHTS)
            others = [each for each in dict.fromkeys(siblings) if each != parent]
            extra_parents = generator.sample(others, min(extra_count, len(others)))
            self.parents_of[child] = [parent, *extra_parents]
            self._children_of[parent].append(child)

    def sample_filler(self, inherited: int | None) -> int:
        """Return `inherited` or one of its children; any class if `inherited` is None."""
        if inherited is None:
            return self._generator.choice(self.classes)
        if self._generator.random() < _SPECIALIZATION_PROBABILITY:
            return self._generator.choice(self._children_of[inherited] or [inherited])
        return inherited


def generate_snomed_like(class_count: int, seed: int = 0) -> Iterator[str]:
    """Yield the lines of an ontology of `class_count` classes, in functional syntax.

    Two thirds are disorders with multiple parents and a role group, whose site and morphology are
    those of the first parent or more specific, except at the top level. A disorder's label names
    both fillers.
    """
    generator = random.Random(seed)
    words = generator.sample(list(map("".join, product(_SYLLABLES, repeat=3))), _VOCABULARY_SIZE)
    sites = _Hierarchy(range(class_count // 4), generator)
    morphologies = _Hierarchy(range(class_count // 4, class_count // 3), generator)
    disorders = _Hierarchy(range(class_count // 3, class_count), generator)
    yield "Prefix(:=<http://snomed.example/id/>)"
    yield "Ontology(<http://snomed.example/id/>"
    for name in ("roleGroup", "findingSite", "morphology", "agent"):
        yield f"Declaration(ObjectProperty(:{name}))"
    label_of: dict[int, str] = {}
    for term, parents in (sites.parents_of | morphologies.parents_of).items():
        label_of[term] = " ".join(generator.sample(words, 2))
        yield from (f"SubClassOf(:{term} :{parent})" for parent in parents)
    root, *descendants = disorders.classes
    label_of[root] = "disorder"
    fillers_of: dict[int, tuple[int, int]] = {}
    for term in descendants:
        parents = disorders.parents_of[term]
        is_top_level = term - root <= _TOP_LEVEL_FRACTION * len(descendants) or parents[0] == root
        inherited_site, inherited_morphology = (
            (None, None) if is_top_level else fillers_of[parents[0]]
        )
        site = sites.sample_filler(inherited_site)
        morphology = morphologies.sample_filler(inherited_morphology)
        fillers_of[term] = site, morphology
        attributes = {"findingSite": site, "morphology": morphology}
        if generator.random() < _AGENT_PROBABILITY:
            attributes["agent"] = generator.choice(morphologies.classes)
        label_of[term] = f"{label_of[morphology]} of {label_of[site]}"
        if generator.random() < _MODIFIER_PROBABILITY:
            label_of[term] = f"{generator.choice(words)} {label_of[term]}"
        is_defined = generator.random() < _DEFINITION_PROBABILITY
        axiom_type = "EquivalentClasses" if is_defined else "SubClassOf"
        yield f"{axiom_type}(:{term} {_format_disorder(parents, attributes)})"
    for term, label in label_of.items():
        yield f"Declaration(Class(:{term}))"
        yield f'AnnotationAssertion(rdfs:label :{term} "{label}"@en)'
    yield ")"


def _format_disorder(parents: list[int], attributes: dict[str, int]) -> str:
    genera = " ".join(f":{parent}" for parent in parents)
    group = " ".join(f"ObjectSomeValuesFrom(:{p} :{filler})" for p, filler in attributes.items())
    role_group = f"ObjectSomeValuesFrom(:roleGroup ObjectIntersectionOf({group}))"
    return f"ObjectIntersectionOf({genera} {role_group})"


def _measure_check_seconds(class_count: int) -> float:
    """Return the CPU time of `check` on a generated ontology, from process start."""
    with tempfile.TemporaryDirectory(prefix="ontoatlas-benchmark-") as name:
        path = Path(name) / "snomed-like.ofn"
        path.write_text("\n".join(generate_snomed_like(class_count)), encoding="utf-8")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        measure_command(make_cli_command("check", path), path.parent, statuses=(0, 1))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_check_growth() -> Iterator[Figure]:
    """Yield the time at each of `_CLASS_COUNTS`, and the ratio of each time to the previous one."""
    seconds_of = {count: _measure_check_seconds(count) for count in _CLASS_COUNTS}
    for count, seconds in seconds_of.items():
        yield Figure(f"CPU seconds, {count:,} classes", seconds)
    for small, large in pairwise(_CLASS_COUNTS):
        ratio = seconds_of[large] / seconds_of[small]
        yield Figure(f"growth, {small:,} to {large:,}", ratio, must=3.6, lower_is_better=True)


CASES = [Quality("check-snomed-like", measure_check_growth, long=True)]
