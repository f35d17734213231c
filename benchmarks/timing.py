"""Helpers for timing."""

import os
import timeit
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


def fastest(function, repeats=3):
    """The least of several timings, in seconds, after one call to compile and warm up."""
    function()
    return min(timeit.repeat(function, number=1, repeat=repeats))


@contextmanager
def one_core():
    """Hold this thread, and the threads that it starts, to one core. It needs Linux."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with threadpool_limits(1):
            yield
    finally:
        os.sched_setaffinity(0, cores)
