// The term clusters that a regularity describes, and how much of each it covers.
// @param regularity: Regularity -- its id
MATCH (:Regularity {id: $regularity})-[d:DESCRIBES]->(c:TermCluster)
RETURN c.id AS id, c.text AS text, c.size AS size, d.coverage AS coverage
ORDER BY coverage DESC, id
