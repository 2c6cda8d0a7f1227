"""What a run gives its user: tables, files, a health check and the page."""

__all__: list[str] = []
