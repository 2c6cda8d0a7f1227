"""The loop, the warm start, checkpoints and devices, for any model."""

import os

# OpenMP's threads would spin between a small model's steps, and so take the cores from each other
# on a busy machine. torch reads this when it is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
