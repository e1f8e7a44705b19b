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


class _Steps(Steps):
    def __init__(self, library: _library.Library, keywords: dict[str, Any]) -> None:
        super().__init__(library)
        self.keywords = keywords

    def redo_failures(self, name: str, inputs: list[Array], results: list[Array]) -> None:
        """numpy has the last word on each member that seems singular, and raises if it is."""
        if not self.is_finite or (self.has_failed_pivot and inputs[0].ndim == 2):
            raise Declined
        if self.has_failed_pivot:
            failed = np.concatenate(self.failures).reshape(inputs[0].shape[:-2])
            answers = getattr(_ufuncs, name)(*(x[failed] for x in inputs), **self.keywords)
            for result, answer in zip(results, answers if results[1:] else [answers], strict=True):
                result[failed] = answer


def _is_in_c_order(x: Array) -> bool:
    """Of its leading axes. A ufunc's result has them in its inputs' order."""
    steps = [abs(step) for n, step in zip(x.shape[:-2], x.strides, strict=False) if n > 1 and step]
    return steps == sorted(steps, reverse=True)


def _inv(steps: _Steps, a: Array) -> Array:
    inverse = np.empty(a.shape, a.dtype)
    algorithms.invert(steps, a, inverse)
    steps.redo_failures("inv", [a], [inverse])
    return inverse


def _solve(steps: _Steps, a: Array, b: Array, is_vector: bool) -> Array:
    if is_vector and not _is_in_c_order(b[..., None]):
        raise Declined
    a, b = _eligible.broadcast(a, b[..., None] if is_vector else b)
    result = np.empty(b.shape[:-1] if is_vector else b.shape, b.dtype)
    x = result.reshape(b.shape)
    algorithms.solve(steps, a, b, x)
    steps.redo_failures("solve", [a, b], [x])
    return result


def _cholesky(steps: _Steps, a: Array, uplo: str) -> Array:
    factor = np.empty(a.shape, a.dtype)
    algorithms.factor_cholesky(steps, a, factor, uplo, clears=True)
    steps.redo_failures("cholesky_lo" if uplo == "L" else "cholesky_up", [a], [factor])
    return factor


def _slogdet(steps: _Steps, a: Array) -> tuple[Array, Array]:
    sign, logarithm = algorithms.sign_and_logarithm(steps, a)
    if not np.all(logarithm < np.inf):
        raise Declined
    steps.has_failed_pivot &= a.ndim > 2  # one large matrix's determinant is then 0
    steps.keywords = {}
    steps.redo_failures("slogdet", [a], [sign, logarithm])
    return sign, logarithm


def _det(steps: _Steps, a: Array) -> Array:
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
    "solve": lambda steps, a, b: _solve(steps, a, b, is_vector=False),
    "solve1": lambda steps, a, b: _solve(steps, a, b, is_vector=True),
    "cholesky_lo": lambda steps, a: _cholesky(steps, a, "L"),
    "cholesky_up": lambda steps, a: _cholesky(steps, a, "U"),
    "slogdet": _slogdet,
    "det": _det,
}


def _stand_in(library: _library.Library, ufunc: Any, recipe: Callable[..., Any]) -> Any:
    least = _eligible.least_size(library)

    def attempt(arrays: tuple[Array, ...], keywords: dict[str, Any]) -> Any:
        _eligible.check_matrices(library, arrays[0])
        if not all(map(_is_in_c_order, arrays)):
            raise Declined
        dtype = keywords["signature"][0]
        return recipe(_Steps(library, keywords), *(HOST.cast(x, dtype) for x in arrays))

    def stand_in(*arrays: Array, **keywords: Any) -> Any:
        if arrays[0].size >= least and keywords.keys() - {"extobj"} == {"signature"}:
            try:
                return attempt(arrays, keywords)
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
