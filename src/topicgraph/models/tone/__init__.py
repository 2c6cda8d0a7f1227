"""Praise or complaint: a small reader of tone, which any topic model can carry."""

__all__: list[str] = []
