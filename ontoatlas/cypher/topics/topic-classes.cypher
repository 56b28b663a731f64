// The ontology classes that the types of a topic's datasets are mapped or aligned to.
// @param topic: Topic -- the topic's id
// @param limit: integer = all -- the maximum number of rows
MATCH (p:Term)-[member:IN_TOPIC]->(t:Topic {id: $topic})
WHERE member.core
WITH collect(p.id) AS predicate_ids
MATCH (source:Term)-[link:RELATED {quantifier: "link"}]-(:Term)
WHERE link.property IN predicate_ids
WITH source, count(DISTINCT link.property) AS predicates
MATCH (source)-[m:MAPS_TO|EQUIVALENT_TO|CANDIDATE]-(target:Term)
WHERE target.kind = "class" AND (m.aligned IS NULL OR m.aligned)
OPTIONAL MATCH (o:Ontology)-[:DEFINES]->(target)
WITH source, predicates, target, m, o
WHERE o IS NULL OR o.schema_links = 0
WITH source, predicates, target, min(o.id) AS ontology, max(m.score) AS score,
     count(CASE WHEN m.aligned IS NULL THEN 1 END) > 0 AS stated
RETURN source.curie AS type_curie, target.curie AS class_curie, target.label AS class_label,
       ontology, stated, score, predicates, source.id AS type_id, target.id AS class_id
ORDER BY predicates DESC, type_id, class_id
LIMIT $limit
