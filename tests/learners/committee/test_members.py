"""Each family against an independent reference."""

import numpy as np
import pytest
import torch
from scipy import integrate, special, stats
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeRegressor
from torch import nn

from selsamp.domains.distances import tame_range
from selsamp.learners.committee import grove, kernels, processes
from selsamp.learners.committee.family import columns
from selsamp.learners.committee.interactions import interacting
from selsamp.learners.committee.networks import Networks
from selsamp.learners.committee.panel import weigh
from selsamp.learners.committee.rare import favour
from selsamp.learners.committee.regression import Regression
from selsamp.learners.committee.scaling import Scaling
from selsamp.learners.committee.shapes import Shapes, geometry, search
from selsamp.learners.committee.stacks import Perceptrons
from selsamp.learners.committee.trees import Boosting, Forest
from selsamp.learners.committee.views import Neighbourly

POINTS = np.random.default_rng(0).uniform(-1, 1, (2000, 2))


def generator():
    return np.random.default_rng(1)


@pytest.mark.parametrize(("mean", "variance", "sign"), [(0.3, 2, 1), (1.5, 0.5, -1), (-1, 1, -1)])
def test_a_site_gives_the_moments_of_the_truncated_gaussian(mean, variance, sign):
    precision, shift = processes.match_sites(*torch.tensor([mean, variance, sign]).double())
    density = stats.norm(mean, variance**0.5).pdf
    mass, first, second = (
        integrate.quad(lambda f, k=k: f**k * density(f), *sorted([0, sign * 20]))[0]
        for k in range(3)
    )
    joint = 1 / variance + precision.item()
    assert (mean / variance + shift.item()) / joint == pytest.approx(first / mass)
    assert 1 / joint == pytest.approx(second / mass - (first / mass) ** 2)


def test_the_process_agrees_with_rejection_sampling_of_the_version_space():
    X, test = POINTS[:8], POINTS[8:60]
    y = X[:, 0] > X[:, 1]
    kernel = kernels.Kernel("quadratic", 2, "cpu")
    process = processes.Process(kernel, 2, 1, generator())
    process.steps = 0
    for _ in range(5):
        process.update(X, y.astype(int), X)
    both = torch.tensor(POINTS[:60])
    prior = (kernel(both, both) + kernel.noise * torch.eye(60)).detach().numpy()
    signs = generator().multivariate_normal(np.zeros(60), prior, 100_000, method="cholesky") > 0
    consistent = signs[(signs[:, :8] == y).all(axis=1), 8:]
    misses = np.abs(process.predict_proba(test)[:, 1] - consistent.mean(axis=0))
    # EP is a Gaussian, whose tails overstate the doubt at one nearly settled point by 0.05.
    assert misses.max() < 0.07
    assert misses.mean() < 0.02


def test_a_bounded_working_set_keeps_the_boundary(monkeypatch):
    monkeypatch.setattr(processes, "WORKING_SET", 60)
    y = (np.linalg.norm(POINTS, axis=1) < 0.7).astype(int)
    process = processes.Process(kernels.Kernel("quadratic", 2, "cpu"), 2, 1, generator())
    errors = []
    for n in (100, 500, 1000, 1500):
        process.update(POINTS[:n], y[:n], POINTS)
        errors.append(np.mean(process.predict_proba(POINTS).argmax(axis=1) != y))
    assert len(process.points) == 60
    assert errors[-1] < errors[0] / 2


@pytest.mark.parametrize(
    ("term", "reference"),
    [
        (kernels.smooth, lambda weights: RBF((2 * weights) ** -0.5)),
        (kernels.rough, lambda weights: Matern(weights**-0.5, nu=1.5)),
    ],
)
def test_terms_equal_scikit_learns_kernels(term, reference):
    a, b, relevance = POINTS[:5], POINTS[5:12], np.array([0.3, 2.0])
    ours = term(kernels.Pairs(*map(torch.tensor, (a, b, relevance))), torch.tensor(1.5))
    assert ours.numpy() == pytest.approx(reference(1.5 * relevance)(a, b))


@pytest.mark.parametrize("name", kernels.KERNELS)
def test_variance_is_the_diagonal_of_a_positive_matrix(name):
    kernel, points = kernels.Kernel(name, 2, "cpu"), torch.tensor(POINTS[:20])
    matrix = kernel(points, points)
    torch.testing.assert_close(kernel.variance(points), matrix.diagonal())
    assert torch.linalg.eigvalsh(matrix).min() > -1e-9


def test_depth_is_the_union_of_a_disc_and_a_corner():
    shape = geometry.empty_shape(2)
    shape.faces[:3, :4] = [[2, 0, 1, 0], [0, -1, 0.2, 0], [1, 1, -0.41, 1]]
    shape.cells[:3] = 4, 4, 0
    assert all(geometry.normalise(face) for face in shape.faces[:3])
    corner = np.minimum(POINTS[:, 0] + 0.5, 0.2 - POINTS[:, 1])
    disc = (0.3**2 - ((POINTS - 0.5) ** 2).sum(axis=1)) / 0.6
    depths = geometry.depth(shape, POINTS.T.astype(np.float32, order="C"), geometry.UNUSED)
    assert depths == pytest.approx(np.maximum(corner, disc), abs=1e-5)


