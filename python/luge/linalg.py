"""numpy.linalg's and scipy.linalg's solves and inverses, on their arrays, CuPy's or PyTorch's.

On numpy's arrays each function is its namesake, run by luge where that gains. The first five are
numpy's, and the others need SciPy. Arrays on a GPU give results there, on the current stream.
"""

import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _device, _eligible, _library, _numpy, _scipy, _scipy_recipes
from ._memory import HOST, Array, is_on_gpu, library_of
from ._resident import HostBesideResident, Resident
from ._steps import Declined, Steps

__all__ = [
    "LU",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "inv",
    "lu_factor",
    "lu_solve",
    "slogdet",
    "solve",
    "solve_triangular",
]

_from_numpy = functools.cache(_numpy.accelerated)


def _converted(x: Any, convert: Callable[[Any], Any]) -> Any:
    return tuple(convert(y) for y in x) if isinstance(x, tuple) else convert(x)


def _run(name: str, on_host: Callable[[str], Any], *arrays: Any, **options: Any) -> Any:
    first = arrays[0][0] if name in ("lu_solve", "cho_solve") else arrays[0]
    xp = library_of(first)
    if xp is None:
        return on_host(name)(*arrays, **options)
    if is_on_gpu(first):
        return getattr(_device, name)(*arrays, **options)

    def to_numpy(x: Any) -> Any:
        return x.resolve_conj().resolve_neg().numpy() if library_of(x) else x

    def to_torch(x: Any) -> Any:
        return x if isinstance(x, bool) else xp.from_numpy(np.asarray(x))

    return _converted(
        on_host(name)(*(_converted(x, to_numpy) for x in arrays), **options), to_torch
    )


def solve(a: Array, b: Array) -> Array:
    """The X of A X = B."""
    return _run("solve", _from_numpy, a, b)


def inv(a: Array) -> Array:
    return _run("inv", _from_numpy, a)


def det(a: Array) -> Array:
    return _run("det", _from_numpy, a)


def slogdet(a: Array) -> Any:
    """The determinant's sign, and the logarithm of its size."""
    return _run("slogdet", _from_numpy, a)


def cholesky(a: Array, *, upper: bool = False) -> Array:
    """The L of A = L L^H, or from numpy 2 the U of A = U^H U."""
    return _run("cholesky", _from_numpy, a, **({"upper": True} if upper else {}))


def lu_factor(a: Array, *, check_finite: bool = True) -> Any:
    """The factors in one matrix, and the pivots, which count from 0."""
    return _run("lu_factor", _scipy.accelerated, a, check_finite=check_finite)


def lu_solve(
    lu_and_piv: tuple[Array, Array], b: Array, trans: int = 0, *, check_finite: bool = True
) -> Array:
    """The X of A X = B, A^T X = B or A^H X = B, for `trans` 0, 1 or 2."""
    options = {"trans": trans, "check_finite": check_finite}
    return _run("lu_solve", _scipy.accelerated, lu_and_piv, b, **options)


def cho_factor(a: Array, lower: bool = False, *, check_finite: bool = True) -> Any:
    """Cholesky's factor in one triangle, and `lower`."""
    return _run("cho_factor", _scipy.accelerated, a, lower=lower, check_finite=check_finite)


def cho_solve(c_and_lower: tuple[Array, bool], b: Array, *, check_finite: bool = True) -> Array:
    return _run("cho_solve", _scipy.accelerated, c_and_lower, b, check_finite=check_finite)


def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    *,
    check_finite: bool = True,
) -> Array:
    flags = {"lower": lower, "unit_diagonal": unit_diagonal, "check_finite": check_finite}
    return _run("solve_triangular", _scipy.accelerated, a, b, trans=trans, **flags)


class LU:
    """A factored matrix, for many solves. Its factors stay on the GPU until it is deleted.

    A numpy array's are also kept in host memory, and only there if it was factored on the CPU.
    """

    def __init__(self, a: Array, *, check_finite: bool = True) -> None:
        self._resident: Resident | None = None
        self._check_finite = check_finite
        try:
            self.factors = self._factor_and_upload(a)
        except Declined:
            self.factors = lu_factor(a, check_finite=check_finite)

    def _factor_and_upload(self, a: Array) -> tuple[Array, Array]:
        library = _library.load()
        if library is None:
            raise Declined
        _eligible.check_matrices(library, a)
        if a.ndim != 2 or not HOST.letter(a):
            raise Declined
        a, steps = HOST.cast(a, a.dtype.char), Steps(library)
        lu, piv = HOST.by_columns(a), np.empty(len(a), np.int32)
        _scipy_recipes.lu_factor(steps, a, lu, piv)
        if steps.has_failed_pivot or not steps.is_finite:
            raise Declined
        try:
            self._resident = Resident(lu, steps.gpu) if steps.gpu >= 0 else None
        except OSError:  # the GPU has no room
            self._resident = None
        lu.flags.writeable = False  # the GPU's copy would not follow
        return lu, piv

    @property
    def is_on_gpu(self) -> bool:
        if self._resident is not None:
            return self._resident.process == os.getpid()
        lu = self.factors[0]
        return library_of(lu) is not None and is_on_gpu(lu)

    def solve(self, b: Array, trans: int = 0) -> Array:
        """As lu_solve."""
        try:
            return self._solve_with_resident(b, trans)
        except Declined:
            return lu_solve(self.factors, b, trans, check_finite=self._check_finite)

    def _solve_with_resident(self, b: Array, trans: int) -> Array:
        library, (lu, piv) = _library.load(), self.factors
        if library is None or self._resident is None or not self.is_on_gpu:
            raise Declined
        if type(b) is not np.ndarray or b.ndim not in (1, 2) or not np.can_cast(b.dtype, lu.dtype):
            raise Declined
        _, columns = _eligible.broadcast(lu, HOST.cast(b[:, None] if b.ndim == 1 else b, lu.dtype))
        x, steps = HOST.by_columns(columns), Steps(library, HostBesideResident())
        letter = _scipy_recipes.TRANS.get(trans, "")
        steps.call("getrs", self._resident, None, x, columns, ipiv=piv + 1, trans=letter)
        if not steps.is_finite:
            raise Declined
        return x.reshape(b.shape, order="F")

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_resident": None}
