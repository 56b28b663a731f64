// The namespaces that axiom patterns use: how often, in how many patterns and ontologies.
// @param ontology: Ontology = "" -- only those of this ontology
MATCH (p:AxiomPattern)
WHERE $ontology = '' OR p.ontology = $ontology
UNWIND p.namespaces AS namespace
WITH namespace, p.ontology AS ontology, p.id AS pattern, count(*) AS times
WITH namespace, ontology, sum(times) AS times_here, count(*) AS patterns_here
RETURN namespace, sum(times_here) AS uses, sum(patterns_here) AS patterns, count(*) AS ontologies
ORDER BY ontologies DESC, uses DESC, namespace
