// How regular each ontology is: RIO's measures and its verdict.
// @param ontology: Ontology = "" -- only this ontology
// @param limit: integer = all -- the maximum number of rows
MATCH (u:Uniformity)
WHERE $ontology = '' OR u.ontology = $ontology
RETURN u.ontology AS ontology, u.verdict AS verdict, u.policy AS policy, u.axioms AS axioms,
       u.clusters AS clusters, u.clustered_terms AS clustered_terms,
       u.generalisations AS generalisations, u.super_generalisations AS super_generalisations,
       u.instantiations AS instantiations,
       u.generalisations_per_cluster AS generalisations_per_cluster,
       u.instantiations_per_generalisation AS instantiations_per_generalisation,
       u.coverage AS coverage, u.homogeneity AS homogeneity, u.reason AS reason
ORDER BY ontology
LIMIT $limit
