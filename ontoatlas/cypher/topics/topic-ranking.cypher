// The topics by one of the measures that the paper ranks them by.
// @param measure: string = "popularity" -- popularity, variety, cross_domain or patterns
// @param limit: integer = all -- the maximum number of rows
MATCH (t:Topic {method: "phal"})
WITH t, CASE
  WHEN $measure = "popularity" THEN t.in_degree + t.out_degree
  WHEN $measure = "variety" THEN t.datasets
  WHEN $measure = "cross_domain" THEN t.cross_domain_predicates
  WHEN $measure = "patterns" THEN t.patterns
END AS score
WHERE score IS NOT NULL
RETURN score, t.label AS label, t.predicates AS predicates, t.rank AS rank, t.id AS id
ORDER BY score DESC, rank
LIMIT $limit
