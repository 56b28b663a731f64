// The topics, each with the group that it is in.
// @param method: string = "phal" -- phal or hpkm
MATCH (t:Topic {method: $method})
OPTIONAL MATCH (t:Topic)-[:IN_GROUP]->(g:TopicGroup)
RETURN t.rank AS rank, t.id AS id, t.label AS label, t.predicates AS predicates,
       t.dataset_names AS dataset_names, g.id AS parent
ORDER BY rank, id
