// The terms of one ontology that have this label, in any letter case, and are not obsolete.
// @param ontology: Ontology -- the ontology
// @param name: string -- a label
MATCH (:Ontology {id: $ontology})-[:DEFINES|MENTIONS]->(t:Term)
WHERE toLower(t.label) = toLower($name) AND NOT t.obsolete
RETURN t.id AS id
ORDER BY id
