"""What stands behind ``TopicModel``: fitting, the fitted state, and its files."""

__all__: list[str] = []
