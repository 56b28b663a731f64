// The subclass edges that a community's ontology has between the community's classes.
// @param community: Community -- the community's id
MATCH (a:Term)-[:IN_COMMUNITY]->(c:Community {id: $community})
MATCH (a:Term)-[s:SUBCLASS_OF]->(b:Term)-[:IN_COMMUNITY]->(:Community {id: $community})
WHERE s.ontology = c.ontology
RETURN coalesce(a.label, a.curie) AS subclass_label, coalesce(b.label, b.curie) AS superclass_label,
       s.inferred AS inferred, a.id AS subclass, b.id AS superclass
ORDER BY superclass, subclass
