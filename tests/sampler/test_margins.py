"""A sampler with a threshold, from end to end."""

from concurrent.futures import ThreadPoolExecutor

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor

from selsamp import Box, Pool, SelectiveSampler, Stream
from selsamp.plots import plot_against_random, plot_boundary

SQUARE = Box({"a": (0, 1), "b": (0, 1)})
TEST = pd.DataFrame(np.random.default_rng(0).random((3000, 2)), columns=["a", "b"])
LIMITS = {"room": 0, "load": 0.2}


def room(x):
    return 0.5 - x["a"] ** 2 - x["b"] * x["a"]


def outputs(x):
    return {"room": room(x), "load": x["b"]}


def error(sampler, truth):
    return np.mean(sampler.predict(TEST) != truth)


@pytest.fixture(scope="module")
def study():
    return SelectiveSampler(SQUARE, threshold=LIMITS).run(outputs, 20)


def test_named_outputs_give_predictions_values_and_little_doubt(study):
    truth = (room(TEST) > 0) & (TEST.b > 0.2)
    assert error(study, truth) < 0.002
    assert study.doubt < 0.01
    assert study.predict_value(TEST[:9])["room", "value"].to_numpy() == pytest.approx(
        room(TEST[:9]), abs=0.01
    )
    assert study.predict_proba(TEST[:99])[True].round().tolist() == truth[:99].tolist()
    assert study.shares().loc[True, "value"] == pytest.approx(truth.mean(), abs=0.03)


def test_it_plots_and_reports(study):
    key = plot_boundary(study).get_legend().get_texts()
    assert [text.get_text() for text in key] == ["True", "False", "in doubt"]
    truth = pd.DataFrame(outputs(TEST))
    assert plot_against_random(study, outputs, TEST, truth).lines[0].get_ydata()[-1] < 0.002
    plt.close("all")
    assert study.results().label.tolist() == (study.y > pd.Series(LIMITS)).all(axis=1).tolist()
    assert study.importance().index[0] == "a"
    assert "20" in study._repr_html_()


def test_an_audit_scores_it():
    sampler = SelectiveSampler(SQUARE, threshold=0).run(room, 15)
    audit = sampler.audit(40)
    sampler.tell(audit.index, room(audit))
    value, low, high = sampler.error()
    assert low <= error(sampler, room(TEST) > 0) + 0.002
    assert value < 0.02 < high


def test_queries_gather_at_the_boundary_and_a_batch_spreads_along_it():
    def wavy(x):
        return np.sin(9 * x["a"] + 4 * x["b"] ** 2) + 4 * x["b"] - 2

    sampler = SelectiveSampler(SQUARE, threshold=0).run(wavy, 25)
    batch = pd.concat([sampler.ask(1) for _ in range(5)])  # each is pending for the next
    assert wavy(batch).abs().median() < 0.3 * wavy(TEST).abs().median()
    assert np.ptp(batch.a) > 0.4


def test_typed_inputs_and_a_constraint():
    box = Box(
        {"k": stats.loguniform(1e-4, 1), "cells": range(1, 9), "mode": ["a", "b", "c"]},
        where=lambda t: t["k"] * t["cells"] < 2,
    )

    def margin(x):
        return np.log(x["k"]) + x["cells"] + 2 * (x["mode"] == "b")

    sampler, test = (
        SelectiveSampler(box, threshold=0).run(margin, 25),
        box.sample(2000, np.random.default_rng(0)),
    )
    assert (sampler.X.k * sampler.X.cells < 2).all()
    assert np.mean(sampler.predict(test) != (margin(test) > 0)) < 0.005


@pytest.mark.parametrize("domain", [Pool(TEST[:500]), Stream(iter(TEST.to_numpy()), ["a", "b"])])
def test_pools_and_streams(domain):
    assert error(SelectiveSampler(domain, threshold=0).run(room, 20), room(TEST) > 0) < 0.005


def test_a_journal_resumes_alike_and_reopens_under_another_threshold(tmp_path):
    def margin(x):
        return -np.inf if x["a"] > 0.9 else room(x)

    path = tmp_path / "study.jsonl"
    with SelectiveSampler(SQUARE, threshold=0, journal=path) as sampler:
        sampler.run(margin, 15)
    with SelectiveSampler(SQUARE, threshold=0, journal=path) as sampler:
        sampler.run(margin, 25)
    assert sampler.X.equals(SelectiveSampler(SQUARE, threshold=0).run(margin, 25).X)
    assert np.isinf(sampler.y).any()
    with SelectiveSampler(SQUARE, threshold=0.25, journal=path) as stricter:
        assert error(stricter, room(TEST) > 0.25) < 0.005


def test_a_sheet_takes_a_column_for_each_output(tmp_path):
    sampler, path = SelectiveSampler(SQUARE, threshold=LIMITS), tmp_path / "sheet.csv"
    sampler.ask(15)
    sampler.write_sheet(path)
    sheet = pd.read_csv(path)
    sheet.assign(**outputs(sheet)).to_csv(path, index=False)
    sampler.read_sheet(path)
    assert error(sampler, (room(TEST) > 0) & (TEST.b > 0.2)) < 0.01


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_workers_and_a_region_where_the_oracle_fails():
    def fragile(x):
        if x["b"] > 0.8:
            raise ArithmeticError("diverged")
        return room(x)

    with ThreadPoolExecutor(3) as threads:
        sampler = SelectiveSampler(SQUARE, threshold=0).run(
            fragile, 25, executor=threads, workers=3
        )
    assert 0 < (sampler.queries.status == "failed").sum() < 12
    assert error(sampler, room(TEST) > 0) < 0.01


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_regressor_of_the_user_steers_the_run():
    sampler = SelectiveSampler(SQUARE, GaussianProcessRegressor(alpha=1e-8), threshold=0)
    assert error(sampler.run(room, 25), room(TEST) > 0) < 0.005
