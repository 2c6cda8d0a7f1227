"""Texts to lower-case words, in any script."""
