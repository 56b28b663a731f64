// A predicate's neighbours in the predicate graph, the strongest first.
// @param predicate: Term -- a property
// @param limit: integer = all -- the maximum number of rows
MATCH (term:Term {id: $predicate})-[a:ASSOCIATED_WITH]->(other:Term)
RETURN other.label AS label, other.curie AS curie, a.weight AS weight, other.id AS id
ORDER BY weight DESC, id
LIMIT $limit
