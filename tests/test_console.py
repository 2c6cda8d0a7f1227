"""Progress is shown only for long work, and a log gets few lines of it."""

import pytest

from topicgraph.support import console


@pytest.fixture
def work(monkeypatch, capsys):
    def work(seconds, **options):
        """What is shown of work that does 1,000 rows in each of so many seconds."""
        now = 0
        monkeypatch.setattr(console.time, "monotonic", lambda: now)
        with console.progress_bar("Reading [a]", 1000 * seconds or None, **options) as bar:
            bar.update(0)
            for _ in range(seconds):
                now += 1
                bar.update(1000)
        shown = capsys.readouterr()
        assert not shown.out
        return shown.err

    return work


def test_quick_or_quiet_work_shows_nothing(work):
    assert work(0) == ""
    assert work(25, verbose=False) == ""


def test_a_log_gets_a_line_every_ten_seconds_and_the_last(work):
    lines = work(25).splitlines()
    assert [line.split()[-3] for line in lines] == ["1,000", "11,000", "21,000", "25,000"]
    assert lines[-1].startswith("Reading [a]: 100%")


def test_a_last_line_that_is_due_anyway_is_not_repeated(work):
    assert [line.split()[-3] for line in work(11).splitlines()] == ["1,000", "11,000"]
