"""The two commands. Only this package, ``run`` and ``predict`` know Hydra."""

__all__: list[str] = []
