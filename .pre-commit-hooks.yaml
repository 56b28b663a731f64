- id: ontoatlas-check
  name: ontoatlas check
  description: Fail on the errors and warnings that a commit brings to an ontology.
  language: python
  entry: ontoatlas check --since HEAD --fail-on warning
  # An ontology is checked once, with its modules, whichever of its files changed.
  args: [.]
  pass_filenames: false
  files: (\.(obo|owl|ofn|omn|owx|ttl|rdf)|\.waivers\.txt|catalog-v001\.xml)$
