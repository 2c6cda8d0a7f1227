import pytest

from commands import write_texts


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    """Each test works in a folder that holds only ``texts.csv``."""
    monkeypatch.chdir(tmp_path)
    return write_texts()
