"""Ranks the parents of a term from its label and text definition. See docs/new-terms.md."""
