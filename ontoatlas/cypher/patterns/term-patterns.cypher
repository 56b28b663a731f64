// The patterns that a class's axioms follow, the largest first.
// @param term: Term -- the class
MATCH (:Term {id: $term})-[:HAS_AXIOM]->(a:Axiom)-[:MATCHES]->(p:AxiomPattern)
RETURN p.id AS id, p.ontology AS ontology, p.text AS text, p.size AS size, p.support AS support,
       count(a) AS axioms
ORDER BY size DESC, support DESC, id
