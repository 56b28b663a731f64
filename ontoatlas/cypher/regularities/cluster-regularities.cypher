// The generalisations that describe a term cluster, and how much of it each covers.
// @param cluster: TermCluster -- the cluster's id
MATCH (r:Regularity)-[d:DESCRIBES]->(:TermCluster {id: $cluster})
RETURN r.id AS id, r.text AS text, d.coverage AS coverage, r.instantiations AS instantiations
ORDER BY coverage DESC, instantiations DESC, id
