// The term that a finding is about.
// @param deviation: Deviation -- its id
MATCH (t:Term)-[:HAS_DEVIATION]->(:Deviation {id: $deviation})
RETURN t.id AS term, t.label AS label
ORDER BY term
