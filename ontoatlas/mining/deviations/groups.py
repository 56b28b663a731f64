"""Groups terms by keyword, parent or cluster, and finds the restrictions that nearly all have."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontoatlas.lexicon.wordnet import load_wordnet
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
from ontoatlas.mining.deviations.names import LINKING_WORDS, NEGATIONS, parse_name
from ontoatlas.mining.regularities import find_term_clusters
from ontoatlas.model.expression import Op

_QUALIFIER = ErrorModel(Rule.MISSING_RESTRICTION, error_rate=0.9)
_KEYWORD = ErrorModel(
    Rule.MISSING_RESTRICTION, error_rate=0.03, ambiguity_factor=0.25, max_group_size=100
)
_SIBLINGS = ErrorModel(
    Rule.UNLIKE_SIBLINGS, error_rate=0.17, ambiguity_factor=0.1, max_group_size=40
)
_MIN_STATED_FRACTION = 0.2
_MIN_FRACTION_WITH_KEYWORD = 0.5
_MIN_SIBLINGS = 5
_MIN_ADJECTIVE_LETTERS = 4
MAX_TERMS_TO_CLUSTER = 20_000


def find_keyword_expectations(context: OntologyContext) -> Iterator[Expectation]:
    """Yield the restrictions that a word predicts: `course some chronic` for 'chronic'."""
    terms_with: dict[str, list[int]] = defaultdict(list)
    for term in context.terms:
        words = context.names.label_of[term].words
        for word in _get_non_negated_words(words):
            terms_with[word].append(term)
    restriction_counts = _count_restrictions(context, context.terms)
    for word, terms in terms_with.items():
        if len(terms) <= MIN_SUPPORT:
            continue
        for atom, count in _count_restrictions(context, terms).items():
            if count < max(MIN_SUPPORT, _MIN_STATED_FRACTION * len(terms)):
                continue
            filler = get_innermost_filler(context.concepts, atom)
            is_qualifier = _is_qualifier(context, word, atom)
            if not is_qualifier and count < _MIN_FRACTION_WITH_KEYWORD * restriction_counts[atom]:
                continue
            members = [term for term in terms if not _is_related_to_filler(context, term, filler)]
            if partition := partition_members(context, dict.fromkeys(members, atom)):
                group, claim = (
                    f"terms with '{word}' in their label",
                    f"have {context.format_concept(atom)}",
                )
                error_model = _QUALIFIER if is_qualifier else _KEYWORD
                yield Expectation(context, group, claim, *partition, error_model)


def find_sibling_expectations(context: OntologyContext) -> Iterator[Expectation]:
    """Yield the expectations within the direct subclasses of each class."""
    for parent, terms in context.children_of.items():
        if len(terms) >= _MIN_SIBLINGS:
            group = f"subclasses of {context.format_concept(parent)}"
            yield from _find_common_restrictions(context, terms, group)


def find_cluster_expectations(context: OntologyContext) -> Iterator[Expectation]:
    """Yield the expectations within RIO's clusters, which group terms by usage, not by parent."""
    if len(context.terms) > MAX_TERMS_TO_CLUSTER:
        return
    eligible = {context.concepts.value[term]: term for term in context.terms}
    for cluster in find_term_clusters(context.ontology, policy="structural"):
        terms = sorted(eligible[iri] for iri in cluster if iri in eligible)
        if len(terms) >= _MIN_SIBLINGS:
            yield from _find_common_restrictions(context, terms, "terms of its cluster")


