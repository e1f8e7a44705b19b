"""luge.linalg, on each library's arrays."""

import os
import pickle
import sys
import types

import numpy as np
import pytest
import scipy.linalg
from conftest import DTYPES, definite, general, matrices
from luge import _device, linalg

ON_GPU = not os.environ["LUGE_DEVICES"].startswith("host")
N = 37


class HostArray(np.ndarray):
    """Takes the way of CuPy's arrays, where there is no GPU."""

    device = 0


def stand_in_for_cupy():
    module = types.ModuleType("cupy")
    vars(module).update(vars(np), __name__="cupy", ndarray=HostArray)
    module.empty = lambda *args: np.empty(*args).view(HostArray)
    module.broadcast_to = lambda *args: np.broadcast_to(*args).copy().view(HostArray)
    return module


@pytest.fixture(params=["numpy", "stand-in", "cupy", "torch", "torch on the host"])
def library(request, monkeypatch):
    """Conversions to its arrays and back."""
    if request.param == "numpy":
        return np.asarray, np.asarray
    if request.param == "stand-in":
        monkeypatch.setitem(sys.modules, "cupy", stand_in_for_cupy())
        monkeypatch.setattr(linalg, "is_on_gpu", lambda _: True)
        return lambda x: x.view(HostArray), np.asarray
    if request.param == "cupy":
        if not ON_GPU:
            pytest.skip("no GPU")
        cupy = pytest.importorskip("cupy")
        return cupy.asarray, cupy.asnumpy
    torch = pytest.importorskip("torch")
    device = "cuda" if ON_GPU and request.param == "torch" else "cpu"
    if request.param == "torch":
        monkeypatch.setattr(linalg, "is_on_gpu", lambda _: True)
    return lambda x: torch.from_numpy(x).to(device), lambda x: x.cpu().numpy()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("batch", [(), (2, 3)])
def test_results(library, dtype, batch):
    to, back = library

    def check(got, expected):
        assert back(got).dtype == expected.dtype
        tolerance = 30 * N * np.finfo(dtype).eps * np.abs(expected).max()
        np.testing.assert_allclose(back(got), expected, rtol=0, atol=tolerance)

    a, positive = general((*batch, N, N), dtype), definite((*batch, N, N), dtype)
    b = matrices((*batch, N, 3), dtype)
    check(linalg.inv(to(a)), np.linalg.inv(a))
    check(linalg.solve(to(a), to(b)), np.linalg.solve(a, b))
    check(linalg.det(to(a / 20)), np.linalg.det(a / 20))
    for got, expected in zip(linalg.slogdet(to(a)), np.linalg.slogdet(a), strict=True):
        check(got, expected)
    check(linalg.cholesky(to(positive)), np.linalg.cholesky(positive))
    if batch and (to is np.asarray or not linalg.is_on_gpu(to(a))):
        return  # SciPy may take no stacks
    adjoint = a.swapaxes(-1, -2).conj()
    check(linalg.lu_solve(linalg.lu_factor(to(a)), to(b), 2), np.linalg.solve(adjoint, b))
    check(linalg.LU(to(a)).solve(to(b)), np.linalg.solve(a, b))
    check(linalg.cho_solve(linalg.cho_factor(to(positive)), to(b)), np.linalg.solve(positive, b))
    check(linalg.solve_triangular(to(positive), to(b)), np.linalg.solve(np.triu(positive), b))
    np.testing.assert_array_equal(a, general((*batch, N, N), dtype))


def test_errors(library):
    to, _ = library
    a = general((N, N))
    with pytest.raises(np.linalg.LinAlgError, match="Singular"):
        linalg.inv(to(0 * a))
    with pytest.raises(np.linalg.LinAlgError, match="positive definite"):
        linalg.cholesky(to(-np.eye(N)))
    with pytest.raises(np.linalg.LinAlgError, match="square"):
        linalg.inv(to(a[1:]))
    with pytest.raises(ValueError, match="infs or NaNs"):
        linalg.lu_factor(to(a * np.nan))
    with pytest.raises(ValueError, match="match"):
        linalg.solve(to(a), to(a[1:]))


def test_arrays_of_two_libraries(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", stand_in_for_cupy())
    with pytest.raises(TypeError, match="one library"):
        _device.solve(np.eye(N).view(HostArray), np.ones(N))


@pytest.mark.parametrize("trans", [0, 1])
def test_factors_stay(trans):
    a, b = general((N, N)), matrices((N, 2))
    expected = scipy.linalg.solve(a.T if trans else a, b)
    factored = linalg.LU(a)
    a[...] = 0
    assert factored.is_on_gpu == ON_GPU
    np.testing.assert_allclose(factored.solve(b, trans), expected, atol=1e-14)
    np.testing.assert_allclose(factored.solve(b[:, 0], trans), expected[:, 0], atol=1e-14)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(factored)).solve(b, trans), expected)


def test_unchecked_factors():
    assert np.isnan(linalg.LU(general((N, N)), check_finite=False).solve(np.full(N, np.nan))).all()
