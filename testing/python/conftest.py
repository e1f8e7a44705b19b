"""What the tests share. package.sh gives the settings, under which luge takes every call."""

import functools
import inspect
import types
import warnings

import numpy as np
import pytest
import scipy.linalg
from luge import _numpy, _scipy

DTYPES = [np.float32, np.float64, np.complex64, np.complex128]


def matrices(shape, dtype=float, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal(shape)
    return (x + 1j * rng.standard_normal(shape) if np.dtype(dtype).kind == "c" else x).astype(dtype)


def general(shape, dtype=float):
    """Well conditioned, and in need of pivoting."""
    n = shape[-1]
    return (matrices(shape, dtype) + 4 * n**0.5 * np.roll(np.eye(n), 1, 0)).astype(dtype)


def definite(shape, dtype=float):
    x = matrices(shape, dtype)
    x = x + x.swapaxes(-1, -2).conj()
    return (x + 8 * shape[-1] ** 0.5 * np.eye(shape[-1])).astype(dtype)


def strided(x):
    return np.flip(np.repeat(np.flip(x), 2, -1)[..., ::2])


def padded(x):
    return np.concatenate([x, x], -1)[..., : x.shape[-1]]


LAYOUTS = [np.ascontiguousarray, np.asfortranarray, strided, padded]


def outcome(function, args, keywords):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*args, **keywords)
        except (ValueError, TypeError, NotImplementedError, np.linalg.LinAlgError) as error:
            result = error
    return result, [(w.category, w.filename) for w in caught]


def assert_alike(got, expected, eps):
    assert type(got) is type(expected)
    if isinstance(expected, Exception):
        assert str(got) == str(expected)
    elif isinstance(expected, tuple | list):
        for pair in zip(got, expected, strict=True):
            assert_alike(*pair, eps)
    else:
        got, expected = np.asarray(got), np.asarray(expected)
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        assert got.flags.c_contiguous == expected.flags.c_contiguous
        assert got.flags.f_contiguous == expected.flags.f_contiguous
        size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(got, expected, rtol=0, atol=eps * size)


def arrays_in(args):
    flat = [y for x in args for y in (x if isinstance(x, tuple | list) else [x])]
    return [x for x in flat if isinstance(x, np.ndarray)]


@pytest.fixture
def compare(monkeypatch):
    """Checks luge's function against the original. Returns whether luge did the work itself."""

    def check(name, *args, **keywords):
        package, name = name.split(".")
        first = arrays_in(args)[0]
        passed_on = []

        def watched(function):
            def call(*a, **k):
                passed_on.append(arrays_in([*a, *k.values()])[0].shape[-2:] == first.shape[-2:])
                return function(*a, **k)

            return call

        with monkeypatch.context() as patch:
            if package == "numpy":
                original = getattr(np.linalg, name)
                ufuncs = types.ModuleType("ufuncs")
                vars(ufuncs).update(vars(_numpy._ufuncs))
                for ufunc in _numpy.RECIPES.keys() & vars(ufuncs).keys():
                    setattr(ufuncs, ufunc, watched(getattr(ufuncs, ufunc)))
                patch.setattr(_numpy, "_ufuncs", ufuncs)
                function = _numpy.accelerated(name)
            else:
                original = getattr(scipy.linalg, name)
                patch.setattr(scipy.linalg, name, functools.wraps(original)(watched(original)))
                function = inspect.unwrap(_scipy._wrap)(name)
        before = [x.copy() for x in arrays_in(args)]
        got, got_warnings = outcome(function, args, keywords)
        for x, kept in zip(arrays_in(args), before, strict=True):
            assert x.tobytes() == kept.tobytes()
        expected, expected_warnings = outcome(original, args, keywords)
        assert [w[0] for w in got_warnings] == [w[0] for w in expected_warnings]
        precision = first.dtype if first.dtype.kind in "fc" else float
        assert_alike(got, expected, 30 * first.shape[-1] * np.finfo(precision).eps)
        return not any(passed_on)

    return check
