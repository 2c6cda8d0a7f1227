"""Users' files, and Python's lists, as ``Records``."""
