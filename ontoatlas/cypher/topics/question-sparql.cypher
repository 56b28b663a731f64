// The SPARQL of one question.
// @param question: Question -- the question's id
MATCH (q:Question {id: $question})
RETURN q.sparql AS sparql
ORDER BY sparql
