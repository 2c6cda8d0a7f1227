"""Dates as people write them, and the periods that they fall in."""

__all__: list[str] = []
