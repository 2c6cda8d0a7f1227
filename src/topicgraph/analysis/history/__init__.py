"""What a model has counted in all of its runs, and what changed from one to the next."""

__all__: list[str] = []
