"""Terms, class expressions, axioms and schema links: immutable, with no I/O."""
