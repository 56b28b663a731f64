// The number of predicates and concepts, before and after clustering.
MATCH (c:TopicCount)
RETURN c.feature AS feature, c.distinct_count AS distinct_count, c.dataset_total AS dataset_total,
       c.cross_domain AS cross_domain, c.topic_total AS topic_total,
       c.in_share_patterns AS in_share_patterns,
       c.in_connectivity_patterns AS in_connectivity_patterns,
       c.mean_per_topic AS mean_per_topic, c.max_per_topic AS max_per_topic,
       c.min_per_topic AS min_per_topic
ORDER BY feature DESC
