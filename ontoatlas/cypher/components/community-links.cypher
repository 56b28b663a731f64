// The links of a community: which property joins which classes.
// @param community: Community -- the community's id
MATCH (c:Community {id: $community})-[:HAS_LINK]->(l:Link)
RETURN l.text AS text, l.subject AS subject, l.property AS property, l.filler AS filler
ORDER BY subject, property, filler
