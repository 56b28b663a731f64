// The templates that a class follows, the most widely followed first.
// @param term: Term -- the class
MATCH (:Term {id: $term})-[f:FOLLOWS]->(t:Template)
RETURN t.id AS id, t.ontology AS ontology, t.label AS label, t.text AS text, t.support AS support,
       f.fillers AS fillers
ORDER BY support DESC, id, f.place
