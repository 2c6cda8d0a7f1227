"""What the tests of devices run on: every registered network, and each way of training it."""

import pytest

from topicgraph.models import TopicModule
from topicgraph.models.registry import BUILT_IN, find_model

NETWORKS = [name for name in BUILT_IN if issubclass(find_model(name), TopicModule)]
AUTHORS = {"init": "random", "variant": "authors", "normalize": False, "hidden_channels": (8, 8)}
WAYS = {
    **{
        f"{name}-{init}": (name, {"init": init})
        for name in NETWORKS
        for init in ("spectral", "random")
    },
    **{
        f"{name}-{way}": (name, options)
        for name in ("dwgtm", "graphbtm")
        for way, options in {
            "paper": {"init": "random", "variant": "paper"},
            "no-edges": {"init": "random", "edges": False},
        }.items()
    },
    "graphbtm-authors": ("graphbtm", AUTHORS),
}
FROM_RANDOM = {key: way for key, way in WAYS.items() if way[1]["init"] == "random"}

every_network = pytest.mark.parametrize("name", NETWORKS)
every_way = pytest.mark.parametrize(("name", "options"), WAYS.values(), ids=WAYS)
every_random_start = pytest.mark.parametrize(
    ("name", "options"), FROM_RANDOM.values(), ids=FROM_RANDOM
)
