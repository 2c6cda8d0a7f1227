"""Texts to lower-case words, in any script."""

__all__: list[str] = []
