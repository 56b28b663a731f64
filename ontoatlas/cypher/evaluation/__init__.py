"""Evaluates, with Neo4j's semantics, the queries that have no exact translation for LadybugDB."""
