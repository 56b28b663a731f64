// For each ontology that has any, the number of own classes with a label and a class axiom.
// @param ontology: Ontology = "" -- only this ontology
MATCH (o:Ontology)-[:DEFINES]->(t:Term)-[:HAS_AXIOM]->(a:Axiom)
WHERE ($ontology = '' OR o.id = $ontology) AND a.ontology = o.id
  AND t.kind = 'class' AND NOT t.obsolete AND t.label IS NOT NULL
  AND (a.kind = 'sub_class_of' OR a.kind = 'equivalent_classes')
RETURN o.id AS ontology, count(DISTINCT t.id) AS classes
ORDER BY ontology
