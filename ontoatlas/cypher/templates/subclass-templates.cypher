// The templates that the direct subclasses of a class follow, one row for each subclass.
// @param term: Term -- the class
MATCH (:Term {id: $term})<-[:SUBCLASS_OF]-(child:Term)-[f:FOLLOWS]->(t:Template)
RETURN DISTINCT t.id AS id, child.id AS subclass, child.label AS label, f.fillers AS fillers,
       f.place AS place
ORDER BY id, place
