// A term's names and kind, once for each ontology that defines or mentions it.
// @param term: Term -- its IRI, CURIE or label
MATCH (o:Ontology)-[:DEFINES|MENTIONS]->(t:Term {id: $term})
RETURN t.id AS id, t.curie AS curie, t.label AS label, t.kind AS kind, o.id AS ontology
ORDER BY ontology
