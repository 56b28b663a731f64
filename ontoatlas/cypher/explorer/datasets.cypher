// The datasets that topics are mined from.
MATCH (d:Dataset)
RETURN d.label AS label, d.predicates AS predicates, d.concepts AS concepts
ORDER BY label
