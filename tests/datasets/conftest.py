import pytest

from topicgraph.datasets import read_file


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """Saves some content under a name, and reads it."""
    return lambda name, content, **settings: read_file(write(name, content), **settings)
