"""The search for a simple shape that fits: add, drop or alter a part, settle, and compare."""

import math

import numpy as np
from numpy.random import Generator

from selsamp.learners.committee.shapes.geometry import (
    BEND,
    FAR,
    MAX_FACES,
    OFFSET,
    STEP,
    UNUSED,
    Shape,
    cell_depth,
    compiled,
    copy,
    depth,
    normalise,
)
from selsamp.learners.committee.shapes.walk import pick, walk, walk_cell, walk_noise

NATS_A_NUMBER = 1.5  # what a shape pays for each number that describes it
SLIGHT = 1e-6  # marks a weight or bend as in use without moving the face


@compiled
def description_length(shape: Shape) -> float:
    """The nats that pay for each face's numbers, and for saying which inputs it uses."""
    d = shape.faces.shape[1] + OFFSET
    total = 0.0
    for f in range(MAX_FACES):
        if shape.cells[f] != UNUSED:
            k = np.count_nonzero(shape.faces[f, :OFFSET])
            total += NATS_A_NUMBER * (k + (shape.faces[f, BEND] != 0))
            total += 1 + math.lgamma(d + 1) - math.lgamma(k + 1) - math.lgamma(d - k + 1)
    return total


@compiled
def _one_of(allowed: np.ndarray, rng: Generator) -> int:
    """A random position at which `allowed` is true, or UNUSED."""
    positions = np.flatnonzero(allowed)
    return positions[pick(len(positions), rng)] if len(positions) else UNUSED


@compiled
def _nearest(points: np.ndarray, to: int, allowed: np.ndarray) -> int:
    """The allowed point nearest to the point `to`, or UNUSED."""
    distance = np.zeros(len(allowed), np.float32)
    for j in range(len(points)):
        for i in range(len(allowed)):
            distance[i] += (points[j, i] - points[j, to]) ** 2
    best, least = UNUSED, FAR * FAR
    for i in range(len(allowed)):
        if allowed[i] and distance[i] < least:
            best, least = i, distance[i]
    return best


@compiled
def _separate(
    shape: Shape, cell: int, points: np.ndarray, plus: int, minus: int, kind: int, rng: Generator
) -> None:
    """Add a face between two points: across one axis (kind 0), oblique (1) or round (2)."""
    f = _one_of(shape.cells == UNUSED, rng)
    if min(f, plus, minus) == UNUSED:
        return
    face = shape.faces[f]
    face[OFFSET], face[BEND], face[STEP] = 0.0, 1.0 if kind == 2 else 0.0, 0.1
    axis, widest = 0, 0.0
    for j in range(len(points)):
        gap = abs(points[j, plus] - points[j, minus]) * rng.random()
        if gap > widest:
            axis, widest = j, gap
    for j in range(len(points)):
        a, b = points[j, plus], points[j, minus]
        face[j] = 0.0 if kind == 0 and j != axis else (2 * a if kind == 2 else a - b) + SLIGHT
        crossing = 0.25 * a + 0.75 * b
        face[OFFSET] -= (face[j] - face[BEND] * crossing) * crossing
    if normalise(face):
        shape.cells[f] = cell


@compiled
def _add_face(
    shape: Shape, cell: int, points: np.ndarray, signs: np.ndarray, rng: Generator
) -> None:
    """Cut a minus out of a cell."""
    inside = cell_depth(shape, cell, points, UNUSED) > 0
    minus = _one_of(inside & (signs < 0), rng)
    plus = _one_of(inside & (signs > 0), rng)
    _separate(shape, cell, points, plus, minus, pick(2, rng), rng)


@compiled
def _add_box(shape: Shape, cell: int, points: np.ndarray, signs: np.ndarray, plus: int) -> None:
    """Grow a box from one plus over the nearest others while it holds no minus, and fence it."""
    sides, minuses = np.vstack((points, -points)), np.flatnonzero(signs < 0)
    reach, others = sides[:, plus].copy(), signs > 0
    for _ in range(min(others.sum(), 100)):
        other = _nearest(points, plus, others)
        others[other], wider = False, np.maximum(reach, sides[:, other])
        if not _holds_any(wider, sides, minuses):
            reach = wider
    beyond = sides[:, minuses] > reach[:, None]
    for f in np.flatnonzero(shape.cells == UNUSED):  # next, the side that shuts out most minuses
        side = beyond.sum(axis=1).argmax()
        if not beyond[side].any():
            break
        face, edge = shape.faces[f], sides[side][minuses][beyond[side]].min()
        face[:], shape.cells[f] = 0.0, cell
        face[side % len(points)] = -1.0 if side < len(points) else 1.0
        face[OFFSET], face[STEP] = (reach[side] + edge) / 2, 0.1
        beyond &= ~beyond[side]


