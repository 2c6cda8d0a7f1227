"""Words to readable terms: one form of each, with negations and phrases."""

__all__: list[str] = []
