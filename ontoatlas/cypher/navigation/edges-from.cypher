// The edges from a term to others: its parents, restrictions, domains, ranges and mappings.
// @param term: Term -- the term
MATCH (:Term {id: $term})-[e:SUBCLASS_OF|SUBPROPERTY_OF|INSTANCE_OF|EQUIVALENT_TO|RELATED
                           |HAS_DOMAIN|HAS_RANGE|MAPS_TO|REFERS_TO
                           |DISJOINT_WITH|REPLACED_BY]->(t:Term)
RETURN type(e) AS edge, t.id AS id, t.curie AS curie, t.label AS label, e.ontology AS ontology,
       e.property AS property, e.quantifier AS quantifier, e.cardinality AS cardinality,
       e.predicate AS predicate, e.confidence AS confidence, e.inferred AS inferred
ORDER BY edge, toLower(label), id, ontology, property, quantifier, cardinality, predicate, inferred
