// The loaded files, with their sizes.
MATCH (o:Ontology)
RETURN o.id AS id, o.syntax AS syntax, o.classes AS classes, o.terms AS own_terms,
       o.logical_axioms AS logical_axioms, o.schema_links AS schema_links, o.stages AS stages,
       o.iri AS iri
ORDER BY id
