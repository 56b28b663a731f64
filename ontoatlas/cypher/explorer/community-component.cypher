// The component that a community implements.
// @param community: Community -- its id
MATCH (:Community {id: $community})-[i:IMPLEMENTS]->(k:Component)
RETURN k.id AS component_id, k.label AS component, i.fit AS fit
ORDER BY component_id