def _find_common_restrictions(
    context: OntologyContext, terms: list[int], group: str
) -> Iterator[Expectation]:
    """Yield an expectation for each restriction or property that most of `terms` state."""
    concepts, min_count = context.concepts, MIN_CONFORMING_FRACTION * len(terms)
    claims = []
    fillers: dict[int, dict[int, int]] = defaultdict(dict)
    for term in terms:
        for atom in context.get_atoms(term):
            if concepts.op[atom] is Op.SOME:
                fillers[concepts.operands[atom][0]].setdefault(term, concepts.operands[atom][1])
    for atom, count in _count_restrictions(context, terms).items():
        if count >= min_count:
            claims.append(
                (
                    atom,
                    {term: atom for term in terms if term != get_innermost_filler(concepts, atom)},
                )
            )
    for prop, filler_of in fillers.items():
        # Nearly every term is part of something, so a transitive property would flag each top-level
        # structure.
        is_discriminative = not context.reasoner.roles.is_transitive(prop)
        if is_discriminative and len(filler_of) >= min_count and len(set(filler_of.values())) > 1:
            atom = concepts.intern_node(
                Op.SOME, prop, _find_least_common_subsumer(context, set(filler_of.values()))
            )
            stated_atom_of = {
                term: concepts.intern_node(Op.SOME, prop, each) for term, each in filler_of.items()
            }
            # A class with subclasses may leave the choice of a filler to them.
            members = [t for t in terms if t in stated_atom_of or t not in context.superclasses]
            claims.append(
                (
                    atom,
                    {
                        t: stated_atom_of.get(t) or _infer_intended_atom(context, t, atom)
                        for t in members
                    },
                )
            )
    for atom, atom_of in claims:
        if partition := partition_members(context, atom_of):
            yield Expectation(context, group, _format_claim(context, atom), *partition, _SIBLINGS)


def _format_claim(context: OntologyContext, atom: int) -> str:
    operands = context.concepts.operands[atom]
    if context.concepts.op[atom] is Op.SOME and operands[1] == context.reasoner.thing:
        return f"use the property {context.format_concept(operands[0])}"
    return f"have {context.format_concept(atom)}"


def _find_least_common_subsumer(context: OntologyContext, fillers: set[int]) -> int:
    """Return the most specific class that subsumes all `fillers`."""
    get_subsumers = context.reasoner.get_subsumers
    first, *remaining = map(get_subsumers, fillers)
    common = [c for c in set(first).intersection(*remaining) if context.concepts.op[c] is Op.CLASS]
    return max(sorted(common), key=lambda c: len(get_subsumers(c)), default=context.reasoner.thing)


def _infer_intended_atom(context: OntologyContext, term: int, atom: int) -> int:
    """Return `atom` with the filler that `term` has by another quantifier or property, if any."""
    concepts = context.concepts
    prop, expected_filler = concepts.operands[atom]
    if not context.is_subsumed(term, atom):
        for stated_atom in context.get_atoms(term):
            if concepts.op[stated_atom] in (Op.SOME, Op.ONLY):
                stated_prop, filler = concepts.operands[stated_atom]
                is_similar = (
                    stated_prop == prop or expected_filler in context.reasoner.get_subsumers(filler)
                )
                if (
                    is_similar
                    and not concepts.operands[filler]
                    and not context.is_subsumed(term, concepts.intern_node(Op.SOME, prop, filler))
                ):
                    return concepts.intern_node(Op.SOME, prop, filler)
    return atom


def _is_qualifier(context: OntologyContext, word: str, atom: int) -> bool:
    """Return whether `word` is an adjective that heads the label of the filler of `atom`."""
    filler = get_innermost_filler(context.concepts, atom)
    if context.reasoner.roles.is_transitive(context.concepts.operands[atom][0]):
        return False
    if filler not in context.names.label_of or word not in context.names.label_of[filler].words:
        return False
    if len(word) < _MIN_ADJECTIVE_LETTERS or not word.isalpha():
        return False
    head = parse_name(context.get_label(filler).partition("(")[0]).words[-1:]
    return head == (word,) and any(
        sense.word == word for sense in load_wordnet().get_senses(word, "a")
    )


def _is_related_to_filler(context: OntologyContext, term: int, filler: int) -> bool:
    """Return whether `term` is an ancestor, descendant or sibling of `filler`.

    Such a term, like "subacute", is a qualifier value and is not expected to have the qualifier.
    """
    parents = (
        conjunct for conjunct in context.stated[term] if not context.concepts.operands[conjunct]
    )
    return context.are_related(term, filler) or any(p in context.stated[filler] for p in parents)


def _get_non_negated_words(words: tuple[str, ...]) -> list[str]:
    """Return the distinct content words of `words` that do not follow a negation."""
    pairs = zip(("", *words), words, strict=False)
    content_words = (
        word for previous, word in pairs if previous not in NEGATIONS and word not in LINKING_WORDS
    )
    return list(dict.fromkeys(content_words))


def _count_restrictions(context: OntologyContext, terms: list[int]) -> Counter[int]:
    operands = context.concepts.operands
    return Counter([atom for term in terms for atom in context.get_atoms(term) if operands[atom]])
