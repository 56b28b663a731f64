// The most specific common ancestors of the fillers of a template's variables, in its own file.
// @param template: Template -- the template's id
MATCH (:Template {id: $template})-[r:RANGES_OVER]->(term:Term)
RETURN r.variable AS variable, term.id AS id, term.label AS label
ORDER BY variable, id
