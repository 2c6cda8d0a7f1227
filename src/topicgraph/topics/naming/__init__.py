"""Names for topics and their parents, from their terms or from a language model."""
