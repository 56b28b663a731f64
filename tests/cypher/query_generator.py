"""Generates seeded random graphs and queries, for comparing the embedded database with Neo4j."""

import random

from tests.atlases import write_ontology

LABELS = ["", "a", "ab", "Ab c", "caffè", "ΟΔΟΣ", "İz", "straße", "it's", "a long shared prefix 1"]
LABELS += ["a long shared prefix 2", "12", "a.b"]
TYPES = [":SUBCLASS_OF", ":SUBCLASS_OF", ":RELATED", ":SUBCLASS_OF|RELATED", ":EQUIVALENT_TO"]
TYPES += [":HAS_AXIOM|SUBCLASS_OF", ":DEFINES|RELATED"]


def write_graph(path, seed, class_count=9):
    """Write an ontology with a diamond, parallel edges and missing values; for an even `seed`,
    with cycles and self-loops.
    """
    rng = random.Random(seed)
    body = ":p a owl:ObjectProperty . :q a owl:ObjectProperty .\n"
    for number in range(class_count):
        body += f":{number:03} a owl:Class .\n"
        if rng.random() < 0.75:
            body += f':{number:03} rdfs:label "{rng.choice(LABELS[1:])}" .\n'
        if rng.random() < 0.5:
            body += f':{number:03} skos:definition "{rng.choice(LABELS[1:])}" .\n'
        for synonym in rng.sample(LABELS[1:], rng.choice([0, 0, 1, 3])):
            body += f':{number:03} skos:altLabel "{synonym}" .\n'
    pairs = [(rng.randrange(class_count), rng.randrange(class_count)) for _ in range(class_count)]
    split = class_count // 3
    for child, parent in [(0, 1), (0, 2), (1, 3), (2, 3), (4, 5), (5, 6), (6, 4), *pairs[:split]]:
        if seed % 2 and child >= parent:
            continue
        body += f":{child:03} rdfs:subClassOf :{parent:03} .\n"
    for source, target in [(3, 3), (3, 4), (3, 4), (7, 7), *pairs[split:]]:
        if seed % 2 and source >= target:
            continue
        quantifier = rng.choice(
            [
                "owl:someValuesFrom",
                "owl:allValuesFrom",
                f"owl:minQualifiedCardinality {rng.randrange(1, 4)} ; owl:onClass",
            ]
        )
        body += f""":{source:03} rdfs:subClassOf [ a owl:Restriction ;
            owl:onProperty :{rng.choice("pq")} ; {quantifier} :{target:03} ] .\n"""
    return write_ontology(path, body + ":007 owl:equivalentClass :008 .\n", "g")


