// The patterns between a topic's predicates: cross-domain ones first, then the strongest.
// @param topic: Topic -- the topic's id
// @param limit: integer = all -- the maximum number of rows
MATCH (t:Topic {id: $topic})-[:HAS_PATTERN]->(p:PredicatePattern)
RETURN p.kind AS kind, p.text AS text, p.cross_domain AS cross_domain,
       p.association AS association, p.id AS id
ORDER BY cross_domain DESC, association DESC, id
LIMIT $limit
