"""The functions of luge.linalg on CuPy's and PyTorch's arrays."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _algorithms as algorithms
from . import _library
from ._memory import Array, Device, library_of
from ._scipy_recipes import TRANS
from ._steps import LUGE_ERROR_NO_MEMORY, Declined, Steps


def _in_one_type(steps: Steps, *arrays: Array) -> list[Array]:
    memory = steps.memory
    letters = {memory.letter(x) for x in arrays}
    if "" in letters:
        raise TypeError("luge takes float32, float64, complex64 and complex128 arrays on a GPU")
    bits = (64 if letters & {"d", "z"} else 32) * (2 if letters & {"c", "z"} else 1)
    dtype = getattr(memory.xp, f"{'complex' if letters & {'c', 'z'} else 'float'}{bits}")
    return [memory.cast(x, dtype) for x in arrays]


@contextmanager
def _steps_on(
    *arrays: Array, failure: str = "", check_finite: bool = False, is_square: bool = True
) -> Iterator[Steps]:
    """Checks the arrays. A failed pivot raises `failure`."""
    a, library = arrays[0], _library.load()
    if library is None:
        raise RuntimeError("luge's library is needed for arrays on a GPU")
    if any(library_of(x) is not library_of(a) or x.device != a.device for x in arrays):
        raise TypeError("the arrays must be of one library, and on one device")
    if any(getattr(x, "requires_grad", False) for x in arrays):
        raise TypeError("luge records no gradients; detach the tensors")
    if a.ndim < 2 or (is_square and a.shape[-1] != a.shape[-2]):
        raise np.linalg.LinAlgError(f"expected square matrices, and not shape {tuple(a.shape)}")
    memory = Device(a)
    steps = Steps(library, memory)
    with memory.selected():
        if check_finite and not all(memory.xp.isfinite(x).all() for x in arrays):
            raise ValueError("array must not contain infs or NaNs")
        try:
            yield steps
        except Declined as declined:
            kind = MemoryError if declined.result == LUGE_ERROR_NO_MEMORY else RuntimeError
            reason = library.strerror(declined.result or -1).decode()
            raise kind(f"luge cannot run this call: {reason}") from None
    if failure and steps.has_failed_pivot:
        raise np.linalg.LinAlgError(failure)


def _system(steps: Steps, a: Array, b: Array) -> tuple[Array, Array, Array, Array]:
    """A, B and room for X with the same leading axes, and X in the shape that is returned."""
    a, b = _in_one_type(steps, a, b)
    columns = b[:, None] if b.ndim == 1 else b
    if b.ndim == 0 or columns.shape[-2] != a.shape[-1]:
        raise ValueError(f"shapes {tuple(a.shape)} and {tuple(b.shape)} do not match")
    batch = np.broadcast_shapes(tuple(a.shape[:-2]), tuple(columns.shape[:-2]))
    a, columns = (steps.memory.xp.broadcast_to(x, (*batch, *x.shape[-2:])) for x in (a, columns))
    x = steps.memory.by_columns(columns)
    return a, columns, x, x[..., 0] if b.ndim == 1 else x


def solve(a: Array, b: Array) -> Array:
    with _steps_on(a, b, failure="Singular matrix") as steps:
        a, b, x, result = _system(steps, a, b)
        algorithms.solve(steps, a, b, x)
    return result


def inv(a: Array) -> Array:
    with _steps_on(a, failure="Singular matrix") as steps:
        (a,) = _in_one_type(steps, a)
        inverse = steps.memory.by_columns(a)
        algorithms.invert(steps, a, inverse)
    return inverse


def slogdet(a: Array) -> tuple[Array, Array]:
    with _steps_on(a) as steps:
        (a,) = _in_one_type(steps, a)
        return algorithms.sign_and_logarithm(steps, a)


def det(a: Array) -> Array:
    with _steps_on(a) as steps:
        (a,) = _in_one_type(steps, a)
        sign, logarithm = algorithms.sign_and_logarithm(steps, a)
        return sign * steps.memory.xp.exp(logarithm)


def _cholesky(a: Array, lower: bool, clears: bool, check_finite: bool) -> Array:
    failure = "Matrix is not positive definite"
    with _steps_on(a, failure=failure, check_finite=check_finite) as steps:
        (a,) = _in_one_type(steps, a)
        factor = steps.memory.by_columns(a)
        algorithms.factor_cholesky(steps, a, factor, "L" if lower else "U", clears)
    return factor


def cholesky(a: Array, *, upper: bool = False) -> Array:
    return _cholesky(a, not upper, clears=True, check_finite=False)


def cho_factor(a: Array, *, lower: bool, check_finite: bool) -> tuple[Array, bool]:
    return _cholesky(a, lower, clears=False, check_finite=check_finite), lower


def cho_solve(c_and_lower: tuple[Array, bool], b: Array, *, check_finite: bool) -> Array:
    with _steps_on(c_and_lower[0], b, check_finite=check_finite) as steps:
        c, b, x, result = _system(steps, c_and_lower[0], b)
        algorithms.substitute(steps, "potrs", c, b, x, uplo="L" if c_and_lower[1] else "U")
    return result


def lu_factor(a: Array, *, check_finite: bool) -> tuple[Array, Array]:
    with _steps_on(a, check_finite=check_finite, is_square=False) as steps:
        (a,) = _in_one_type(steps, a)
        lu, ipiv = steps.memory.by_columns(a), algorithms.pivots_for(steps, a)
        algorithms.factor_lu(steps, a, lu, ipiv)
        if steps.has_failed_pivot:
            warnings.warn("A pivot is exactly zero. Singular matrix.", RuntimeWarning, stacklevel=4)
        return lu, ipiv - 1


def _trans(trans: Any) -> str:
    if trans not in TRANS:
        raise ValueError(f"trans is {trans!r}, and not 0, 1, 2, 'N', 'T' or 'C'")
    return TRANS[trans]


def lu_solve(lu_and_piv: tuple[Array, Array], b: Array, *, trans: Any, check_finite: bool) -> Array:
    lu, piv = lu_and_piv
    with _steps_on(lu, b, check_finite=check_finite) as steps:
        lu, b, x, result = _system(steps, lu, b)
        ipiv = steps.memory.xp.broadcast_to(piv + 1, tuple(lu.shape[:-1]))
        algorithms.substitute(steps, "getrs", lu, b, x, ipiv, trans=_trans(trans))
    return result


def solve_triangular(
    a: Array, b: Array, *, trans: Any, lower: bool, unit_diagonal: bool, check_finite: bool
) -> Array:
    with _steps_on(a, b, failure="Singular matrix", check_finite=check_finite) as steps:
        a, b, x, result = _system(steps, a, b)
        uplo, diag = "L" if lower else "U", "U" if unit_diagonal else "N"
        algorithms.substitute(steps, "trtrs", a, b, x, uplo=uplo, trans=_trans(trans), diag=diag)
    return result
