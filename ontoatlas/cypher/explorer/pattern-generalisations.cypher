// The patterns that are one step more general than a pattern.
// @param pattern: AxiomPattern -- its id
MATCH (:AxiomPattern {id: $pattern})-[:SPECIALISES]->(p:AxiomPattern)
RETURN p.id AS id, p.text AS text, p.support AS support
ORDER BY support, id
