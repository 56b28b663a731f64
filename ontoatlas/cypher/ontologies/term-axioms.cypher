// The axioms about a term, in every ontology.
// @param term: Term -- the term
MATCH (t:Term {id: $term})-[:HAS_AXIOM]->(a:Axiom)
RETURN a.ontology AS ontology, a.kind AS kind, a.text AS axiom, a.id AS id
ORDER BY ontology, kind, axiom, id
