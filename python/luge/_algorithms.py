"""Solves, inverses and factors of one matrix or of a stack. They write only to their last arrays.

All arrays of a call have the same leading axes, and a vector is given as a column. The results
are fresh, with contiguous rows or columns.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ._memory import Array
from ._steps import Steps

# A stack goes through in parts, so that its copies stay small, and in the cache if they can.
LEAST_PART_BYTES, MOST_PART_BYTES, PART_MEMBERS = 16 << 20, 256 << 20, 1024
LARGEST_MEMBER = 1024  # of a batch; larger ones fill a GPU alone
MIRRORED_COLUMNS = 256


def _flattened(x: Array, axes: int) -> Array:
    """A view with its leading axes as one, or None if that would need a copy."""
    if not isinstance(x, np.ndarray):
        return x.reshape(-1, *x.shape[axes:])
    spans = [(n, step) for n, step in zip(x.shape[:axes], x.strides, strict=False) if n > 1]
    if any(outer != n * step for (_, outer), (n, step) in pairwise(spans)):
        return None
    return x.reshape(-1, *x.shape[axes:])


def parts(steps: Steps, *arrays: Array, one_by_one: bool = False) -> Iterator[list[Array]]:
    """Yields the arrays' members one by one, or in runs. Only inputs can be copies."""
    *batch, rows, cols = arrays[0].shape
    count = math.prod(batch)
    if any(0 in x.shape for x in arrays):
        return
    if one_by_one or count == 1 or max(rows, cols) > LARGEST_MEMBER:
        for index in np.ndindex(*batch):
            yield [x[index] for x in arrays]
        return
    run = count
    if steps.memory.is_host:
        member = max(x.nbytes for x in arrays) // count
        wanted = min(MOST_PART_BYTES, max(LEAST_PART_BYTES, PART_MEMBERS * member))
        run = math.ceil(count / math.ceil(count / max(1, wanted // member)))
    flat = [_flattened(x, len(batch)) for x in arrays]
    for begin in range(0, count, run):
        end = min(count, begin + run)
        yield [
            x[np.unravel_index(np.arange(begin, end), batch)] if whole is None else whole[begin:end]
            for x, whole in zip(arrays, flat, strict=True)
        ]


def _room_for(steps: Steps, result: Array) -> Array:
    return result if steps.can_use(result) else steps.memory.by_columns(result)


def _deliver(steps: Steps, result: Array, room: Array) -> None:
    if room is not result:
        was_finite = steps.is_finite  # a result may overflow
        steps.copy(result, room)
        steps.is_finite = was_finite


def _scratch_for(steps: Steps, a: Array) -> Array:
    """In A's own order where that is allowed, since it is then the quickest to fill."""
    if steps.memory.is_host and a.ndim == 2 and abs(a.strides[1]) < abs(a.strides[0]):
        return np.empty(a.shape, a.dtype)
    return steps.memory.by_columns(a)


def pivots_for(steps: Steps, a: Array) -> Array:
    return steps.memory.empty((*a.shape[:-2], min(a.shape[-2:])), steps.memory.xp.int32)


def invert(steps: Steps, a: Array, inverse: Array) -> None:
    for a_part, x in parts(steps, a, inverse):
        room = _room_for(steps, x)
        if room.ndim == 2 or not steps.memory.is_host:
            steps.call("geinv", room, a_part)
        else:  # in two steps, so that the pivots are looked at
            ipiv = pivots_for(steps, a_part)
            steps.call("getrf", room, a_part, ipiv=ipiv)
            steps.call("getri", room, ipiv=ipiv)
        _deliver(steps, x, room)


def solve(steps: Steps, a: Array, b: Array, x: Array) -> None:
    for a_part, b_part, x_part in parts(steps, a, b, x):
        lu, ipiv = _scratch_for(steps, a_part), pivots_for(steps, a_part)
        room = _room_for(steps, x_part)
        if lu.ndim == 2:
            steps.call("gesv", lu, a_part, room, b_part, ipiv=ipiv)
        else:
            steps.call("getrf", lu, a_part, ipiv=ipiv)
            steps.call("getrs", lu, None, room, b_part, ipiv=ipiv, trans="N")
        _deliver(steps, x_part, room)


def factor_lu(steps: Steps, a: Array, lu: Array, ipiv: Array) -> None:
    """The pivots count from 1."""
    for a_part, lu_part, ipiv_part in parts(steps, a, lu, ipiv):
        room = _room_for(steps, lu_part)
        steps.call("getrf", room, a_part, ipiv=ipiv_part)
        _deliver(steps, lu_part, room)


def factor_cholesky(steps: Steps, a: Array, factor: Array, uplo: str, clears: bool) -> None:
    """The other triangle is zero if it `clears`, or else A's."""
    for a_part, factor_part in parts(steps, a, factor):
        room = _room_for(steps, factor_part)
        steps.call("potrf", room, a_part, uplo=uplo, clears_other_triangle=clears)
        _deliver(steps, factor_part, room)


def substitute(
    steps: Steps, routine: str, factors: Array, b: Array, x: Array, *ipiv: Array, **letters: Any
) -> None:
    """By getrs, potrs or trtrs. The last has no batches."""
    for a, b_part, x_part, *given in parts(
        steps, factors, b, x, *ipiv, one_by_one=routine == "trtrs"
    ):
        room, packed = _room_for(steps, x_part), None
        if given:
            packed = pivots_for(steps, a)
            packed[...] = given[0]
        steps.call(routine, steps.usable(a), None, room, b_part, ipiv=packed, **letters)
        _deliver(steps, x_part, room)


def determinant_terms(steps: Steps, a: Array) -> Array:
    """The pivots, whose product is the determinant: each has its row swap's sign."""
    xp = steps.memory.xp
    # Stored with the last axis outermost, since reducing over a short inner one is slow.
    terms = xp.moveaxis(steps.memory.empty((a.shape[-1], *a.shape[:-2]), a.dtype), 0, -1)
    unswapped = xp.cumsum(xp.ones_like(steps.memory.empty(a.shape[-1:], xp.int32)), 0)
    for a_part, terms_part in parts(steps, a, terms):
        lu, ipiv = _scratch_for(steps, a_part), pivots_for(steps, a_part)
        steps.call("getrf", lu, a_part, ipiv=ipiv)
        diagonal = lu.diagonal(0, -2, -1)
        terms_part[...] = xp.where(ipiv == unswapped, diagonal, -diagonal)
    return terms


def sign_and_logarithm(steps: Steps, a: Array) -> tuple[Array, Array]:
    xp = steps.memory.xp
    terms = determinant_terms(steps, a)
    with np.errstate(all="ignore"):
        sizes = xp.abs(terms)
        bound = (1e300 if steps.memory.letter(a) in "dz" else 1e30) ** (1 / max(1, a.shape[-1]))
        if 0 not in sizes.shape and 1 / bound < sizes.min() and sizes.max() < bound:
            det = terms.prod(-1)  # which then stays in range
            return det / xp.abs(det), xp.log(xp.abs(det))
        lifted = xp.where(sizes < 1e-30, terms * 2.0**60, terms)  # or complex division overflows
        sign = (lifted / xp.where(sizes == 0, xp.ones_like(sizes), xp.abs(lifted))).prod(-1)
        return sign + xp.zeros_like(sign), xp.log(sizes).sum(-1)  # -0 + 0 is 0


def mirror(steps: Steps, a: Array, uplo: str, conjugates: bool) -> None:
    """Completes one symmetric or Hermitian matrix in host memory from that triangle."""
    upper = a if uplo == "U" else a.T
    for begin in range(0, len(a), MIRRORED_COLUMNS):
        block, rest = slice(begin, begin + MIRRORED_COLUMNS), slice(begin + MIRRORED_COLUMNS, None)
        square, below = upper[block, block], upper[rest, block]
        image = square.T.conj() if conjugates else square.T.copy()
        np.copyto(square, image, where=np.tri(len(square), k=-1, dtype=bool))
        if below.size:
            steps.copy(below, upper[block, rest].T)
        if conjugates:
            np.conjugate(below, out=below)
