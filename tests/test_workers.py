import os
import sys
import time

import pytest

from examgen.errors import ExamgenError
from examgen.workers import in_workers, meanwhile, same_workers, start_early


def process_and_sum(shared, item):
    return os.getpid(), shared + item


def test_steps_share_workers_but_not_their_data():
    with same_workers():
        done = [
            pair for shared in (0, 10, 20) for pair in in_workers(process_and_sum, shared, range(10), jobs=2)
        ]
    processes, sums = zip(*done, strict=True)
    assert list(sums) == list(range(30))
    assert os.getpid() not in processes and len(set(processes)) <= 2


def test_a_failed_job_leaves_no_dead_workers_for_the_next():
    with pytest.raises(TypeError), same_workers():
        list(in_workers(process_and_sum, "text", range(10), jobs=2))
    assert [total for _, total in in_workers(process_and_sum, 0, range(10), jobs=2)] == list(range(10))


def test_a_caller_leaves_the_work_to_workers_that_were_started_early():
    with same_workers():
        start_early("math", 2)
        done = in_workers(process_and_sum, 0, range(100), jobs=2, joining_in=True)
        assert os.getpid() not in {process for process, _ in done}


def test_a_caller_that_joins_in_is_one_of_the_jobs_and_keeps_the_order():
    interval = sys.getswitchinterval()
    processes, sums = zip(*in_workers(process_and_sum, 5, range(100), jobs=2, joining_in=True), strict=True)
    assert list(sums) == list(range(5, 105))
    assert os.getpid() in processes and len(set(processes)) == 2
    assert sys.getswitchinterval() == interval


def process(_):
    return os.getpid()


def test_a_job_on_the_side_goes_to_a_running_worker_and_starts_none():
    with same_workers():
        assert meanwhile(process, None)() == os.getpid()
        start_early("math", 2, joining_in=True)
        helper = meanwhile(process, None)()
        done = in_workers(process_and_sum, 0, range(100), jobs=2, joining_in=True)
        assert {process for process, _ in done} == {os.getpid(), helper} != {helper}


def test_a_worker_lost_on_the_side_is_explained():
    with pytest.raises(ExamgenError, match="A worker process was stopped"), same_workers():
        start_early("math", 2, joining_in=True)
        meanwhile(os._exit, 1)()


CACHE = []


def process_with_a_large_cache(shared, item):
    if not CACHE:
        CACHE.append(b"x" * 400_000_000)
        time.sleep(1.1)  # loky looks at a worker's memory once a second
    return os.getpid()


def test_a_worker_that_fills_a_cache_is_not_started_again(recwarn):
    with same_workers():
        list(in_workers(process_and_sum, 0, range(50), jobs=2))
        assert len(set(in_workers(process_with_a_large_cache, 0, range(20), jobs=2))) <= 2
    assert not recwarn
