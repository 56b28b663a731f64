"""Neo4j's Cypher as a syntax tree: the lexer, the parser and the printer."""
