// The terms with this CURIE or label, in any letter case.
// @param name: string -- a CURIE or a label
MATCH (t:Term)
WHERE toLower(t.curie) = toLower($name) OR toLower(t.label) = toLower($name)
RETURN t.id AS id, t.curie AS curie, t.label AS label, t.kind AS kind, t.obsolete AS obsolete
ORDER BY id
