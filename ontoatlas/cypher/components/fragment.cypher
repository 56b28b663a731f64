// The axioms of a community's observed design pattern.
// @param community: Community -- the community's id
MATCH (a:Axiom)-[:IN_FRAGMENT]->(c:Community {id: $community})
RETURN a.text AS axiom, a.kind AS kind, a.id AS id
ORDER BY axiom, id
