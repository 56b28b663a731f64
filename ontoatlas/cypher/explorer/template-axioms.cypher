// The axioms that match a pattern of general class axioms or of property axioms.
// @param template: Template -- its id
MATCH (a:Axiom)-[:MATCHES]->(:Template {id: $template})
RETURN a.id AS id, a.text AS text
ORDER BY text, id
