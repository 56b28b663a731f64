// The statements that maintain an atlas in Neo4j. Placeholders in angle brackets come from the schema.
// Each node that ontoatlas writes has the label OntoAtlas and a `_label`, and each node and edge has
// its artifact's tag in `_part`. Nothing without these markers is changed or deleted.
// An edge also has `_atlas: true`, which a variable-length pattern can match.

// name: read_state
MATCH (state:OntoAtlasState) RETURN properties(state) AS state;

// An atlas without ontologies no longer owns the database. A graph of 0.1.0 has no `directory_keys`.
// name: has_other_owner
MATCH (state:OntoAtlasState)
WHERE (state.atlas_id <> $state.atlas_id
    OR none(key IN state.directory_keys WHERE key IN $state.directory_keys))
  AND (NOT state.finished OR EXISTS { (:Ontology:OntoAtlas) })
RETURN true;

// name: create_state_constraint
CREATE CONSTRAINT ontoatlas_state IF NOT EXISTS FOR (state:OntoAtlasState) REQUIRE state.id IS UNIQUE;

// Setting the id takes the node's lock, so that concurrent claims are serialized.
// name: claim_database
MERGE (state:OntoAtlasState {id: 'state'}) SET state.id = 'state'
WITH state
WHERE $take_over
  OR coalesce(state.atlas_id = $state.atlas_id
    AND any(key IN state.directory_keys WHERE key IN $state.directory_keys), true)
  OR (state.finished AND NOT EXISTS { (:Ontology:OntoAtlas) })
SET state += $state
RETURN true;

// An edge of a type that no build has written is the user's, even if it has copies of our marks.
// name: adopt_edge_types
CALL () {
  MATCH (:OntoAtlas)-[edge]->(:OntoAtlas) WHERE type(edge) IN $new_types
  REMOVE edge._part, edge._atlas
}
MATCH (state:OntoAtlasState) SET state.edge_types = $types;

// name: finish_build
MATCH (state:OntoAtlasState) SET state.id = 'state'
WITH state WHERE state.build = $build
SET state += $state
RETURN true;

// name: invalidate_state
MATCH (state:OntoAtlasState) SET state.build = '', state.finished = false;

// Both are read from Neo4j's count store. They include the user's edges from atlas nodes.
// name: read_totals
CALL () { MATCH (node:OntoAtlas) RETURN count(node) AS nodes }
CALL () { MATCH (:OntoAtlas)-[edge]->() RETURN count(edge) AS edges }
RETURN nodes, edges;

// name: count_by_artifact
MATCH (node:OntoAtlas) WHERE node._label IN labels(node)
RETURN node._part AS part, count(*) AS count
UNION ALL
MATCH (:OntoAtlas)-[edge]->(:OntoAtlas) WHERE type(edge) IN $types
RETURN edge._part AS part, count(*) AS count;

// Concurrent builds may duplicate an id. The duplicate that is not rewritten is then deleted.
// name: mark_nodes_stale
MATCH (node:OntoAtlas)
CALL (node) { SET node._part = 'retired' } IN TRANSACTIONS OF 20000 ROWS;

// `labels(n)` lists labels in order of creation, so create the schema's before the marker.
// name: create_labels
UNWIND $labels AS label CALL db.createLabel(label) FINISH;

// name: create_index
CREATE INDEX ontoatlas_<label> IF NOT EXISTS FOR (node:<label>) ON (node.id);

// neo4j-admin drops empty strings, so an imported node or edge lists them in `_empty`.
// name: restore_empty_strings
MATCH <pattern> WHERE item._empty IS NOT NULL
CALL (item) {
  FOREACH (name IN item._empty | SET item[name] = '') REMOVE item._empty
} IN TRANSACTIONS OF 20000 ROWS;

// name: create_term_index
CREATE INDEX ontoatlas_Term_<property> IF NOT EXISTS FOR (term:Term) ON (term.<property>);

// name: drop_term_index
DROP INDEX ontoatlas_Term_<property> IF EXISTS;

