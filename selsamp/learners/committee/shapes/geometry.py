"""A shape is a union of cells, and a cell is the inside of a few flat or round faces.

Face `f` gives the point `x` the depth `offset + sum((w[j] - bend * x[j]) * x[j])`, summed over the
inputs with `w[j] != 0`. Near the face this is the signed distance from it. Points come one a
column, in single precision, so that the loops over them are vectorised.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from selsamp.learners.compiling import jit

compiled = partial(jit, fastmath=True)

MAX_FACES = 32
UNUSED = -1
OFFSET, BEND, STEP = -3, -2, -1  # the columns of a face after its weights
FAR = np.float32(1e3)


class Shape(NamedTuple):
    """Room for `MAX_FACES` faces, with the noise that blurs them."""

    faces: np.ndarray  # (MAX_FACES, d + 3): weights, offset, bend, and the face's own step size
    cells: np.ndarray  # (MAX_FACES,): the cell of each face, or UNUSED
    noise: np.ndarray  # the width of the blur at the boundary, and the chance of a flipped label


def empty_shape(dimensions: int) -> Shape:
    """The shape that holds no point."""
    faces = np.zeros((MAX_FACES, dimensions + 3))
    return Shape(faces, np.full(MAX_FACES, UNUSED), np.array([0.1, 0.01]))


@compiled
def copy(shape: Shape) -> Shape:
    """An independent copy."""
    return Shape(shape.faces.copy(), shape.cells.copy(), shape.noise.copy())


@compiled
def normalise(face: np.ndarray) -> bool:
    """Rescale so that depth is distance. False if the face has no surface."""
    slope = 4 * face[OFFSET] * face[BEND]
    for j in range(len(face) + OFFSET):
        slope += face[j] ** 2
    if slope < 1e-9:
        return False
    for j in range(len(face) + STEP):
        face[j] /= np.sqrt(slope)
    return True


@compiled
def face_depth(face: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
    """Write each point's depth inside one face to `out`."""
    offset, bend = np.float32(face[OFFSET]), np.float32(face[BEND])
    for i in range(len(out)):
        out[i] = offset
    for j in range(len(points)):
        if face[j] != 0:
            weight = np.float32(face[j])
            for i in range(len(out)):
                out[i] += (weight - bend * points[j, i]) * points[j, i]


@compiled
def cell_depth(shape: Shape, cell: int, points: np.ndarray, without: int) -> np.ndarray:
    """Each point's depth inside one cell, leaving out the face `without`."""
    least = np.full(points.shape[1], FAR)
    inside = np.empty_like(least)
    for f in range(MAX_FACES):
        if shape.cells[f] == cell and f != without:
            face_depth(shape.faces[f], points, inside)
            for i in range(len(least)):
                least[i] = min(least[i], inside[i])
    return least


@compiled
def depth(shape: Shape, points: np.ndarray, without: int) -> np.ndarray:
    """Each point's depth inside the shape, leaving out the cell `without`."""
    most = np.full(points.shape[1], -FAR)
    done = np.zeros(MAX_FACES, np.bool_)
    for cell in shape.cells:
        if cell != UNUSED and cell != without and not done[cell]:
            done[cell] = True
            inside = cell_depth(shape, cell, points, UNUSED)
            for i in range(len(most)):
                most[i] = max(most[i], inside[i])
    return most


@compiled
def chance(inside: np.float32, width: np.float32, flips: np.float32) -> np.float32:
    """The chance of a plus at this depth. Heavy tails let a far point still pull on a face."""
    half = np.float32(0.5)
    return half + (half - flips) * inside / np.sqrt(width * width + inside * inside)


@compiled
def log_likelihood(depths: np.ndarray, signs: np.ndarray, noise: np.ndarray) -> float:
    """The log probability of the labels, given their points' depths."""
    width, flips = np.float32(noise[0]), np.float32(noise[1])
    total = 0.0
    for start in range(0, len(signs), 64):  # one logarithm a block, too short to underflow
        inside, sign = depths[start : start + 64], signs[start : start + 64]
        product = 1.0
        for i in range(len(sign)):
            product *= np.float64(chance(sign[i] * inside[i], width, flips))
        total += np.log(product)
    return total


@compiled
def chances(shape: Shape, points: np.ndarray) -> np.ndarray:
    """Each point's chance of a plus. In single precision it would vary with the point's place."""
    result = depth(shape, points, UNUSED).astype(np.float64)
    width, flips = shape.noise
    for i in range(len(result)):
        result[i] = chance(result[i], width, flips)
    return result
