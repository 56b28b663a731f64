// The terms that are in a cluster with a term.
// @param term: Term -- the term
MATCH (:Term {id: $term})-[:IN_CLUSTER]->(c:TermCluster)<-[:IN_CLUSTER]-(t:Term)
WHERE t.id <> $term
RETURN c.ontology AS ontology, c.id AS cluster, t.id AS id, t.label AS label
ORDER BY cluster, id
