"""What a table's columns are called, and what each is for."""

__all__: list[str] = []
