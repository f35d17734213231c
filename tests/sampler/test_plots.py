import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.contour import ContourSet
from sklearn.linear_model import LinearRegression, LogisticRegression

from selsamp import Box, Pool, Stream
from selsamp.baseline import against_random
from selsamp.plots import plot_against_random, plot_boundary


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def boundary(ax):
    lines = [c for c in ax.collections if isinstance(c, ContourSet) and not c.filled]
    return np.vstack([path.vertices for line in lines for path in line.get_paths()])


def test_a_slice_shows_the_boundary_where_it_is(make):
    cube = Box(dict.fromkeys("abc", (0, 1)))
    sampler = make(cube, LogisticRegression(C=1e4)).run(lambda p: p["c"] > p["a"], budget=60)
    for at, level in [(None, 0.5), ({"a": 0.2}, 0.2)]:
        ax = plot_boundary(sampler, ["b", "c"], at)
        np.testing.assert_allclose(boundary(ax)[:, 1], level, atol=0.03)
        band = ax.collections[-1].get_paths()[0]
        assert band.contains_points([(0.5, level), (0.5, 0.9)]).tolist() == [True, False]
        assert sum(len(c.get_offsets()) for c in ax.collections if c.get_zorder() == 3) == 60
    with pytest.raises(ValueError, match=r"no columns \['d'\]"):
        plot_boundary(sampler, at={"d": 1})


def test_one_dimension_is_drawn_against_the_round(make, oracle):
    ax = plot_boundary(make(Box([0], [1])).run(oracle, budget=30))
    assert ax.get_ylabel() == "round"
    np.testing.assert_allclose(boundary(ax)[:, 0], 0.5, atol=0.03)


def test_a_single_class_is_drawn_and_labels_stay_text(make, table):
    ax = plot_boundary(make(Pool(table.assign(same=1))).run(lambda p: r"$\5 to $9", budget=5))
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"\$\5 to \$9", "in doubt"]


def test_the_baseline_is_paired_and_buys_only_what_it_must(make, oracle, square, tmp_path):
    X = square.sample(2000, np.random.default_rng(1))
    y = X[:, 0] > 0.5
    sampler = make().run(oracle, budget=45)
    errors = against_random(sampler, oracle, X, y, journal=tmp_path / "j")
    assert list(errors.index) == [10, 20, 30, 40, 45]
    assert errors["selective"][10] == errors["random"][10]
    assert errors["selective"][45] == np.mean(sampler.predict(X) != y) < errors["random"][45]
    ax = plot_against_random(sampler, oracle, X, y, journal=tmp_path / "j")
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], errors.T)
    assert (len(oracle.calls), len(sampler.y)) == (45 + 35, 45)


@pytest.mark.parametrize("domain", [Pool, lambda table: Stream(table.to_numpy())])
def test_the_baseline_of_a_regressor_on_other_domains(make, table, domain):
    sampler = make(domain(table), LinearRegression(), strategy="random").run(sum, 6, batch_size=2)
    errors = against_random(sampler, sum, table, table.sum(axis=1))
    assert (errors.loc[2] > 1e-6).all()
    assert (errors.loc[6] < 1e-20).all()
