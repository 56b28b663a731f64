// The restrictions, facts and links of linked data that use a property.
// @param term: Term -- the property
MATCH (s:Term)-[e:RELATED]->(o:Term)
WHERE e.property = $term
RETURN s.id AS subject, coalesce(s.label, s.curie) AS subject_name, e.quantifier AS quantifier,
       e.cardinality AS cardinality, o.id AS object, coalesce(o.label, o.curie) AS object_name,
       e.ontology AS ontology
ORDER BY subject, object, ontology, quantifier, cardinality
