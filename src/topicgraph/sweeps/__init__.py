"""What the jobs of a multirun show together: their comparison, its significance and its page."""
