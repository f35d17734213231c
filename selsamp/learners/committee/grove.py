"""Regression trees in flat arrays, each split the best of some random tries.

At a few hundred labels scikit-learn's trees spend most of their time outside the growing, and are
slow to copy. Points come one a column, in single precision.
"""

import numpy as np
from numpy.random import Generator

from selsamp.learners.committee.shapes.geometry import FAR, compiled
from selsamp.learners.committee.shapes.walk import pick

INPUT, CUT, LEFT = range(3)  # the columns of a node; right is left + 1, and a leaf leads to itself
ABREAST = 16  # points that descend together, which spares the processor its guesses at branches


@compiled
def _best_split(
    points: np.ndarray, rows: np.ndarray, own: np.ndarray, tries: int, ridge: float, rng: Generator
) -> tuple[int, float]:
    """The best of `tries` cuts, each between two of the rows, or the input -1 if none gains.

    `own` holds the rows' targets and then their weights, shape (outputs + 1, rows).
    """
    n, best, chosen, place = len(rows), 1e-5, -1, 0.0
    sums, totals = np.empty(len(own)), np.zeros(len(own))
    left = np.empty(n, np.float32)
    for k in range(len(own)):
        for i in range(n):
            totals[k] += own[k, i]
    for _ in range(8 * tries):  # an input that is constant here costs no try
        j, first, second = pick(len(points), rng), pick(n, rng), pick(n, rng)
        a = b = points[j, rows[first]]
        for i in range(second - n, second):
            b = points[j, rows[i]]
            if a != b:
                break
        if a == b:
            continue
        cut = a + (b - a) * rng.random()
        for i in range(n):
            left[i] = points[j, rows[i]] < cut
        for k in range(len(own)):
            total = np.float32(0)
            for i in range(n):
                total += left[i] * own[k, i]
            sums[k] = total
        gain = 0.0
        for k in range(len(own) - 1):
            gain += sums[k] ** 2 / (sums[-1] + ridge) - totals[k] ** 2 / (totals[-1] + ridge)
            gain += (totals[k] - sums[k]) ** 2 / (totals[-1] - sums[-1] + ridge)
        if gain > best:
            best, chosen, place = gain, j, cut
        tries -= 1
        if tries == 0:
            break
    return chosen, place


@compiled
def grow(
    points: np.ndarray,
    rows: np.ndarray,
    table: np.ndarray,
    depth: int,
    tries: int,
    ridge: float,
    rng: Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """A tree's nodes and their values: the sum of the targets over that of the weights and `ridge`.

    `table` holds every point's targets and then its weight. `rows` is reordered.
    """
    room = 2 * len(rows)
    nodes, values = np.zeros((room, 3)), np.zeros((room, len(table) - 1), np.float32)
    spans = np.zeros((room, 3), np.int64)  # each node's first row, end and depth
    spans[0, 1], node, count = len(rows), 0, 1
    while node < count:
        start, end, level = spans[node, 0], spans[node, 1], spans[node, 2]
        own, present, weight = np.empty((len(table), end - start), np.float32), 0, ridge
        for i in range(start, end):
            weight += table[-1, rows[i]]
        nodes[node, CUT], nodes[node, LEFT], mixed = FAR, node, False
        for k in range(len(table)):  # outputs that are all zero here are left out of the search
            used = False
            for i in range(start, end):
                own[present, i - start] = target = table[k, rows[i]]
                used |= target != 0
                mixed |= target != own[present, 0]
                if k < len(table) - 1:
                    values[node, k] += target / weight
            present += used
        if mixed and level < depth:
            j, cut = _best_split(points, rows[start:end], own[:present], tries, ridge, rng)
            middle = start
            for i in range(start, end if j >= 0 else start):
                if points[j, rows[i]] < cut:
                    rows[i], rows[middle] = rows[middle], rows[i]
                    middle += 1
            if start < middle < end:
                nodes[node, INPUT], nodes[node, CUT], nodes[node, LEFT] = j, cut, count
                for first, last in ((start, middle), (middle, end)):
                    spans[count, 0], spans[count, 1], spans[count, 2] = first, last, level + 1
                    count += 1
        node += 1
    return nodes[:count].copy(), values[:count].copy()


@compiled
def add_tree(nodes: np.ndarray, values: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
    """Add each point's value in one tree to `out`, shape (n, outputs)."""
    inputs, lefts = nodes[:, INPUT].astype(np.uint32), nodes[:, LEFT].astype(np.uint32)
    at = np.empty(ABREAST, np.uint32)
    for start in range(0, len(out), ABREAST):
        count, moving = min(ABREAST, len(out) - start), True
        at[:] = 0
        while moving:
            moving = False
            for i in range(count):
                node = at[i]
                at[i] = lefts[node] + (points[inputs[node], start + i] >= nodes[node, CUT])
                moving |= at[i] != node
        for i in range(count):
            for k in range(out.shape[1]):
                out[start + i, k] += values[at[i], k]
