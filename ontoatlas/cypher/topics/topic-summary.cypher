// The topics with their cross-domain patterns by kind, and their top and unique predicates.
// @param limit: integer = all -- the maximum number of rows
MATCH (t:Topic {method: "phal"})
RETURN t.rank AS rank, t.label AS label, t.refined_predicates AS predicates,
       t.top_predicates AS top_predicates, t.unique_predicates AS unique_predicates,
       t.provider_patterns AS provider, t.consumer_patterns AS consumer,
       t.reacher_patterns AS reacher, t.directional_patterns AS directional,
       t.non_directional_patterns AS non_directional, t.id AS id
ORDER BY rank
LIMIT $limit
