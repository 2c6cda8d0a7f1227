"""What a run found: its health, examples, shares and changes."""

__all__: list[str] = []
