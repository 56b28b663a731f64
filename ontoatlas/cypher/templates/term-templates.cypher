// The templates that a class follows, with its fillers.
// @param term: Term -- the class
MATCH (:Term {id: $term})-[f:FOLLOWS]->(t:Template)
RETURN t.id AS id, t.label AS label, t.text AS text, t.variables AS variables, f.fillers AS fillers,
       f.place AS place
ORDER BY id, place