@compiled
def _holds_any(reach: np.ndarray, sides: np.ndarray, rows: np.ndarray) -> bool:
    for i in rows:
        j = 0
        while j < len(reach) and sides[j, i] <= reach[j]:
            j += 1
        if j == len(reach):
            return True
    return False


@compiled
def _add_cell(shape: Shape, points: np.ndarray, signs: np.ndarray, rng: Generator) -> int:
    """Fence a plus that the shape lacks from the minuses nearest to it. Returns the new cell."""
    cell = 0
    while cell in shape.cells:
        cell += 1
    plus = _one_of((depth(shape, points, UNUSED) < 0) & (signs > 0), rng)
    kind = pick(4, rng)
    if kind == 3:
        if plus != UNUSED:
            _add_box(shape, cell, points, signs, plus)
        return cell
    for _ in range(1 if kind == 2 else 1 + pick(6, rng)):
        intruders = (cell_depth(shape, cell, points, UNUSED) > 0) & (signs < 0)
        _separate(shape, cell, points, plus, _nearest(points, plus, intruders), kind, rng)
    return cell


@compiled
def _alter(face: np.ndarray, about: np.ndarray, rng: Generator) -> bool:
    """Change which numbers a face may use, keeping its depth at the point `about`."""
    d = len(about)
    before = face.copy()
    move, chosen = pick(5, rng), pick(d, rng)
    if move == 0:
        face[BEND] = SLIGHT if face[BEND] == 0 else 0.0
    largest = np.abs(before[:d]).max()
    for j in range(d):
        if move == 0 and face[j] != 0:
            face[j] -= 2 * before[BEND] * about[j]
        elif move == 1 and j == chosen:
            face[j] = SLIGHT if face[j] == 0 else 0.0
        elif move == 2 and face[j] == 0:
            face[j] = SLIGHT
        elif move >= 3 and abs(face[j]) < largest * (1.0 if move == 3 else 0.2):
            face[j] = 0.0
        if before[j] != 0:
            face[OFFSET] += (before[j] - before[BEND] * about[j]) * about[j]
        if face[j] != 0:
            face[OFFSET] -= (face[j] - face[BEND] * about[j]) * about[j]
    return bool(face[:d].any()) and normalise(face)


@compiled
def _mutate(shape: Shape, points: np.ndarray, signs: np.ndarray, rng: Generator) -> int:
    """Make one random change of structure, and return the cell that must now settle."""
    f = _one_of(shape.cells != UNUSED, rng)
    move = pick(10, rng)
    if f == UNUSED or move == 0:
        return _add_cell(shape, points, signs, rng)
    cell = shape.cells[f]
    if move <= 2:  # drop the cell, and either replace it or let another take its points
        for g in range(MAX_FACES):
            if shape.cells[g] == cell:
                shape.cells[g] = UNUSED
        if move == 1:
            return _add_cell(shape, points, signs, rng)
        return max(0, shape.cells[_one_of(shape.cells != UNUSED, rng)])
    if move <= 6:  # drop the face (3), replace it (4), or add one
        if move <= 4:
            shape.cells[f] = UNUSED
        if move >= 4:
            _add_face(shape, cell, points, signs, rng)
        return cell
    # The face is altered about the point whose depth in the cell it decides most narrowly.
    inside, rest = cell_depth(shape, cell, points, UNUSED), cell_depth(shape, cell, points, f)
    about = np.argmin(np.abs(inside) + FAR * (inside == rest))
    if not _alter(shape.faces[f], points[:, about].copy(), rng):
        shape.cells[f] = UNUSED
    return cell


@compiled
def improve(
    shape: Shape, points: np.ndarray, signs: np.ndarray, attempts: int, rng: Generator
) -> tuple[Shape, float]:
    """Try `attempts` changes. Returns a shape, and its log likelihood less its description."""
    score = 0.0
    for attempt in range(attempts):
        if attempt % 8 == 0:
            score = walk(shape, points, signs, 3, rng) - description_length(shape)
        trial = copy(shape)
        cell = _mutate(trial, points, signs, rng)
        cost = description_length(trial)
        bar = score - rng.standard_exponential()
        fit = walk_noise(trial, points, signs, rng)
        for _ in range(4):  # settle for as long as the pace of gain could clear the bar
            before = fit
            walk_cell(trial, cell, points, signs, 2, rng)
            fit = walk_noise(trial, points, signs, rng)
            if fit - cost > bar or fit - cost + 4 * max(fit - before, 1.0) < bar:
                break
        if fit - cost > bar:
            shape, score = trial, fit - cost
    return shape, score
