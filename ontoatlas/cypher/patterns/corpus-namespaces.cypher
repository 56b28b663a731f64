// The namespaces that corpus patterns use: how often, and in how many patterns.
MATCH (p:CorpusPattern)
UNWIND p.namespaces AS namespace
WITH namespace, p.id AS pattern, count(*) AS times
RETURN namespace, sum(times) AS uses, count(*) AS patterns
ORDER BY uses DESC, namespace