def test_likelihood_is_students_link_with_flips():
    depths, signs = np.float32(POINTS[:, 0]), np.float32(np.sign(POINTS[:, 1]))
    expected = np.log(0.001 + 0.998 * stats.t.cdf(signs * depths * 2**0.5 / 0.05, 2)).sum()
    ours = geometry.log_likelihood(depths, signs, np.array([0.05, 0.001]))
    assert ours == pytest.approx(expected, rel=1e-4)


def test_the_search_finds_a_hole_with_faces_across_the_axes():
    y = (np.abs(POINTS) > [0.5, 0.6]).any(axis=1).astype(int)
    upright = 0
    for seed in range(8):  # the search is a random walk, and now and then ends on a tilted face
        shapes = Shapes(2, 2, 1, np.random.default_rng(seed))
        for n in (100, 200, 300, 400):
            shapes.update(POINTS[:n], y[:n], POINTS)
        best = shapes.searches[0][0].shape
        faces = best.faces[best.cells != geometry.UNUSED]
        upright += set(np.count_nonzero(faces[:, :2], axis=1)) == {1}
        assert np.mean(shapes.predict_proba(POINTS).argmax(axis=1) != y) < 0.02
    assert upright >= 5


def test_each_batched_network_equals_its_own_torch_module():
    stack, X = Perceptrons((2, 5, 3), 4, "cpu", generator()), torch.tensor(POINTS[:9]).float()
    module = nn.Sequential(nn.Linear(2, 5), nn.SiLU(), nn.Linear(5, 3))
    for k in range(4):
        flat = torch.cat([p[k].flatten() for p in stack.parameters])
        nn.utils.vector_to_parameters(flat, module.parameters())
        torch.testing.assert_close(stack(X)[k].T, module(X))


def test_the_push_makes_half_the_networks_specific_and_half_general():
    X = 0.3 * POINTS[:20]
    y = (np.linalg.norm(X, axis=1) < 0.22).astype(int)
    gaps = []
    for gamma in (0, 0.75):
        networks = Networks(None, 2, 2, 16, gamma, "cpu", 0.5, generator())
        networks.update(X, y, POINTS)
        sizes = networks.log_proba(torch.tensor(POINTS).float())[:, 1].exp().mean(1)
        gaps.append((sizes[1::2] - sizes[::2]).mean().item())
    assert gaps[1] > abs(gaps[0]) + 0.02


def test_weights_favour_recent_success_then_sharpness():
    late, early = np.repeat([0.3, 0.9], 20), np.repeat([0.9, 0.3], 20)
    assert weigh(np.array([late, early]), np.array([0.1, 0.1]))[0] > 0.9
    assert weigh(np.array([late, late]), np.array([0.3, 0.0]))[1] > 0.9


def test_with_enough_tries_a_tree_equals_scikit_learns():
    X, targets = POINTS[:40], np.column_stack([np.sin(3 * POINTS[:40, 0]), POINTS[:40, 1] ** 2])
    table, ours = columns(np.c_[targets, np.ones(40)]), np.zeros((40, 2))
    tree = grove.grow(columns(X), np.arange(40), table, 2, 5000, 1e-6, generator())
    grove.add_tree(*tree, columns(X), ours)
    theirs = DecisionTreeRegressor(max_depth=2).fit(X, targets).predict(X)
    assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize(("kind", "most"), [(Forest, 0.15), (Boosting, 0.06)])
def test_trees_find_two_columns_among_two_hundred(kind, most):
    X = generator().uniform(-1, 1, (1200, 200))
    y = ((X[:, 7] > -0.3) & (X[:, 90] < 0.4)).astype(int)
    trees = kind(2, 1, generator())
    trees.update(X[:200], y[:200], X)
    assert np.mean(trees.predict_proba(X[200:]).argmax(axis=1) != y[200:]) < most


def test_regression_is_kernel_ridge_on_indicators_and_ignores_absent_classes():
    X, test = POINTS[:60], POINTS[60:200]
    y = np.digitize(X[:, 0] + X[:, 1] ** 2, [-0.3, 0.3, 0.9])
    member = Regression(kernels.Kernel("rough", 2, "cpu"), 6, 1, generator())
    member.update(X, y, X)
    gram, cross = (member.kernel(torch.tensor(a), torch.tensor(X)).detach() for a in (X, test))
    shares = np.bincount(y) / len(y)
    ridge = KernelRidge(member.kernel.noise.item(), kernel="precomputed")
    scores = shares + ridge.fit(gram.numpy(), np.eye(4)[y] - shares).predict(cross.numpy())
    chances = member.predict_proba(test)
    assert chances[:, :4] == pytest.approx(special.softmax(member.sharpness * scores, axis=1))
    assert not chances[:, 4:].any()