class QueryGenerator:
    """Generates well-typed queries whose rows, and any order of them, are fully determined.

    A simple query uses mostly constructs that are translated for LadybugDB.
    """

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.is_simple = self.rng.random() < 0.6
        self.names = {"node": [], "edge": [], "path": [], "string": [], "integer": []}
        self.name_count = 0

    def generate_query(self):
        """Return a query and whether its rows are ordered."""
        clauses = [self._generate_match()]
        for _ in range(self.rng.choice([0, 0, 1, 1, 2])):
            clauses.append(self._choose(self._get_clause_generators())())
        clause, is_ordered = self._generate_return()
        return " ".join([*clauses, clause]), is_ordered

    def _get_clause_generators(self):
        return [
            self._generate_match,
            lambda: "OPTIONAL " + self._generate_match(),
            lambda: "OPTIONAL " + self._generate_match(),
            self._generate_with,
            self._generate_with,
            lambda: f"UNWIND {self._generate('list', 1)} AS {self._declare('string')}",
        ]

    def _choose(self, simple, advanced=()):
        return self.rng.choice([*simple, *(() if self.is_simple else advanced)])

    def _declare(self, kind):
        self.name_count += 1
        self.names[kind].append(name := f"{kind[0]}{self.name_count}")
        return name

    def _generate_node(self, reuse_probability):
        if self.names["node"] and self.rng.random() < reuse_probability:
            return f"({self.rng.choice(self.names['node'])})"
        lookup = f" {{id: 'http://example.org/g#00{self.rng.randrange(9)}'}}"
        labels = self.rng.choice([":Term"] * 6 + [":Term|Axiom", ":OntoAtlas"])
        return f"({self._declare('node')}{labels}{self._choose(['', '', '', lookup])})"

    def _generate_relationship(self):
        arrow = self.rng.choice(["-[{}]->", "-[{}]->", "<-[{}]-", "<-[{}]-", "-[{}]-"])
        types = self.rng.choice(TYPES)
        if self.rng.random() < (0.1 if self.is_simple else 0.4):
            unbounded = ["*", "*0.."] if "|" not in types and arrow != "-[{}]-" else []
            return arrow.format(
                types + self._choose(["*1..3", "*..2"], ["*2", "*0..2", *unbounded])
            )
        return arrow.format(self._declare("edge") + types)

    def _generate_match(self):
        if not self.is_simple and self.rng.random() < 0.25:
            return self._generate_path_match()
        pattern = self._generate_node(0.9)
        for _ in range(self.rng.choice([0, 1, 1, 1, 2]) if self.name_count < 7 else 1):
            pattern += self._generate_relationship() + self._generate_node(0.1)
        if self.name_count < 5 and self.rng.random() < 0.15:
            pattern += f", {self._generate_node(0.9)}{self._generate_relationship()}(:Term)"
        elif not self.is_simple and "[" in pattern and self.rng.random() < 0.2:
            pattern = f"{self._declare('path')} = {pattern}"
        return f"MATCH {pattern}{self._generate_where()}"

    def _generate_path_match(self):
        start, end = self._generate_node(0.9), self._generate_node(0)
        step = self.rng.choice(["-[{}]->", "<-[{}]-", "-[{}]-"]).format(self.rng.choice(TYPES))
        quantifier = self.rng.choice(["{1,3}", "{0,2}", "{1,2}"])
        pattern = self.rng.choice(
            [
                f"{start}{step}{quantifier}{end}",
                f"{start} ((x{self.name_count}){step}() WHERE x{self.name_count}.label IS NOT NULL)"
                f"{quantifier} {end}",
                f"{start} ((){step}()<-[:RELATED]-()){{1,2}} {end}",
                f"ALL SHORTEST {start}{step}{self.rng.choice(['+', '*', quantifier])}{end}",
            ]
        )
        return f"MATCH {self._declare('path')} = {pattern}"

    def _generate_where(self):
        return f" WHERE {self._generate('boolean', 2)}" if self.rng.random() < 0.45 else ""

    def _generate_with(self):
        node = self.rng.choice(self.names["node"])
        kind = self.rng.choice(["string", "integer"])
        is_grouped = self.rng.random() < 0.5
        value = self._generate_aggregate(kind) if is_grouped else self._generate(kind, 1)
        self.names = {name: [] for name in self.names} | {"node": [node]}
        distinct = self.rng.choice(["", "" if is_grouped else "DISTINCT "])
        text = f"WITH {distinct}{node}, {value} AS {self._declare(kind)}"
        if is_grouped and self.rng.random() < 0.4:
            text += f" ORDER BY {self.names[kind][0]} DESC, {node}.id LIMIT 4"
        return text + self._generate_where()

    def _generate_aggregate(self, kind):
        forms = {
            "string": ["min({string})", "max({string})"],
            "integer": [
                "count(*)",
                "count({node})",
                "count(DISTINCT {node})",
                "count({string})",
                "count(DISTINCT {string})",
                "sum({integer})",
                "max({integer})",
                "sum(DISTINCT {integer})",
                "count(DISTINCT {node}) * 7 / (count(*) + 1)",
            ],
            "other": ["avg({integer})", "collect({string})", "collect(DISTINCT {string})"],
        }
        return self._fill(self.rng.choice(forms[kind]), 1)

    def _generate_return(self):
        kinds = ["string", "string", "integer", "boolean", "list", "node", "edge", "path"]
        kinds = [kind for kind in kinds if kind in kinds[:5] or self.names[kind]]
        chosen = self.rng.choices(kinds, k=self.rng.choice([0, 1, 1, 2, 3]))
        items = [self._generate(kind, 2) for kind in chosen]
        if is_grouped := not items or self.rng.random() < 0.35:
            aggregates = self.rng.choices(["string", "integer", "integer", "other"], k=2)
            chosen += aggregates[: self.rng.choice([1, 2])]
            items += [self._generate_aggregate(kind) for kind in chosen[len(items) :]]
        text = "RETURN " + self.rng.choice(["", "", "DISTINCT "])
        text += ", ".join(f"{item} AS c{index}" for index, item in enumerate(items))
        if not set(chosen) <= {"string", "integer", "boolean", "node"} or self.rng.random() < 0.3:
            return text, False
        keys = [f"c{index}{'.id' * (kind == 'node')}" for index, kind in enumerate(chosen)]
        if not (is_grouped or "DISTINCT" in text) and self.rng.random() < 0.5:
            keys.insert(0, self._generate("string", 1))
        keys = [key + self.rng.choice(["", " DESC"]) for key in keys]
        paging = self.rng.choice(["", "", " LIMIT 3", " SKIP 2 LIMIT 4", " SKIP 1", " LIMIT 0"])
        return f"{text} ORDER BY {', '.join(keys)}{paging}", True

    def _fill(self, form, depth):
        generator = self

        class Operands(dict):
            def __missing__(self, kind):
                return generator._generate(kind, depth)

        return form.format_map(Operands())

    def _generate(self, kind, depth):
        if kind in ("node", "edge", "path"):
            return self.rng.choice(self.names[kind])
        if kind == "text":
            return '"' + self.rng.choice(LABELS) + '"'
        if kind == "number":
            return str(self.rng.randrange(4))
        if depth > 0 and (kind == "boolean" or self.rng.random() < 0.5):
            return self._fill(self._choose(*COMPOUND_FORMS[kind]), depth - 1)
        forms = [*LEAF_FORMS[kind], *self.names.get(kind, ()) * 2] if kind in self.names else []
        forms = forms or list(LEAF_FORMS[kind])
        forms += EDGE_FORMS.get(kind, ()) if self.names["edge"] else ()
        forms += PATH_FORMS.get(kind, ()) if self.names["path"] else ()
        return self._fill(self.rng.choice(forms), 0)


