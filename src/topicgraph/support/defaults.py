"""The models that defaults and advice name."""

RECOMMENDED = "distilled"
"""The best on raw texts. It takes every edit."""

TRAINED = "spectral"
"""A network, which needs no download."""
