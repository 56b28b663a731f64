"""Queries on `examples/`, as Neo4j users and language models write them (model-written)."""

import re

PARAMETERS = {
    "curie": "bakery:Tart",
    "curies": ["bakery:Tart", "cafe:Latte", "none"],
    "limit": 3,
    "nothing": None,
    "rows": [{"name": "rye bread", "count": 2}, {"name": "none", "count": 1}],
}

# One query a line; an indented line continues the previous one.
_SAME_RESULT_QUERIES = r"""
MATCH (n:Term) RETURN count(*), count(n.label), COUNT( DISTINCT n.kind )
MATCH (n:OntoAtlas) RETURN labels(n)[0] AS label, count(*) AS count ORDER BY count DESC, label
MATCH ()-[r]->() RETURN type(r), count(*) ORDER BY count(*) DESC, type(r)
MATCH (a)-[r]->(b) RETURN DISTINCT labels(a), type(r), labels(b)
MATCH (t:Term:OntoAtlas {curie: $curie}) RETURN t
MATCH (t:Term {curie: $curie})-[r]-(x) RETURN t, r, x
MATCH (t:Term {curie: $curie})-[r:SUBCLASS_OF]->(x) RETURN *
MATCH p = (:Term {curie: $curie})<-[:SUBCLASS_OF*1..2]-() RETURN p
MATCH (:Term {curie: 'bakery:AppleTart'})-[rs:SUBCLASS_OF*]->(x) RETURN rs, x.id
MATCH (t:Term) WHERE t.curie IN $curies RETURN t.label ORDER BY t.label LIMIT $limit
MATCH (t:Term) WHERE $nothing IS NULL OR t.kind = $nothing RETURN count(t)
UNWIND $rows AS row OPTIONAL MATCH (t:Term {label: row.name}) RETURN row.count, t.curie, t
MATCH (t:Term) WHERE toLower(t.label) CONTAINS toLower('BREAD') RETURN t.curie, t.label
MATCH (t:Term) WHERE substring(t.curie, 0, 4) = 'cafe' RETURN count(t)
MATCH (t:Term)--(n) WITH t, count(n) AS degree ORDER BY degree DESC, t.id LIMIT 5
    RETURN t.label, degree
MATCH (t:Term)-[:SUBCLASS_OF]->(p) RETURN p.label, count(DISTINCT t) AS n, count(*) / 2
    ORDER BY n DESC, p.label
MATCH (t:Term)-[:SUBCLASS_OF]->(p) RETURN p, [p IN collect(t.id) | size(p)], size(p.id) + count(t)
MATCH p = (t:Term)-[:SUBCLASS_OF*]->(:Term {curie: 'bakery:BakedGood'})
    RETURN length(p), count(*), count(DISTINCT t)
MATCH (t:Term) WITH t ORDER BY t.id LIMIT 9 WHERE t.kind = 'class' RETURN t.id
MATCH (t:Term) WITH t.label AS name WHERE t.kind = 'individual' RETURN name
MATCH (a:Term), (b:Term) WHERE a.label = b.label AND a.id < b.id RETURN a.curie, b.curie
MATCH (a:Term)-[:SUBCLASS_OF]->(p)<-[:SUBCLASS_OF]-(b) WHERE id(a) <> id(b) RETURN count(*)
MATCH (t:Term) WITH t.label AS label, collect(t.curie) AS curies WHERE size(curies) > 1
    RETURN label, curies
MATCH (t:Term) RETURN t.kind, count(*) * 100.0 / 308 AS percent, count(*) > 10
MATCH (t:Term) WITH count(t) AS total MATCH (t:Term) WHERE t.definition IS NULL
    RETURN total, count(t), round(toFloat(count(t)) / total * 100, 2)
MATCH (t:Term {label: 'none'}) RETURN count(t), sum(size(t.xrefs)), avg(size(t.xrefs)),
    collect(t.id), min(t.id)
MATCH (t:Term {label: 'none'}) RETURN t.kind, count(t)
MATCH (p:Term {curie: $curie})<-[:SUBCLASS_OF]-(c) WITH c ORDER BY c.id
    WITH head(collect(c)) AS first MATCH (first)-[:RELATED]->(x) RETURN x.label
MATCH (t:Term) WHERE t.curie IN $curies WITH collect(t) AS terms UNWIND terms AS a
    MATCH (a)-[:SUBCLASS_OF*]->(b) WHERE NOT b IN terms RETURN a.id, b.id
MATCH (t:Term) WHERE any(s IN t.synonyms WHERE EXISTS { (:Term {label: s}) }) RETURN t.id
MATCH (s:Term)-[r:RELATED]->(o) MATCH (p:Term {id: r.property}) RETURN p.label, count(*)
MATCH (:Term {curie: $curie})<-[r:SUBCLASS_OF]-() WITH r MATCH (a)-[r]-(b) RETURN a.id, b.id
MATCH (t:Term) WHERE NOT (t)<-[:SUBCLASS_OF]-() AND (t)-[:SUBCLASS_OF]->() RETURN count(t) AS leaves
MATCH p = (t:Term)-[:SUBCLASS_OF*]->(root) WHERE NOT (root)-[:SUBCLASS_OF]->()
    RETURN root.curie, max(length(p)), avg(length(p))
MATCH p = (t:Term)-[:RELATED*]->(t) RETURN t.curie, count(p)
MATCH (t:Term)-[:RELATED*]-(x) WHERE t.curie = 'recipes:Recipe' AND false RETURN DISTINCT x.id
MATCH (t:Term {curie: 'recipes:Recipe'})-[:RELATED*1..3]-(x) RETURN DISTINCT x.id
MATCH p = shortestPath((a:Term {curie: 'bakery:AppleTart'})-[*..4]-(b:Term {curie: 'cafe:Latte'}))
    RETURN length(p)
MATCH (a:Term {curie: 'bakery:AppleTart'}), (b:Term {curie: 'bakery:RyeBread'})
    RETURN length(shortestPath((a)-[:SUBCLASS_OF*]-(b))) AS hops
MATCH (a:Term {curie: 'bakery:AppleTart'}), (b:Term {curie: 'bakery:RyeBread'})
    MATCH p = allShortestPaths((a)-[rs*..6]-(b)) WHERE all(n IN nodes(p) WHERE n:Term)
    AND none(r IN rs WHERE type(r) = 'CANDIDATE') RETURN [n IN nodes(p) | n.curie]
MATCH p = shortestPath((a:Term {curie: 'bakery:AppleTart'})-[:SUBCLASS_OF*]->(b:Term))
    WHERE a <> b RETURN b.id, length(p)
MATCH p = (a:Term {id: 'http://example.org/bakery/AppleTart'})-[:SUBCLASS_OF|RELATED*]->(b:Term)
    WHERE b <> a AND all(e IN relationships(p) WHERE e.ontology = 'bakery')
    RETURN b.kind, min(length(p))
MATCH p = SHORTEST 1 (:Term {curie: 'recipes:Recipe'})-[:RELATED]->+(b) RETURN b.id, length(p)
MATCH (:Term {curie: 'bakery:AppleTart'}) ((a)-[r:SUBCLASS_OF]->(b))+ (c)
    RETURN [x IN a | x.label], [x IN b | x.label], size(r), c.label
MATCH ((a)-[r:SUBCLASS_OF]->(b)){2} (:Term {curie: 'bakery:BakedGood'}) RETURN [x IN a | x.label]
MATCH (t:Term {curie: $curie})-[r:!DEFINES&!CANDIDATE]-(n:!Axiom&%) RETURN type(r), n.id
MATCH (o:Ontology) CALL (o) { MATCH (o)-[:DEFINES]->(t) RETURN t ORDER BY t.id LIMIT 2 }
    RETURN o.id, t.id
MATCH (o:Ontology) OPTIONAL CALL (o) { MATCH (o)-[:DEFINES]->(t {label: 'latte'}) RETURN t }
    RETURN o.id, t.id
CALL () { MATCH (t:Term) RETURN count(t) AS terms } CALL { MATCH (a:Axiom) RETURN count(a) AS n }
    RETURN terms, n
MATCH (t:Term {curie: $curie}) CALL { WITH t MATCH (t)-->(x:Term) RETURN x UNION
    WITH t MATCH (t)<--(x:Term) RETURN x } RETURN x.id
MATCH (t:Term {curie: $curie}) RETURN t {.label, n: COUNT { (t)--() },
    children: [(t)<-[:SUBCLASS_OF]-(c) | c {.curie}]} AS term
MATCH (t:Term {curie: $curie}) RETURN [k IN keys(t) WHERE NOT k STARTS WITH '_']
MATCH (o:Ontology) RETURN o.id, CASE o.classes WHEN 0, 1 THEN 'few' WHEN > 62 THEN 'many'
    ELSE o.classes END
MATCH (o:Ontology) WHERE 10 < o.classes <= 70 RETURN o.id
MATCH (n:Ontology|Community) RETURN n.id, n.terms
MATCH (t:Term) WHERE t.label =~ '(?i)^[a-c]\\w{3,}\\s+(tart|bread)$' RETURN t.label
MATCH (t:Term) WHERE t.label =~ '(?!rye).*\\Q bread\\E' RETURN t.label
MATCH (a:Term)-[c:CANDIDATE]->(b) WHERE c.score > .9 RETURN a.id, b.id, round(c.score, 3)
MATCH (Order:Term {curie: $curie}), (order:Ontology) RETURN Order.label AS group, order.id AS Group
MATCH (t:Term) RETURN t.label AS label ORDER BY size(t.label) DESC, label SKIP 1 LIMIT 2 + 3
MATCH (o:Ontology) RETURN o.id AS name UNION ALL MATCH (o:Ontology) RETURN o.classes AS name;
MATCH (o:Ontology) WITH o.classes AS n RETURN -n AS n ORDER BY n
MATCH (o:Ontology) RETURN o.id, o.iri ORDER BY o.iri, o.id
WITH 1 AS z, 2 AS a RETURN *, (z) + 1, z  /* comment */ + a, [10, 20, 30][1]
UNWIND [1, 'a', null, true, [1], 1.5, {k: 1}, 0.0 / 0.0] AS x RETURN x ORDER BY x
UNWIND [1, 1, true, null, null, [null], [null], '1'] AS x RETURN DISTINCT x
UNWIND [1, 2, 3, 4, 10] AS x RETURN percentileCont(x, 0.3), percentileDisc(x, 0.4), stDevP(x),
    percentileDisc(x, 0), sum(x / 2.0), avg(x)
UNWIND [] AS x RETURN stDev(x), percentileCont(x, 0.5), sum(x), max(x)
RETURN round(-2.5), round(-2.5, 0), round(-1.25, 1), round(2), round(2.345, 2, 'HALF_EVEN')
RETURN ceil(2), floor(-2.5), sign(-2.0), abs(-2), 2 ^ 3 ^ 2, -2 ^ 2, -7 / 2, -7 % 2, 7.5 % 2,
    1 / 0.0
RETURN sqrt(-1), log(0), exp(1), log10(1000), 0x1F, 1e3, 1_000
RETURN 'a' + 1, 1.5 + 'a', [1] + null, 'a' + [1], toString(1e7), toString(1.5e-4), 'a' || 'b'
RETURN toInteger(' 1'), toInteger('-1.9'), toInteger('1e2'), toInteger('0008150'), toInteger('010'),
    toInteger('x'), toFloat('.5'), toBoolean(' TRUE '), toInteger('2020-01-02'), toFloat('1.2.3')
RETURN split('', ','), split('abc', ''), split('a,,b,', ','), split('a,b;c', [',', ';']),
    replace('ab', '', '-'), trim('\u00a0 a\t'), size('😀'), left('ab', 0), right('ab', 5)
RETURN toUpper('straße'), toLower('ΟΔΟΣ İ'), 'a\nb' =~ 'a.b', 'É' =~ '(?i)é', 'É' =~ '(?iu)é'
RETURN [1, null] = [1, 2], [1] < [1, null], 1 < 'a', 1 = 1.0, 1 = true, null IN [], 1 IN null,
    {a: null} = {a: null}, 1 STARTS WITH 'a', NOT null, null OR true, null AND false
RETURN tail([]), head([]), range(5, 0, -2), [1, 2][null..], [1, 2, 3][-5..5], isEmpty(''),
    nullIf(1, 1), toIntegerList(['1', 'a', null]), 1 IS :: INTEGER, [x IN [1, 2]], [1 IN [1], 2]
"""
SAME_RESULT_QUERIES = re.split(r"\n(?! )", _SAME_RESULT_QUERIES.strip())

