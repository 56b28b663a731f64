"""Translates the queries for which LadybugDB gives exactly Neo4j's result."""
