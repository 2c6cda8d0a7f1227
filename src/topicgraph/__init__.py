"""Topic models on word graphs."""

import os
from typing import TYPE_CHECKING

from topicgraph.errors import TopicGraphError

if TYPE_CHECKING:
    from topicgraph.estimator import TopicModel

__version__ = "0.1.0"
__all__ = ["TopicGraphError", "TopicModel"]

# Dependencies that would report to their makers. Each reads its variable when it is imported, and
# every process that works for us, on whatever machine, imports this file before that.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # also transformers and hf_xet
# transformers asks a service to convert any model that it loads from an older format.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def __getattr__(name: str) -> object:
    # Deferred, so that `import topicgraph` and `--help` do not wait for scikit-learn.
    if name == "TopicModel":
        from topicgraph.estimator import TopicModel

        return TopicModel
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
