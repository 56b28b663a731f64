// Which ontologies implement a component, and with which fragment; the most typical first.
// Those of a single term are last.
// @param component: Component -- its name or id
// @param ontology: Ontology = "" -- only those of this ontology
// @param limit: integer = all -- the maximum number of rows
MATCH (c:Community)-[i:IMPLEMENTS]->(k:Component {id: $component})
WHERE $ontology = '' OR c.ontology = $ontology
RETURN c.ontology AS ontology, c.label AS label, i.fit AS fit, c.size AS size, c.links AS links,
       c.terms AS terms, c.id AS id
ORDER BY size = 1, fit DESC, ontology, id
LIMIT $limit
