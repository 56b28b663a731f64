// The topics that a predicate is in.
// @param predicate: Term -- a property
MATCH (term:Term {id: $predicate})-[m:IN_TOPIC]->(t:Topic)
RETURN t.label AS label, t.method AS method, m.core AS core, t.dataset_names AS dataset_names,
       t.id AS id
ORDER BY method DESC, core DESC, id
