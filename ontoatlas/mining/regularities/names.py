"""Names a variable by the least common subsumer of its values."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.naming import make_unique_name
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.model.expression import Op
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.vocabulary import BUILT_IN, OBO, SKOS

_MAX_NAME_LENGTH = 60


class VariableNames:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        ontology = statements.ontology
        self._hierarchy = Hierarchy(ontology.known_parents, ontology.types)

    @cached_property
    def name_of(self) -> dict[str, str]:
        """The ontology's names, and CURIEs for annotation properties that it never declares."""
        statements = self._statements
        ontology, iris = statements.ontology, statements.value_of_leaf
        namespaces = ontology.prefixes | BUILT_IN | {"skos": SKOS}
        curies = {
            iris[leaf]: f"{prefix}:{iris[leaf].removeprefix(namespace)}"
            for leaf in np.flatnonzero(statements.op_of_leaf == Op.ANNOTATION_PROPERTY).tolist()
            for prefix, namespace in sorted(namespaces.items(), key=lambda item: item[::-1])
            if prefix and iris[leaf].startswith(namespace)
        }
        return curies | ontology.name_of

    def find_common_subsumer(self, leaves: Sequence[int]) -> str | None:
        """Return the deepest term that subsumes all `leaves`; None if only the top class does."""
        iris, ancestors = self._statements.value_of_leaf, self._hierarchy.get_ancestors
        common = ancestors(iris[leaves[0]])
        for leaf in leaves[1:]:
            common &= ancestors(iris[leaf])
            if not common:
                return None
        return min(common, key=lambda iri: (-len(ancestors(iri)), iri))

    def get_variable_name(self, leaves: Sequence[int]) -> str:
        """Return the name, without "?", of a variable with the values `leaves`.

        It is the name of their common subsumer, else the OBO prefix of external terms, else their
        kind.
        """
        statements = self._statements
        if not statements.is_value[leaves[0]]:
            subsumer = self.find_common_subsumer(leaves)
            if subsumer:
                name = statements.ontology.name_of.get(subsumer, "")
            else:
                prefixes = {self._prefix_of.get(statements.value_of_leaf[leaf]) for leaf in leaves}
                name = (prefixes.pop() or "") if len(prefixes) == 1 else ""
            if word := _to_identifier(name):
                return word
        return statements.get_kind(leaves[0])

    def qualify_name(self, name: str, leaf: int) -> str:
        """Return `name` with its value `leaf`, as in `Pizza_like_Margherita`."""
        value = self.name_of.get(self._statements.value_of_leaf[leaf], "")
        return f"{name}_like_{word}" if (word := _to_identifier(value)) else name

    def name_clusters(self, clusters: Sequence[Sequence[int]]) -> list[str]:
        """Return a distinct variable name for each of `clusters`, which are lists of leaves."""
        names = list(map(self.get_variable_name, clusters))
        counts = Counter(names)
        unique: dict[str, None] = {}
        for name, leaves in zip(names, clusters, strict=True):
            qualified = self.qualify_name(name, leaves[0]) if counts[name] > 1 else name
            unique[make_unique_name(qualified, unique)] = None
        return list(unique)

    @cached_property
    def _prefix_of(self) -> dict[str, str]:
        terms = self._statements.ontology.terms
        return {
            iri: curie.partition(":")[0]
            for iri, curie, own in iter_tuples(terms, "iri", "curie", "own")
            if not own and curie != iri and iri.startswith(OBO)
        }


def _to_identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name)[:_MAX_NAME_LENGTH].strip("_")
