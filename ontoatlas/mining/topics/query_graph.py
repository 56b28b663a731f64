"""A query as a tree of variables, rendered in English and in SPARQL."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontoatlas.lexicon.tokenizer import split_words
from ontoatlas.mining.naming import make_unique_name
from ontoatlas.mining.topics.schema import OBJECT, SUBJECT, Join, PredicateLink, Schema
from ontoatlas.model.vocabulary import LITERAL, OWL, RDFS, escape_iri

# Every IRI of a Bio2RDF namespace has this type, whether or not the data at hand says so.
_BIO2RDF_RESOURCE = re.compile(r"(http://bio2rdf\.org/[\w.-]+)_vocabulary:Resource")
_SAME_AS_PATH = "(owl:sameAs|^owl:sameAs)?"


class QueryVariable(NamedTuple):
    name: str
    label: str
    type: str | None
    """The class that it must belong to, if any."""
    is_value: bool
    with_subclasses: bool


class QueryEdge(NamedTuple):
    subject: int
    object: int
    link: PredicateLink | None
    """None for an `owl:sameAs` edge between records of two mapped types."""


@dataclass(eq=False)
class QueryGraph:
    """A tree rooted at its first variable: each edge adds one variable."""

    schema: Schema
    typed: bool = True
    variables: list[QueryVariable] = field(default_factory=list)
    edges: list[QueryEdge] = field(default_factory=list)

    @classmethod
    def from_link(cls, schema: Schema, link: PredicateLink, typed: bool = True) -> QueryGraph:
        graph = cls(schema, typed)
        graph.add_link(graph.add_variable(link, SUBJECT), link, SUBJECT)
        return graph

    @classmethod
    def from_joins(cls, schema: Schema, joins: list[Join], typed: bool = True) -> QueryGraph:
        """Return the query for `joins`, where each join's left predicate is the previous join's
        right one.
        """
        graph = cls.from_link(schema, joins[0].left, typed)
        for join in joins:
            last = graph.edges[-1]
            variable_index = last.object if join.left_end == OBJECT else last.subject
            if not join.is_exact:
                variable_index = graph.add_same_as(variable_index, join.right, join.right_end)
            graph.add_link(variable_index, join.right, join.right_end)
        return graph

    def add_variable(self, link: PredicateLink, end: int) -> int:
        """Add a variable for `end` of `link`, and return its index."""
        iri = link.types[end]
        # Some datasets publish their records as classes, with no other type.
        label = "record" if iri in (RDFS + "Class", OWL + "Class") else self.schema.get_name(iri)
        name = self._make_variable_name(
            link.name if end and iri not in self.schema.types else label
        )
        is_typed = self.typed and iri in self.schema.types
        has_subclasses = not link.observed or iri in self.schema.hierarchy.children_of
        variable = QueryVariable(
            name, label, iri if is_typed else None, iri == LITERAL, has_subclasses
        )
        self.variables.append(variable)
        return len(self.variables) - 1

    def add_link(self, variable_index: int, link: PredicateLink, end: int) -> int:
        """Add `link` with `variable_index` at its `end`, and return the index of the new variable
        at the opposite end.
        """
        new = self.add_variable(link, 1 - end)
        self.edges.append(
            QueryEdge(variable_index, new, link)
            if end == SUBJECT
            else QueryEdge(new, variable_index, link)
        )
        return new

    def add_same_as(self, variable_index: int, link: PredicateLink, end: int) -> int:
        """Add a variable for `end` of `link` that is `owl:sameAs` `variable_index`, and return its
        index.
        """
        new = self.add_variable(link, end)
        self.edges.append(QueryEdge(variable_index, new, None))
        return new

    def narrow_type(self, variable_index: int, iri: str) -> None:
        """Restrict `variable_index` to the class `iri`, if that is a subclass of its type."""
        old = self.variables[variable_index]
        if old.type and iri != old.type and self.schema.is_subclass(iri, old.type):
            label = self.schema.get_name(iri)
            self.variables[variable_index] = QueryVariable(
                self._make_variable_name(label), label, iri, False, True
            )

    def _make_variable_name(self, label: str) -> str:
        stem = "_".join(re.findall("[a-z0-9]+", " ".join(split_words(label)))[:4]) or "x"
        return make_unique_name(stem, {variable.name for variable in self.variables}, separator="")

    @property
    def links(self) -> list[PredicateLink]:
        return [edge.link for edge in self.edges if edge.link]

    def to_row(self) -> dict[str, Any]:
        return {
            "text": self.to_english(),
            "dataset_names": list(dict.fromkeys(link.dataset for link in self.links)),
            "mapped": len(self.links) < len(self.edges),
            "sparql": self.to_sparql(),
            "graph": self.to_node_link(),
        }

    def to_english(self) -> str:
        if len(self.edges) == len(self.links) == 2 and self.edges[0][1] == self.edges[1][1] == 1:
            left, shared, right = (variable.label for variable in self.variables)
            first, second = self.links
            predicates = " and ".join(dict.fromkeys(f"“{link.name}”" for link in self.links))
            return (
                f"Which {left} in {first.dataset} and which {right} in {second.dataset} link to "
                f"the same {shared}, by {predicates}?"
            )
        clauses = []
        is_first = {0}
        for subject, object_, link in self.edges:
            known, new = sorted((subject, object_))
            if not link:
                is_first |= {new} if known in is_first else set()
                continue
            old, variable = self.variables[known], self.variables[new]
            reference = "it" if known in is_first else f"that {old.label}"
            link_text = f"“{link.name}” in {link.dataset}"
            if known == subject and link.types[OBJECT] not in self.schema.types:
                clauses.append(
                    f"what is {'its' if reference == 'it' else reference + '’s'} {link_text}"
                )
            elif known == subject:
                clauses.append(f"which {variable.label} does {reference} link to by {link_text}")
            else:
                clauses.append(f"which {variable.label} links to {reference} by {link_text}")
        return f"For each {self.variables[0].label}, {', and '.join(clauses)}?"

    def to_sparql(self) -> str:
        """Return the SELECT query. It contains no label, and IRIs are escaped as the loaders escape
        them.
        """
        names = [f"?{variable.name}" for variable in self.variables]
        lines = self._format_type_constraint(0)
        for subject, object_, link in self.edges:
            path = _format_iri(link.predicate) if link else _SAME_AS_PATH
            lines += [f"{names[subject]} {path} {names[object_]} ."]
            lines += self._format_type_constraint(max(subject, object_))
        columns = []
        for name, variable in zip(names, self.variables, strict=True):
            columns.append(name)
            if not variable.is_value:
                columns.append(f"{name}_label")
                lines.append(f"OPTIONAL {{ {name} rdfs:label {name}_label }}")
        prefixes = [f"PREFIX owl: <{OWL}>"] * (len(self.links) < len(self.edges))
        head = [
            *prefixes,
            f"PREFIX rdfs: <{RDFS}>",
            f"SELECT DISTINCT {' '.join(columns)} WHERE {{",
        ]
        return "\n".join([*head, *(f"  {line}" for line in lines), "}"])

    def _format_type_constraint(self, variable_index: int) -> list[str]:
        variable = self.variables[variable_index]
        path = "a/rdfs:subClassOf*" if variable.with_subclasses else "a"
        if not variable.type:
            return []
        triple = f"?{variable.name} {path} {_format_iri(variable.type)}"
        if namespace := _BIO2RDF_RESOURCE.fullmatch(variable.type):
            is_in_namespace = f'STRSTARTS(STR(?{variable.name}), "{namespace[1]}:")'
            return [f"FILTER ({is_in_namespace} || EXISTS {{ {triple} }})"]
        return [f"{triple} ."]

    def to_node_link(self) -> dict[str, list[dict[str, Any]]]:
        """Return the nodes and edges in node-link format."""
        return {
            "nodes": [{"id": v.name, "label": v.label, "type": v.type} for v in self.variables],
            "edges": [
                {
                    "source": self.variables[subject].name,
                    "target": self.variables[object_].name,
                    "predicate": link.predicate if link else OWL + "sameAs",
                    "label": link.name if link else "same as",
                    "dataset": link.dataset if link else None,
                }
                for subject, object_, link in self.edges
            ],
        }


def _format_iri(iri: str) -> str:
    return f"<{escape_iri(iri)}>"
