"""The limit on a graph's size, checked before the graph is built."""

from topicgraph.errors import TopicGraphError

MAX_EDGES = 200_000_000
_PEAK_BYTES_PER_EDGE = 60


def check_edges(edges: float, graph: str, fix: str) -> None:
    if edges > MAX_EDGES:
        raise TopicGraphError(
            f"{graph} could have {edges:,.0f} edges and need "
            f"{edges * _PEAK_BYTES_PER_EDGE / 1000000000.0:,.0f} GB of memory; the limit is "
            f"{MAX_EDGES:,} edges. ",
            fix,
        )
