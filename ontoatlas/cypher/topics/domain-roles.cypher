// The roles of each dataset, for each kind of pattern.
// @param kind: string = "" -- provider, consumer, reacher, directional or non_directional
MATCH (d:Dataset)-[:PLAYS]->(r:DatasetRole)
WHERE $kind = "" OR r.kind = $kind
RETURN r.kind AS kind, d.label AS dataset, r.roles AS roles, r.outgoing AS outgoing,
       r.incoming AS incoming
ORDER BY kind, dataset
