"""Work in other threads and processes: what it returns, and how it ends."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from summkit import SummkitError
from summkit.runtime.child import Crashed
from summkit.runtime.fetching import failure_within
from summkit.runtime.isolation import isolated
from summkit.runtime.processes import bounded


def test_a_call_that_never_returns_does_not_keep_the_program_alive():
    program = "import threading, summkit.runtime.background as b; b.in_background(threading.Event().wait)"
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


def test_a_request_succeeds_fails_or_runs_out_of_time():
    answer = threading.Event()
    assert failure_within(60, int) is None
    assert isinstance(failure_within(60, partial(int, "x")), ValueError)
    assert str(failure_within(0.01, answer.wait)) == "no answer in 0.01 seconds"
    answer.set()


def test_results_before_a_fault_in_the_input_still_arrive_and_few_are_read_ahead():
    read, found = [], []

    def rows():
        for number in range(6):
            read.append(number)
            yield number
        raise SummkitError("Row 6 is broken.")

    with ThreadPoolExecutor(2) as pool, pytest.raises(SummkitError, match=r"^Row 6 is broken\.$"):
        for result in bounded(partial(pool.submit, str), rows(), 4):
            found.append((result, len(read)))
    assert found == [("0", 4), ("1", 5), ("2", 6), ("3", 6), ("4", 6), ("5", 6)]


def test_a_parser_that_exits_has_crashed_and_the_next_call_works():
    with pytest.raises(Crashed):
        isolated(sys.exit, 3)
    with pytest.raises(ValueError, match="invalid literal"):
        isolated(int, "x")
    assert isolated(int, "7") == 7
