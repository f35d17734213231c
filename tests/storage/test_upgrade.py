import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from selsamp import SelectiveSampler
from tests.storage.version_1.domains import DOMAINS


@pytest.fixture(params=DOMAINS)
def path(request, tmp_path):
    return Path(shutil.copy(Path(__file__).parent / f"version_1/{request.param}.jsonl", tmp_path))


def reopen(path):
    learner = LinearRegression() if path.stem == "values" else GaussianNB()
    return SelectiveSampler(DOMAINS[path.stem](), learner, journal=path)


def contents(sampler):
    return [each.to_csv() for each in (sampler.X, sampler.y, sampler.pending, sampler.queries)]


def test_a_version_1_journal_opens_whole_and_resumes(path):
    original = path.read_bytes()
    points, labels = {}, {}
    _, *events = map(json.loads, original.splitlines())
    for event in events:
        ids = list(map(str, event.get("ids", [event.get("id")])))
        points |= dict(zip(ids, event.get("points", []), strict=False))
        given = [event["label"]] if "label" in event else event.get("labels", [])
        labels |= dict(zip(ids, given, strict=False))
    sampler = reopen(path)
    np.testing.assert_allclose(sampler.X.astype(float), [points[n] for n in points if n in labels])
    assert sampler.y.to_numpy().tolist() == [labels[name] for name in points if name in labels]
    assert len(sampler.pending) == 2
    failures = [event["error"] for event in events if event["event"] == "fail"]
    assert [error for error in sampler.queries["error"] if error] == failures
    shares = {event["round"]: event["share"] for event in events if event["event"] == "doubt"}
    assert sampler.history["doubt"][list(shares)].to_dict() == shares
    assert path.read_bytes() == original

    answer, before = sampler.y.to_numpy()[0], contents(sampler)
    sampler.run(lambda point: answer, budget=len(sampler.queries) + 1)
    assert len(sampler.y) == len(labels) + 3
    assert contents(reopen(path)) == contents(sampler) != before
    assert json.loads(path.read_bytes().splitlines()[0])["version"] == 2


@pytest.mark.parametrize(("owner", "step"), [(os, "fsync"), (Path, "replace")])
def test_an_upgrade_that_is_killed_loses_nothing(path, monkeypatch, owner, step):
    def die(*_):
        raise SystemExit

    expected, original = contents(reopen(path)), path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, die)
        with pytest.raises(SystemExit):
            reopen(path).ask(1)
    assert path.read_bytes() == original
    assert contents(reopen(path)) == expected
    assert len(reopen(path).ask(1)) == 1
