"""A Metropolis walk of a shape's faces and noise through the versions that fit the labels."""

import numpy as np
from numpy.random import Generator

from selsamp.learners.committee.shapes.geometry import (
    BEND,
    MAX_FACES,
    OFFSET,
    STEP,
    UNUSED,
    Shape,
    cell_depth,
    compiled,
    depth,
    face_depth,
    log_likelihood,
    normalise,
)

LEAST_NOISE = (1e-4, 1e-3)
MOST_NOISE = (1.0, 0.3)


@compiled
def pick(count: int, rng: Generator) -> int:
    """A whole number below `count`; far quicker in compiled code than `rng.integers`."""
    return int(count * rng.random())


@compiled
def _nudge(face: np.ndarray, pivot: np.ndarray, out: np.ndarray, rng: Generator) -> None:
    """Tilt, bend and shift a face a little about `pivot`, keeping to the inputs it uses."""
    step = face[STEP]
    bend = step * rng.standard_normal() if face[BEND] != 0 else 0.0
    out[BEND] = face[BEND] + bend
    out[OFFSET] = face[OFFSET] + step * rng.random() * rng.standard_normal()
    for j in range(len(pivot)):
        out[j] = 0.0
        if face[j] != 0:
            tilt = step * rng.standard_normal()
            out[j] = face[j] + tilt + 2 * bend * pivot[j]
            out[OFFSET] -= (tilt + bend * pivot[j]) * pivot[j]


@compiled
def _walk_face(
    shape: Shape, f: int, others: np.ndarray, points: np.ndarray, signs: np.ndarray, rng: Generator
) -> None:
    """Move face `f`, given each point's depth in the `others` of the shape's cells."""
    face, trial = shape.faces[f], shape.faces[f].copy()
    rest = cell_depth(shape, shape.cells[f], points, f)
    inside = np.empty_like(rest)
    face_depth(face, points, inside)
    pivot, nearest = 0, np.inf
    for _ in range(12):  # a point near the part of the face that is on the boundary
        i = pick(len(signs), rng)
        gap = max(abs(inside[i]), -rest[i], others[i])
        if gap < nearest:
            pivot, nearest = i, gap
    about = points[:, pivot].copy()
    current = -np.inf
    for attempt in range(8 + 3 * min(int(np.count_nonzero(face[:OFFSET])), 12)):
        if attempt:  # the first attempt scores the face as it stands
            _nudge(face, about, trial, rng)
        if not normalise(trial):
            continue
        face_depth(trial, points, inside)
        for i in range(len(inside)):
            inside[i] = max(others[i], min(rest[i], inside[i]))
        score = log_likelihood(inside, signs, shape.noise)
        if attempt == 0 or score > current - rng.standard_exponential():
            current = score
            for j in range(len(face) + STEP):
                face[j] = trial[j]
            face[STEP] = min(0.3, face[STEP] * (1.3 if attempt else 1.0))
        else:
            face[STEP] = max(1e-4, face[STEP] * 0.9)


@compiled
def walk_cell(
    shape: Shape, cell: int, points: np.ndarray, signs: np.ndarray, sweeps: int, rng: Generator
) -> None:
    """Move each face of one cell in turn, `sweeps` times over."""
    others = depth(shape, points, cell)
    for _ in range(sweeps):
        for f in range(MAX_FACES):
            if shape.cells[f] == cell:
                _walk_face(shape, f, others, points, signs, rng)


@compiled
def walk_noise(shape: Shape, points: np.ndarray, signs: np.ndarray, rng: Generator) -> float:
    """Move the noise, under a prior flat in its logarithm, and return the log likelihood."""
    depths = depth(shape, points, UNUSED)
    current = log_likelihood(depths, signs, shape.noise)
    for attempt in range(12):
        k = attempt % 2
        before = shape.noise[k]
        shape.noise[k] *= np.exp(rng.standard_normal())
        if LEAST_NOISE[k] < shape.noise[k] < MOST_NOISE[k]:
            score = log_likelihood(depths, signs, shape.noise)
            if score > current - rng.standard_exponential():
                current = score
                continue
        shape.noise[k] = before
    return current


@compiled
def walk(shape: Shape, points: np.ndarray, signs: np.ndarray, sweeps: int, rng: Generator) -> float:
    """Move every face and then the noise, and return the log likelihood."""
    for cell in range(MAX_FACES):
        if cell in shape.cells:
            walk_cell(shape, cell, points, signs, sweeps, rng)
    return walk_noise(shape, points, signs, rng)
