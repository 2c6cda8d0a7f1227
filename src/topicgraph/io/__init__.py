"""Users' files, and Python's lists, as ``Records``."""

__all__: list[str] = []