LEAF_FORMS = {
    "string": ["{node}.label", "{node}.label", "{node}.definition", "{node}.curie", "{node}.id"],
    "integer": ["size({node}.synonyms)"],
    "boolean": ["{node}.obsolete", "({node}.label IS NULL)", "({node}.label < {text})"],
    "list": ["{node}.synonyms"],
}
EDGE_FORMS = {
    "string": ["type({edge})", "{edge}.quantifier"],
    "integer": ["{edge}.cardinality"] * 2,
}
PATH_FORMS = {"integer": ["length({path})"], "list": ["[n IN nodes({path}) | n.label]"]}
# For each type: the simple forms, and the advanced ones.
COMPOUND_FORMS = {
    "string": (
        [
            "toLower({string})",
            "labels({node})[0]",
            "coalesce({string}, {string})",
            "coalesce({string}, {text})",
            "CASE WHEN {boolean} THEN {string} END",
            "CASE WHEN {boolean} THEN {text} ELSE {string} END",
            "CASE {string} WHEN {text} THEN {string} WHEN {string} THEN {text} END",
        ],
        [
            "toUpper({string})",
            "({string} + {string})",
            "substring({string}, {number})",
            "substring({string}, {number}, {number})",
            "right({string}, {number})",
            "head({list})",
            "{list}[{integer}]",
            "{list}[-1]",
            "replace({string}, {text}, 'x')",
            "reverse({string})",
            "toString({integer} / 4.0)",
            "reduce(s = '', x IN {list} | s + x)",
            "last({list})",
        ],
    ),
    "integer": (
        [
            "({integer} + {integer})",
            "({integer} * {number})",
            "({number} - {integer})",
            "coalesce({integer}, {number})",
            "CASE WHEN {boolean} THEN 1 ELSE 0 END",
        ],
        [
            "size({string})",
            "(({number} - 7 * {integer}) / 2)",
            "(({integer} - 5) % 3)",
            "COUNT {{ ({node})-[:RELATED]-() }}",
            "toInteger({string})",
            "size({list})",
            "size([({node})-[:SUBCLASS_OF*]->(x) | x])",
            "toInteger(round({integer} / -2.0))",
        ],
    ),
    "boolean": (
        [
            "({string} = {string})",
            "({string} <> {text})",
            "({string} >= {string})",
            "({integer} > {number})",
            "({integer} <= 1.5)",
            "({string} IS NOT NULL)",
            "({string} CONTAINS {text})",
            "({string} STARTS WITH {text})",
            "({node} <> {node})",
            "({string} ENDS WITH {text})",
            "({string} IN [{text}, {text}])",
            "({text} IN {list})",
            "({boolean} AND {boolean})",
            "({boolean} OR {boolean})",
            "(NOT {boolean})",
            "EXISTS {{ ({node})-[:RELATED]->() }}",
            "(NOT ({node})<-[:SUBCLASS_OF]-())",
            "(NOT EXISTS {{ MATCH ({node})-[:SUBCLASS_OF]-(x) WHERE x.label < {text} }})",
            "({string} CONTAINS {string})",
            "({string} IN {list})",
        ],
        [
            "({boolean} XOR {boolean})",
            "({string} =~ '(?i)a.*')",
            r"({string} =~ '\\w+')",
            "all(x IN {list} WHERE x < {string})",
            "any(x IN {list} WHERE x < {string})",
            "none(x IN {list} WHERE x < {string})",
            "single(x IN {list} WHERE x < {string})",
            "({list} = {list})",
            "({list} < {list})",
            "({string} IN [{text}, null])",
            "EXISTS {{ ({node})-[:SUBCLASS_OF*]->({node}) }}",
            "({string} = {integer})",
        ],
    ),
    "list": (
        ["{node}.synonyms", "[{text}, {text}]", "labels({node})"],
        [
            "{list}[{number}..]",
            "{list}[..-1]",
            "tail({list})",
            "split({string}, {text})",
            "[x IN {list} WHERE x > {text} | toUpper(x)]",
            "({list} + {list})",
            "[{string}, null]",
        ],
    ),
}
