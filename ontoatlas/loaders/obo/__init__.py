"""The formats of the OBO Foundry: the flat file, and OBO Graphs JSON."""
