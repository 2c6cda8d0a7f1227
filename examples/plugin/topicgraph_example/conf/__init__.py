"""The folders here join topicgraph's config groups of the same names."""
