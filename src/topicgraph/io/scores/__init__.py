"""A column of ratings: what each cell says, and which scale they are on."""

__all__: list[str] = []
