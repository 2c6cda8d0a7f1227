"""Words to readable terms: one form of each, with negations and phrases."""
