"""Parents for topics."""

import numpy as np

from topicgraph.discovery import hierarchy
from topicgraph.discovery.features import neighbor_graph, walk_matrix
from topicgraph.support.matrices import centered


def suggested_count(num_topics: int) -> int:
    """As many parents as each has children, so that both levels are easy to survey."""
    return round(num_topics**0.5)


def cut(vectors: np.ndarray, count: int) -> np.ndarray:
    """Each topic's group, when Ward's tree of the topics is cut into ``count`` branches."""
    points = centered(vectors).astype(np.float32)
    # Where a parent has many children, a topic's neighbours tell of its field more than it does.
    if (neighbors := int(0.6 * len(points) / count)) >= 3:
        points = centered(walk_matrix(neighbor_graph(points, neighbors)) @ points)
    return hierarchy.cut(hierarchy.ward_merges(points, np.ones(len(points))), count)
