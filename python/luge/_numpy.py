"""Stands in for the ufuncs beneath numpy.linalg.

numpy's own functions stay, and with them its checks, types, subclasses and __array_function__.
Whatever would raise or warn is given to the real ufunc, which does so.
"""

import importlib
import inspect
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import _algorithms as algorithms
from . import _eligible, _library
from ._memory import HOST, Array
from ._steps import Declined, Steps

UFUNCS = "_umath_linalg"
LARGEST_LOGARITHM = 700  # of a determinant that is sure to be in range

_ufuncs = importlib.import_module("numpy.linalg." + UFUNCS)


def _result_for(a: Array) -> Array:
    """A ufunc orders the leading axes as its input has them. Only C's order is made here."""
    outer = [abs(step) for n, step in zip(a.shape[:-2], a.strides, strict=False) if n > 1 and step]
    if outer != sorted(outer, reverse=True):
        raise Declined
    return np.empty(a.shape, a.dtype)


def _unless_singular(steps: Steps, result: Array) -> Array:
    if steps.has_failed_pivot:
        raise Declined
    return result


def _inv(steps: Steps, a: Array) -> Array:
    inverse = _result_for(a)
    algorithms.invert(steps, a, inverse)
    return _unless_singular(steps, inverse)


def _solve(steps: Steps, a: Array, b: Array) -> Array:
    a, b = _eligible.broadcast(a, b)
    x = _result_for(b)
    algorithms.solve(steps, a, b, x)
    return _unless_singular(steps, x)


def _solve1(steps: Steps, a: Array, b: Array) -> Array:
    return _solve(steps, a, b[..., None]).squeeze(-1)


def _cholesky(steps: Steps, a: Array, uplo: str) -> Array:
    factor = _result_for(a)
    algorithms.factor_cholesky(steps, a, factor, uplo, clears=True)
    return _unless_singular(steps, factor)


def _slogdet(steps: Steps, a: Array) -> tuple[Array, Array]:
    sign, logarithm = algorithms.sign_and_logarithm(steps, a)
    if not np.all(logarithm < np.inf):
        raise Declined
    return sign, logarithm


def _det(steps: Steps, a: Array) -> Array:
    sign, logarithm = map(np.asarray, _slogdet(steps, a))
    is_extreme = (abs(logarithm) > LARGEST_LOGARITHM) & (sign != 0)
    det = np.asarray(sign * np.exp(np.where(is_extreme, 0, logarithm)))
    if is_extreme.any():  # numpy overflows, and warns, on small matrices with those determinants
        root = np.exp(np.clip(logarithm[is_extreme] / 2, -LARGEST_LOGARITHM, LARGEST_LOGARITHM))
        small = np.zeros((len(root), 2, 2), a.dtype)
        small[:, 0, 0], small[:, 1, 1] = sign[is_extreme] * root, root
        det[is_extreme] = _ufuncs.det(small)
    return det[()]


RECIPES: dict[str, Callable[..., Any]] = {
    "inv": _inv,
    "solve": _solve,
    "solve1": _solve1,
    "cholesky_lo": lambda steps, a: _cholesky(steps, a, "L"),
    "cholesky_up": lambda steps, a: _cholesky(steps, a, "U"),
    "slogdet": _slogdet,
    "det": _det,
}


def _stand_in(library: _library.Library, ufunc: Any, recipe: Callable[..., Any]) -> Any:
    least = _eligible.least_size(library)

    def attempt(arrays: tuple[Array, ...], signature: str) -> Any:
        _eligible.check_matrices(library, arrays[0])
        steps = Steps(library)
        result = recipe(steps, *(HOST.cast(x, signature[0]) for x in arrays))
        if not steps.is_finite:
            raise Declined
        return result

    def stand_in(*arrays: Array, **keywords: Any) -> Any:
        if arrays[0].size >= least and keywords.keys() - {"extobj"} == {"signature"}:
            try:
                return attempt(arrays, keywords["signature"])
            except (Declined, MemoryError):
                pass
        return ufunc(*arrays, **keywords)

    return stand_in


def _stand_ins(library: _library.Library) -> ModuleType:
    module = ModuleType(_ufuncs.__name__)
    vars(module).update(vars(_ufuncs))
    for name in RECIPES.keys() & vars(_ufuncs).keys():
        setattr(module, name, _stand_in(library, getattr(_ufuncs, name), RECIPES[name]))
    return module


def accelerated(name: str) -> Callable[..., Any]:
    """A copy of that function of numpy.linalg's, which uses luge whether or not it is installed."""
    original, library = inspect.unwrap(getattr(np.linalg, name)), _library.load()
    if library is None or UFUNCS not in original.__globals__:
        return getattr(np.linalg, name)  # type: ignore[no-any-return]
    names = {**original.__globals__, UFUNCS: _stand_ins(library)}
    copy = FunctionType(original.__code__, names, name, original.__defaults__)
    copy.__kwdefaults__ = original.__kwdefaults__
    return copy


def install() -> None:
    names, library = inspect.unwrap(np.linalg.inv).__globals__, _library.load()
    if library is not None and names.get(UFUNCS) is _ufuncs:
        names[UFUNCS] = _stand_ins(library)
    else:
        print(
            f"luge: numpy {np.__version__} is built in a way that luge does not know, so it "
            "keeps its own copies.",
            file=sys.stderr,
        )
