"""The loop, the warm start, checkpoints and devices, for any model."""

__all__: list[str] = []
