// The ontologies that define a term, and those that mention it.
// @param term: Term -- the term
MATCH (:Term {id: $term})<-[e:DEFINES|MENTIONS]-(o:Ontology)
RETURN o.id AS ontology, type(e) AS edge
ORDER BY edge, ontology
