// The number, size, depth, support and coverage of each ontology's patterns.
// @param ontology: Ontology = "" -- only those of this ontology
MATCH (s:PatternStatistics), (o:Ontology)
WHERE o.id = s.ontology AND ($ontology = '' OR s.ontology = $ontology)
RETURN s.ontology AS ontology, o.class_axioms AS class_axioms, o.min_support AS min_support,
       s.patterns AS patterns, s.maximal AS maximal, s.with_variables AS with_variables,
       s.coverage AS coverage, s.median_size AS median_size, s.max_size AS max_size,
       s.median_depth AS median_depth, s.max_depth AS max_depth,
       s.median_support AS median_support, s.max_support AS max_support, s.frames AS frames,
       s.maximal_frames AS maximal_frames, s.frame_support AS frame_support
ORDER BY ontology
