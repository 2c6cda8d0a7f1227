import threading

import pytest

from topicgraph.support.matrices import both


def test_two_results_are_worked_on_at_once(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    meeting = threading.Barrier(2, timeout=30)

    def thread_after_meeting():
        meeting.wait()
        return threading.current_thread()

    aside, here = both(thread_after_meeting, thread_after_meeting)
    assert aside is not here is threading.current_thread()


def test_a_limit_of_one_thread_starts_no_other(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert set(both(threading.current_thread, threading.current_thread)) == {
        threading.current_thread()
    }


@pytest.mark.parametrize("order", [1, -1])
def test_a_failure_on_either_side_reaches_the_caller(monkeypatch, order):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with pytest.raises(ZeroDivisionError):
        both(*[lambda: 1 / 0, lambda: 1][::order])
