"""Replaces scipy.linalg's functions.

SciPy's releases differ in the type and order of a result, and in what they overwrite. So each kind
of call is first made of the original on 3 x 3 matrices, and the large result is made like that one.
Whatever would raise or warn is given to the original, which does so.
"""

import functools
import importlib
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _eligible, _importing, _library
from ._memory import HOST, Array
from ._scipy_recipes import RECIPES
from ._steps import Declined, Steps

# Not symmetric, yet either triangle is that of a positive definite matrix. It has no band.
MINIATURE = np.array([[9, 1, 2], [3, 8, 1], [1, 2, 7]])
PAIRS = {"lu_and_piv": ("a", "piv"), "c_and_lower": ("a", "lower")}
SOLVES_FROM_FACTORS = ("lu_solve", "cho_solve", "solve_triangular")
ARRAYS = ("a", "piv", "b")
ALWAYS_KNOWN = {*ARRAYS, "overwrite_a", "overwrite_b", "check_finite"}
PLAIN_TYPES = (bool, int, str, type(None), np.bool_)

# A warning names the line that called SciPy. Python skips a frame whose file has these words.
TRANSPARENT_FILE = "<luge, skipped like importlib._bootstrap>"

Kind = tuple[str, tuple[int, ...], str]  # of an array: its type, its miniature's shape, its order


@dataclass(frozen=True)
class Model:
    """What the original did with the miniatures."""

    results: tuple[Any, ...]
    container: type | None  # of several results
    overwrites: str | None  # the input that became the first result


def _kind_of(name: str, x: Array) -> Kind:
    if type(x) is not np.ndarray or x.dtype.char not in ("fdFD" if name == "a" else "fdFDilq"):
        raise Declined
    if x.ndim == 0 or not x.dtype.isnative or not x.flags.aligned:
        raise Declined
    shape = [min(n, 2) for n in x.shape]
    shape[-1 if name == "piv" or x.ndim == 1 else -2] = len(MINIATURE)
    if name == "a":
        shape[-1] = len(MINIATURE)
    order = "F" if x.flags.f_contiguous else "C" if x.flags.c_contiguous else "strided"
    return x.dtype.char, tuple(shape), order


def _miniature(name: str, kind: Kind) -> Array:
    dtype, shape, order = kind
    if order == "strided":
        x = np.empty((*shape, 2), dtype)[..., 0]
    else:
        x = np.empty(shape, dtype, order="F" if order == "F" else "C")
    x[...] = {"a": MINIATURE, "piv": np.arange(len(MINIATURE)), "b": 1}[name]
    if name == "a":  # an old SciPy takes a stack for one wide matrix, and would warn of its rank
        x[..., 0, 0] += np.arange(x[..., 0, 0].size).reshape(shape[:-2])
    return x


def _like(model: Array, shape: tuple[int, ...]) -> Array:
    """Its members are stored as the model's are, and follow each other in C's order."""
    if len(shape) < 2 or model.shape[-1] == 1 or model.strides[-1] < model.strides[-2]:
        return np.empty(shape, model.dtype)
    return np.empty((*shape[:-2], shape[-1], shape[-2]), model.dtype).swapaxes(-1, -2)


