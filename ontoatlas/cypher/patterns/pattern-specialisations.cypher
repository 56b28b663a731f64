// The patterns that are one step more specific than a pattern.
// @param pattern: AxiomPattern -- its id
MATCH (p:AxiomPattern)-[:SPECIALISES]->(:AxiomPattern {id: $pattern})
RETURN p.id AS id, p.text AS text, p.support AS support, p.maximal AS maximal
ORDER BY support DESC, id