// name: create_fulltext_index
CREATE FULLTEXT INDEX ontoatlas_terms IF NOT EXISTS
FOR (term:Term) ON EACH [term.label, term.synonyms, term.definition];

// Only the atlas's indexes: `db.awaitIndexes` would also wait for the user's, and fail if they do.
// name: list_pending_indexes
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'ontoatlas_' AND state <> 'ONLINE' RETURN name;

// name: await_indexes
UNWIND $names AS name CALL db.awaitIndex(name, 3600) FINISH;

// Writes find their nodes by element id, which costs a fraction of an index look-up.
// name: read_element_ids
MATCH (node:OntoAtlas) RETURN node._label, collect(node.id), collect(elementId(node));

// An edge of another type is the user's, even if it has copies of the marker properties.
// name: delete_stale_edges
MATCH (:OntoAtlas)-[edge]->(:OntoAtlas)
WHERE type(edge) IN $types AND edge._part IS NOT NULL AND NOT edge._part IN $current_tags
CALL (edge) { DELETE edge } IN TRANSACTIONS OF 20000 ROWS;

// `$rows` maps each column's name to its values.
// name: create_nodes
UNWIND range(0, size($rows._part) - 1) AS row
CREATE (node:<kind>:OntoAtlas {_label: '<kind>', id: $rows.id[row], <properties>})
RETURN collect($rows.id[row]), collect(elementId(node));

// In place, so that the user's edges to a node survive a rebuild. Neo4j reuses the element id of a
// node that is deleted concurrently, so `_label` is checked too.
// name: update_nodes
UNWIND range(0, size($rows._part) - 1) AS row
MATCH (node) WHERE elementId(node) = $rows._element[row] AND node._label = '<kind>'
SET node:<kind>, node += {<properties>}
RETURN count(*);

// name: delete_stale_nodes
MATCH (node:OntoAtlas)
WHERE NOT node._part IN $current_tags AND NOT (node)--()
CALL (node) { DELETE node } IN TRANSACTIONS OF 20000 ROWS;

// A stale node with user edges loses its schema label, and regains it if its id is written again.
// name: retire_stale_nodes
MATCH (node:OntoAtlas)
WHERE NOT node._part IN $current_tags
REMOVE node:<labels> SET node._part = 'retired';

// name: create_edges
UNWIND range(0, size($rows._part) - 1) AS row
MATCH (source:OntoAtlas) WHERE elementId(source) = $rows.source[row]
MATCH (target:OntoAtlas) WHERE elementId(target) = $rows.target[row]
CREATE (source)-[:<kind> {_atlas: true, <properties>}]->(target)
RETURN count(*);

// name: read_defined_terms
MATCH (:Ontology:OntoAtlas)-[:DEFINES {_atlas: true}]->(term:OntoAtlas)
RETURN collect(DISTINCT term.id);

// `$undefined_ids` are terms that lost their defining ontology; another may still mention them.
// name: find_user_edges_on_retired_terms
MATCH (term:OntoAtlas {_label: 'Term'})
WHERE NOT term:Term OR term.obsolete OR term.id IN $undefined_ids
MATCH (term)-[edge]-(neighbour)
WHERE NOT (neighbour:OntoAtlas AND type(edge) IN $types AND edge._part IS NOT NULL)
WITH term, count(DISTINCT edge) AS edge_count
OPTIONAL MATCH (term)-[:REPLACED_BY {_atlas: true}]->(successor:Term:OntoAtlas)
WITH term, edge_count, collect(DISTINCT successor) AS successors
RETURN
  term.curie AS curie,
  CASE
    WHEN NOT (term:Term AND term.obsolete) THEN 'removed'
    WHEN any(successor IN successors WHERE term.curie IN successor.alt_ids) THEN 'merged'
    ELSE 'obsolete'
  END AS status,
  edge_count,
  [successor IN successors | successor.curie] AS replacements
ORDER BY edge_count DESC, curie;
