"""A reader for each kind of file. Each gives a table."""

__all__: list[str] = []
