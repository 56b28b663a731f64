// The predicates of a topic, core members first.
// @param topic: Topic -- the topic's id
MATCH (p:Term)-[m:IN_TOPIC]->(t:Topic {id: $topic})
RETURN p.id AS predicate, p.label AS label, m.core AS core
ORDER BY core DESC, predicate
