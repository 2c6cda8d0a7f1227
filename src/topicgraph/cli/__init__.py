"""The two commands. Only this package, ``run`` and ``predict`` know Hydra."""
