// The clusters that a term is in, one for each ontology at most.
// @param term: Term -- the term
MATCH (:Term {id: $term})-[:IN_CLUSTER]->(c:TermCluster)
RETURN c.id AS id, c.ontology AS ontology, c.label AS label, c.text AS text, c.size AS size
ORDER BY ontology, id
