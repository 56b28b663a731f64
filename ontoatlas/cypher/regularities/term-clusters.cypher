// The clusters of terms with similar usage, the largest first.
// @param ontology: Ontology = "" -- only those of this ontology
// @param limit: integer = all -- the maximum number of rows
MATCH (c:TermCluster)
WHERE $ontology = '' OR c.ontology = $ontology
RETURN c.id AS id, c.ontology AS ontology, c.label AS label, c.text AS text, c.kind AS kind,
       c.size AS size, c.own_terms AS own_terms, c.homogeneity AS homogeneity,
       c.coverage AS coverage, c.generalisations AS generalisations,
       c.instantiations AS instantiations, c.single_axioms AS single_axioms
ORDER BY own_terms DESC, size DESC, id
LIMIT $limit