# Neo4j rejects these too. Each has a part of the embedded database's message.
MESSAGE_BY_INVALID_QUERY = {
    "MATCH (term:Term) RETURN trem.id": "line 1, column 26: .* trem .*did you mean term",
    "MATCH (t:Term) WHERE count(t) > 1 RETURN t": "count.. aggregates",
    "MATCH (t:Term) RETURN t.label + count(*)": "t is not a grouping key",
    "MATCH (t:Term) RETURN DISTINCT t.kind ORDER BY t.id": "t is not a grouping key",
    "MATCH (t:Term) WITH t.id RETURN 1": "needs an alias",
    "MATCH (t:Term) RETURN t.id, t.id": "two columns are named",
    "MATCH (t:Term)": "must end with RETURN",
    "RETURN 1 AS a UNION RETURN 1 AS b": "same columns",
    "MATCH (t:Term)\nRETURN toLowr(t.id)": "line 2, column 8: .*did you mean toLower",
    "MATCH (:Term)-[e]->() RETURN label(e)": r"use type\(r\)",
    "MATCH (t:Term) RETURN size((t)--())": "write COUNT",
    "MATCH (t:Term) WHERE exists(t.label) RETURN t": "IS NOT NULL",
    "MATCH (t:Term) WHERE t.label RETURN t": "expected BOOLEAN, got STRING",
    "MATCH (t:Term) RETURN t LIMIT -1": "0 or more",
    "MATCH (o:Ontology) RETURN o.classes * 9007199254740000 * 1024": "64-bit",
    "RETURN 1 / 0": "by zero",
    "RETURN $missing": r"\$missing has no value",
}
INVALID_QUERIES = list(MESSAGE_BY_INVALID_QUERY)

# Neo4j runs these. The embedded database rejects each, with its position and an alternative.
NEO4J_ONLY_QUERIES = [
    "CALL db.labels()",
    "SHOW INDEXES",
    "UNWIND [1, 2] AS n RETURN -n AS n ORDER BY -n",
    "MATCH (t:Term) RETURN elementId(t)",
    "MATCH (t:Term) RETURN t ORDER BY t",
    "RETURN date('2020-01-02')",
    r"RETURN 'a' =~ '\\p{L}'",
    "RETURN toInteger('0x1F')",
    "MATCH p = SHORTEST 2 (:Term {curie: 'bakery:Tart'})-[:SUBCLASS_OF]->+() RETURN p",
    "MATCH p = shortestPath((:Term {curie: 'bakery:Tart'})-[:SUBCLASS_OF*]-"
    "(:Term {label: 'bread'})) WHERE length(p) > 1 RETURN p",
]


def is_ordered(cypher):
    return "ORDER BY" in cypher.rpartition("RETURN")[2].rpartition("}")[2]
