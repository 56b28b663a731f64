"""Templates: patterns with shared and ranged variables, in the form that editors fill in.

"Discovery of emerging design patterns in ontologies using tree mining" names these as its limits.
docs/templates.md gives the method.
"""
