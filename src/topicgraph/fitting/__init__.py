"""From documents to a fitted model, and from a fitted model to labelled documents."""

__all__: list[str] = []
