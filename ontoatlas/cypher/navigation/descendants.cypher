// The asserted and inferred descendants of a term in any ontology, at any depth, nearest first.
// @param term: Term -- a class, property or concept
// @param part_of: boolean = false -- also follow `part of` to the parts
// @param limit: integer = all -- the maximum number of rows
MATCH p = (start:Term {id: $term})<-[:SUBCLASS_OF|SUBPROPERTY_OF|PART_OF*]-(t:Term)
WHERE t <> start AND all(e IN relationships(p) WHERE $part_of OR type(e) <> 'PART_OF')
RETURN t.id AS id, t.curie AS curie, t.label AS label, min(length(p)) AS steps
ORDER BY steps, id
LIMIT $limit
