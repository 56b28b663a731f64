"""Edits OBO and functional-syntax files in place, changing only the lines of the given axioms."""
