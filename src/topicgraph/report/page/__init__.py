"""``report.html``."""

__all__: list[str] = []
