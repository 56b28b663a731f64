// The ontologies that have a corpus pattern.
// @param pattern: CorpusPattern -- its id
MATCH (o:Ontology)-[u:USES]->(:CorpusPattern {id: $pattern})
RETURN o.id AS ontology, u.axioms AS axioms
ORDER BY axioms DESC, ontology