class Replacement:
    def __init__(self, library: _library.Library, name: str, original: Callable[..., Any]) -> None:
        self.library, self.name, self.original = library, name, original
        self.signature = inspect.signature(original)
        self.first = next(iter(self.signature.parameters))
        parameters = inspect.signature(RECIPES[name]).parameters.values()
        self.keywords = {p.name for p in parameters if p.kind is p.KEYWORD_ONLY}
        self.model = functools.cache(self.make_model)

    def named(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        """The arguments that were given, with a leading pair taken apart."""
        try:
            given = dict(self.signature.bind(*args, **keywords).arguments)
            if self.first in PAIRS:
                given.update(zip(PAIRS[self.first], given.pop(self.first), strict=True))
        except (TypeError, ValueError):
            raise Declined from None
        if not given.keys() <= ALWAYS_KNOWN | self.keywords:
            raise Declined
        return given

    def make_model(
        self, kinds: tuple[tuple[str, Kind], ...], options: tuple[tuple[str, Any, type], ...]
    ) -> Model | None:
        arrays = {name: _miniature(name, kind) for name, kind in kinds}
        given = arrays | {name: x for name, x, _ in options}  # the types tell 1 from True
        first = tuple(map(given.pop, PAIRS[self.first])) if self.first in PAIRS else given.pop("a")
        try:
            answer = self.original(first, **given)
        except Exception:  # noqa: BLE001 - the real call will raise it
            return None
        container = type(answer) if isinstance(answer, tuple | list) else None
        results = tuple(answer) if container else (answer,)
        changed = [name for name, kind in kinds if (arrays[name] != _miniature(name, kind)).any()]
        if not all(np.shares_memory(arrays[name], results[0]) for name in changed):
            return None
        return Model(results, container, changed[0] if changed else None)

    def options_for(self, model: Model, given: dict[str, Any]) -> dict[str, Any]:
        defaults = {name: p.default for name, p in self.signature.parameters.items()}
        options = {name: x for name, x in (defaults | given).items() if name in self.keywords}
        if "clears" in self.keywords:
            options["clears"] = not (
                model.results[0][..., 0, 1] * model.results[0][..., 1, 0]
            ).any()
        return options

    def attempt(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        given = self.named(args, keywords)
        arrays = {name: given.pop(name) for name in ARRAYS if name in given}
        if min(arrays["a"].shape[-2:]) < 2 or not all(
            type(x) in PLAIN_TYPES for x in given.values()
        ):
            raise Declined
        kinds = tuple((name, _kind_of(name, x)) for name, x in arrays.items())
        may_overwrite = given.get("overwrite_a") or given.get("overwrite_b")
        if may_overwrite and any(x.ndim > 2 for x in arrays.values()):
            raise Declined  # the miniatures' members are not stored as a stack's may be
        options: tuple[Any, ...] = tuple((name, x, type(x)) for name, x in given.items())
        model = self.model(kinds, options)
        if model is None or (model.overwrites and not arrays[model.overwrites].flags.writeable):
            raise Declined
        results = self.compute(model, arrays, self.options_for(model, given))
        return model.container(results) if model.container else results[0]

    def compute(self, model: Model, arrays: dict[str, Array], options: dict[str, Any]) -> list[Any]:
        first = np.asarray(model.results[0])
        is_det = self.name == "det"
        dtype = arrays["a"].dtype if is_det else first.dtype
        a = HOST.cast(arrays["a"], dtype)
        if "b" in arrays:
            is_vector = arrays["b"].ndim == 1
            b = HOST.cast(arrays["b"], dtype)
            a, b = _eligible.broadcast(a, b[:, None] if is_vector else b)
            x = _like(first[..., None] if is_vector else first, b.shape)
            results = [x[..., 0] if is_vector else x]
            operands = [a, *([arrays["piv"]] if "piv" in arrays else []), b, x]
        else:
            results = [np.empty(a.shape[:-2], first.dtype) if is_det else _like(first, a.shape)]
            if self.name == "lu_factor":
                results.append(np.empty((*a.shape[:-2], min(a.shape[-2:])), model.results[1].dtype))
            operands = [a, *results]
        if any(x.ndim != np.ndim(y) for x, y in zip(results, model.results, strict=False)):
            raise Declined

        steps = Steps(self.library)
        RECIPES[self.name](steps, *operands, **options)
        if steps.has_failed_pivot or not steps.is_finite:
            raise Declined
        if model.overwrites:
            overwritten = arrays[model.overwrites]
            overwritten[...], results[0] = results[0], overwritten
        elif first.ndim == 0:
            results[0] = type(model.results[0])(results[0])
        for flag in model.results[len(results) :]:  # cho_factor's `lower`, or one for each member
            is_each = isinstance(flag, np.ndarray)
            results.append(np.full(a.shape[:-2], flag.flat[0]) if is_each else options["lower"])
        return results


def accelerated(name: str) -> Callable[..., Any]:
    """That function of scipy.linalg's, which uses luge whether or not it is installed."""
    importlib.import_module("scipy.linalg")  # first, as that may install luge's
    return _wrap(name)


@functools.cache
def _wrap(name: str) -> Callable[..., Any]:
    original: Callable[..., Any] = getattr(sys.modules["scipy.linalg"], name)
    library = _library.load()
    if library is None:
        return original
    replacement, least = Replacement(library, name, original), _eligible.least_size(library)
    first_name, takes_pair, ndarray = replacement.first, replacement.first in PAIRS, np.ndarray

    def function(*args: Any, **keywords: Any) -> Any:
        first = args[0] if args else keywords.get(first_name)
        if takes_pair and type(first) in (tuple, list) and first:
            first = first[0]
        if type(first) is ndarray and first.size >= least:
            try:
                _eligible.check_matrices(library, first, is_square=name != "lu_factor")
                if name in SOLVES_FROM_FACTORS:
                    _eligible.check_solve(
                        library, first, args[1] if args[1:] else keywords.get("b")
                    )
                return replacement.attempt(args, keywords)
            except (Declined, MemoryError):
                pass
        return original(*args, **keywords)

    function.__code__ = function.__code__.replace(co_filename=TRANSPARENT_FILE)
    return functools.wraps(original)(function)


def install() -> None:
    module = importlib.import_module("scipy.linalg")
    _importing.replace_everywhere([(getattr(module, name), accelerated(name)) for name in RECIPES])
