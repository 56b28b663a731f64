// The findings: errors, warnings and then suggestions by template, highest confidence first.
// @param ontology: Ontology = "" -- only those of this ontology
// @param term: Term = "" -- only those of this term
// @param rule: string = "" -- only those of this rule, such as wrong-filler
// @param limit: integer = all -- the maximum number of rows
MATCH (t:Term)-[:HAS_DEVIATION]->(d:Deviation)
WHERE ($ontology = '' OR d.ontology = $ontology) AND ($term = '' OR t.id = $term)
  AND ($rule = '' OR d.rule = $rule)
// An atlas of format 1 stores no severity, and has no rule that reports an error.
WITH t, d, coalesce(d.template, '') AS template_text,
     coalesce(d.severity, CASE WHEN d.rule = 'missing-definition' THEN 'suggestion' ELSE 'warning' END)
       AS level
RETURN d.id AS id, d.ontology AS ontology, d.rule AS rule, t.id AS term, t.label AS label,
       d.text AS message, d.confidence AS confidence, d.evidence AS evidence,
       d.suggestion AS suggestion, d.removal AS removal, d.repair AS repair, d.finding AS finding,
       t.curie AS curie, level AS severity, template_text AS `group`
ORDER BY severity = 'suggestion', severity = 'warning', `group`, confidence DESC, term, id
LIMIT $limit
