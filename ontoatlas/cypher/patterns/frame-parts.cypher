// The axiom patterns of a class-frame pattern, and how often each repeats in one class.
// @param frame: FramePattern -- its id
MATCH (:FramePattern {id: $frame})-[i:INCLUDES]->(p:AxiomPattern)
RETURN p.id AS id, p.text AS text, i.fewest AS fewest, i.most AS most
ORDER BY text, id