def test_codes_are_wild_however_common_but_tails_and_indicators_are_not():
    normal, tail = generator().normal(size=2000), generator().lognormal(0, 1.5, 2000)
    coded = np.select([POINTS[:, 0] > 0.2, POINTS[:, 0] < -0.99], [-9999, 1e9], normal)
    low, high = tame_range(np.column_stack([coded, tail, POINTS[:, 0] > 0.99]))
    sound = coded[np.abs(coded) < 100]
    assert low.tolist() == [sound.min(), tail.min(), 0]
    assert high.tolist() == [sound.max(), tail.max(), 1]


def test_only_a_wide_table_of_like_columns_keeps_their_proportions():
    X = generator().normal(size=(500, 80)) * np.r_[np.linspace(1, 3, 79), 1e6]
    spreads = Scaling(X)(X).std(axis=0)
    assert spreads[78] / spreads[0] == pytest.approx(3, rel=0.15)
    assert spreads[79] == pytest.approx(0.5)
    assert Scaling(X[:, ::4])(X[:, ::4]).std(axis=0) == pytest.approx(0.5)


@pytest.mark.parametrize("rare", [0, 1])
@pytest.mark.parametrize("understated", [1, 5])
def test_a_rare_class_is_named_where_that_raises_its_f1(rare, understated):
    chance = special.expit(generator().normal(-4.5, 1.5, 50_000))
    truth = np.random.default_rng(2).random(len(chance)) < chance
    best = max(f1_score(truth, chance > cut) for cut in np.arange(0.05, 0.55, 0.05))
    chance /= understated
    chances = np.column_stack([chance, 1 - chance] if rare == 0 else [1 - chance, chance])
    asked = np.flatnonzero(chance > np.quantile(chance, 0.9))
    y = np.where(truth[asked], rare, 1 - rare)
    factors = favour(lambda rows: rows, chances, y, chances[asked, y])
    named = (chances * factors).argmax(axis=1) == rare
    assert f1_score(truth, named) > 0.95 * best > 2 * f1_score(truth, chance > 0.5)
    common = np.tile([0.9, 0.1], (500, 1))
    assert favour(lambda rows: rows, common, y, chances[asked, y]).tolist() == [1, 1]


def test_a_junior_family_gets_half_of_the_vote_at_most():
    record, vagueness = np.repeat([[0.9], [0.3], [0.3]], 60, axis=1), np.ones(3)
    assert weigh(record, vagueness).tolist() == [1, 0, 0]
    assert weigh(record, vagueness, 0) == pytest.approx([0.5, 0.25, 0.25])
    assert weigh(record, vagueness, 1).tolist() == [1, 0, 0]


def test_a_pair_that_acts_together_is_named_and_noise_seldom_is():
    tables = generator().uniform(-1, 1, (40, 150, 60))
    signs = np.sign(tables[..., 7] * (np.abs(tables[..., 31]) - 0.5))[:, None]
    assert {frozenset(interacting(*each)) for each in zip(tables, signs, strict=True)} == {
        frozenset([7, 31])
    }
    assert sum(bool(interacting(*each)) for each in zip(tables, signs[::-1], strict=True)) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_the_smooth_process_finds_such_a_pair_among_sixty_inputs(seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (1150, 60))
    y = (X[:, 7] * (np.abs(X[:, 31]) - 0.5) > 0).astype(int)
    process = processes.Process(kernels.Kernel("smooth", 60, "cpu"), 2, 2, generator())
    for n in 50, 100, 150:
        process.update(X[:n], y[:n], X)
    assert np.mean(process.predict_proba(X[150:]).argmax(axis=1) != y[150:]) < 0.2


def test_neighbours_tighten_clusters_whatever_the_order_of_rows():
    centres = np.eye(40)[np.arange(600) % 5]
    X = centres + generator().normal(0, 0.1, centres.shape)
    view = Neighbourly(X[:500])
    assert (view(X[500:]) - centres[500:]).std() < 0.065
    assert view(X[::-1].copy()) == pytest.approx(view(X)[::-1])
    assert Neighbourly(np.ones((30, 40)))(X) == pytest.approx(X, abs=1e-8)


def test_a_box_is_fenced_in_one_move():
    X = generator().uniform(-1, 1, (400, 4))
    inside = (np.abs(X[:, :3]) < 0.7).all(axis=1)
    shape, centre = geometry.empty_shape(4), np.linalg.norm(X, axis=1).argmin()
    search._add_box(shape, 0, columns(X), np.float32(2 * inside - 1), centre)
    held = geometry.depth(shape, columns(X), geometry.UNUSED) > 0
    assert not held[~inside].any()
    assert held[inside].mean() > 0.85
