// The communities that a term is in, in any ontology, and their components.
// @param term: Term -- a class or property
MATCH (t:Term {id: $term})-[m:IN_COMMUNITY]->(c:Community)-[:IMPLEMENTS]->(k:Component)
RETURN c.label AS label, c.ontology AS ontology, m.role AS role, k.label AS component,
       c.size AS size, c.id AS id, k.id AS component_id
ORDER BY ontology, role, label, id
