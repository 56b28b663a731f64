// The predicates of one pattern between predicates, in order.
// @param pattern: PredicatePattern -- the pattern's id
MATCH (p:PredicatePattern {id: $pattern})-[h:HAS_PREDICATE]->(t:Term)
RETURN h.position AS position, t.id AS predicate, t.label AS label, p.kind AS kind
ORDER BY position
