"""``topicgraph open``: a run's report, served on this machine, with editing."""

__all__: list[str] = []
