"""Which of numpy's and SciPy's calls are worth showing to the library."""

import math

import numpy as np

from ._library import Library
from ._memory import Array
from ._steps import Declined

# Below these, asking would cost a noticeable part of the call.
LEAST_MATRIX_BYTES, LEAST_STACK_SIZE, LEAST_MEMBERS = 4 << 20, 1 << 17, 16
LEAST_SOLVE_BYTES = 32 << 20  # that a solve from factors reads, with A once for each column


def least_size(library: Library) -> int:
    """No array with fewer elements is eligible. A tiny call pays for this comparison alone."""
    return library.min_size or LEAST_STACK_SIZE


def check_matrices(library: Library, a: Array, is_square: bool = True) -> None:
    if type(a) is not np.ndarray or a.ndim < 2 or a.size == 0:
        raise Declined
    *batch, rows, cols = a.shape
    if library.min_size:
        is_large = max(rows, cols) >= library.min_size
    else:
        is_large = (
            math.prod(batch) >= LEAST_MEMBERS or rows * cols * a.itemsize >= LEAST_MATRIX_BYTES
        )
    if not is_large or (is_square and rows != cols):
        raise Declined


def broadcast(a: Array, b: Array) -> tuple[Array, Array]:
    """A and its right-hand sides with the same leading axes."""
    if b.ndim < 2 or b.size == 0 or b.shape[-2] != a.shape[-1]:
        raise Declined
    if a.shape[:-2] == b.shape[:-2]:
        return a, b
    try:
        batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise Declined from None
    return np.broadcast_to(a, batch + a.shape[-2:]), np.broadcast_to(b, batch + b.shape[-2:])


def check_solve(library: Library, a: Array, b: Array) -> None:
    if type(b) is not np.ndarray:
        raise Declined
    if not library.min_size and a.ndim == 2 and len(a) * b.nbytes < LEAST_SOLVE_BYTES:
        raise Declined
