// For each component and ontology, the number of implementations and the id of one.
MATCH (c:Community)-[:IMPLEMENTS]->(k:Component)
RETURN k.id AS component_id, c.ontology AS ontology, count(c) AS implementations,
       min(c.id) AS community_id
ORDER BY component_id, ontology
