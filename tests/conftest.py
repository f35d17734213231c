import signal

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selsamp import Box, SelectiveSampler


@pytest.fixture
def square():
    return Box([0, 0], [1, 1])


@pytest.fixture
def table():
    points = np.random.default_rng(0).random((60, 2))
    return pd.DataFrame(points, index=range(500, 560), columns=["x0", "x1"])


@pytest.fixture
def make(square):
    """Samplers with a cheap learner, on the unit square unless told otherwise."""

    def make(domain=square, learner=None, **options):
        if learner is None:
            learner = make_pipeline(StandardScaler(), SVC(C=100))
        return SelectiveSampler(domain, learner, **options)

    return make


class Counted:
    """An oracle that labels x0 > 0.5, remembers the ids it was asked, and can be made to fail."""

    def __init__(self):
        self.calls = []
        self.raises = {}

    def __call__(self, point):
        self.calls.append(point.name)
        if error := self.raises.get(len(self.calls)):
            raise error
        return int(point["x0"] > 0.5)


@pytest.fixture
def oracle():
    return Counted()


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_interrupts():
    """A shell starts its background jobs with Ctrl-C ignored, and several tests press it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
