"""Each replacement gives what the original does: values, types, orders, errors and warnings."""

import inspect
import warnings

import numpy as np
import pytest
import scipy
import scipy.linalg
from conftest import DTYPES, LAYOUTS, definite, general, matrices, strided
from luge import _algorithms, _numpy, _scipy

N = 37
each_dtype = pytest.mark.parametrize("dtype", DTYPES)
each_layout = pytest.mark.parametrize("layout", LAYOUTS)
SCIPY = tuple(int(part) for part in scipy.__version__.split(".")[:2])


@each_dtype
@each_layout
def test_numpy(compare, dtype, layout):
    a = layout(general((N, N), dtype))
    assert compare("numpy.inv", a)
    assert compare("numpy.det", a / 20)
    assert compare("numpy.slogdet", a)
    assert compare("numpy.cholesky", layout(np.tril(definite((N, N), dtype)) + np.triu(a, 1)))
    for shape in [(N,), (N, 1), (N, 21)]:
        assert compare("numpy.solve", a, layout(matrices(shape, dtype)))
        assert compare("numpy.solve", a, matrices(shape, dtype))


@each_dtype
@each_layout
def test_scipy(compare, dtype, layout):
    a, b = layout(general((N, N), dtype)), layout(matrices((N, 5), dtype))
    assert compare("scipy.inv", a)
    assert compare("scipy.solve", a, b)
    assert compare("scipy.solve", a, b[:, 0])
    assert compare("scipy.solve", a, b, transposed=True) == (a.dtype.kind == "f")
    assert compare("scipy.det", a / 20)
    for part in [a, a[:, :20], a[:20]]:
        assert compare("scipy.lu_factor", part)
    lu, piv = scipy.linalg.lu_factor(a)
    for trans in range(3):
        assert compare("scipy.lu_solve", (layout(lu), piv), b, trans)


@each_dtype
@each_layout
@pytest.mark.parametrize("lower", [False, True])
def test_scipy_triangles(compare, dtype, layout, lower):
    b, junk = layout(matrices((N, 5), dtype)), matrices((N, N), dtype, 1) / 100
    is_named = np.tri(N, dtype=bool) if lower else np.tri(N, dtype=bool).T
    a = layout(np.where(is_named, definite((N, N), dtype), junk))
    assert compare("scipy.cholesky", a, lower)
    assert compare("scipy.cho_factor", a, lower)
    assert compare("scipy.cho_solve", (layout(scipy.linalg.cho_factor(a, lower)[0]), lower), b)
    for assume_a in ["pos", "sym", "her"]:
        assert compare("scipy.solve", a, b, lower=lower, assume_a=assume_a)
        is_known = "assume_a" in inspect.signature(scipy.linalg.inv).parameters
        assert compare("scipy.inv", a, lower=lower, assume_a=assume_a) == is_known
    for trans in [0, "T", 2]:
        for unit in [False, True]:
            assert compare("scipy.solve_triangular", a / 40, b, trans, lower, unit)


@each_dtype
@pytest.mark.parametrize("n", [1, 2, 8, 40])
def test_numpy_stacks(compare, dtype, n):
    a = general((3, 7, n, n), dtype)
    for stack in [a, strided(a), a[:, 1:6], a.swapaxes(-1, -2)]:
        assert compare("numpy.inv", stack)
        assert compare("numpy.slogdet", stack)
        assert compare("numpy.det", stack / n)
    assert compare("numpy.cholesky", definite((3, 7, n, n), dtype))
    assert compare("numpy.solve", a, matrices((3, 7, n, 2), dtype))
    assert compare("numpy.solve", a[:, :1], matrices((1, 7, n, 3), dtype))
    assert compare("numpy.solve", a[0, 0], matrices((3, 7, n, 1), dtype))
    compare("numpy.inv", a.swapaxes(0, 1))
    compare("numpy.solve", a, matrices(n, dtype))
    compare("numpy.solve", a, matrices((3, 7, n), dtype))


@each_dtype
def test_scipy_stacks(compare, dtype):
    has_stacks = SCIPY >= (1, 16)
    a, b = general((2, 9, 6, 6), dtype), matrices((9, 6, 4), dtype)
    positive = definite((2, 9, 6, 6), dtype)
    assert compare("scipy.inv", a) == has_stacks
    assert compare("scipy.solve", a, b) == has_stacks
    assert compare("scipy.solve", a, b[0, :, 0]) == has_stacks
    assert compare("scipy.det", a) == (SCIPY >= (1, 11))
    assert compare("scipy.lu_factor", a) == has_stacks
    assert compare("scipy.cholesky", positive) == has_stacks
    assert compare("scipy.cho_factor", positive, True) == has_stacks
    assert compare("scipy.cho_solve", (positive, True), b) == has_stacks
    assert compare("scipy.solve_triangular", positive, b) == has_stacks
    if has_stacks:
        assert compare("scipy.lu_solve", scipy.linalg.lu_factor(a), b, 1)


def test_stack_in_parts(compare, monkeypatch):
    monkeypatch.setattr(_algorithms, "MOST_PART_BYTES", 3000)
    a = general((5, 11, 8, 8))
    assert compare("numpy.solve", a, matrices((5, 1, 8, 3)))
    assert compare("numpy.det", a)
    monkeypatch.setattr(_algorithms, "LARGEST_MEMBER", 7)
    assert compare("numpy.inv", a[0])


@pytest.mark.parametrize("layout", LAYOUTS[:3])
def test_many_tiles(compare, layout):
    """A tile of the copy has 1024 rows."""
    assert compare("scipy.lu_factor", layout(matrices((2100, 40))))
    assert compare("numpy.solve", general((20, 20)), layout(matrices((20, 1100))))


@pytest.mark.skipif(SCIPY < (1, 17), reason="inv looks for symmetry from SciPy 1.17")
@each_dtype
@pytest.mark.parametrize("shift", [0, 8 * N**0.5])
def test_inverse_of_symmetric_is_symmetric(compare, monkeypatch, dtype, shift):
    monkeypatch.setattr(_algorithms, "MIRRORED_COLUMNS", 8)
    a = definite((N, N), dtype)
    a[::2, ::2] -= 2 * shift * np.eye(len(a[::2]))
    for matrix, image in [(a, np.conj), (np.triu(a) + np.triu(a, 1).T, np.copy)]:
        assert compare("scipy.inv", matrix)
        x = _scipy.accelerated("inv")(matrix)
        assert (x == image(x.T)).all()


def test_types(compare):
    a = np.rint(general((N, N))).astype(int)
    assert compare("numpy.inv", a)
    assert compare("numpy.inv", np.asmatrix(a))
    assert compare("numpy.inv", a.astype(">f8"))
    assert compare("numpy.solve", a.astype(np.float32), matrices(N, complex))
    assert compare("scipy.solve", a.astype(float), a[0])
    assert compare("scipy.solve", a.astype(float), matrices(N, np.complex64))
    unaligned = np.frombuffer(b"x" + general((N, N)).tobytes(), offset=1).reshape(N, N)
    assert compare("numpy.inv", unaligned)
    for other in [a, np.asmatrix(a, float), a.astype(">f8"), np.ma.array(a, float)]:
        assert not compare("scipy.inv", other)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("place", [(0, 0), (N - 1, 2), (2, N - 1)])
def test_not_finite(compare, bad, place):
    good = definite((N, N))
    a, b = good.copy(), np.ones(N)
    a[place] = bad
    for name in ["inv", "det", "cholesky"]:
        assert not compare("numpy." + name, a)
        assert not compare("numpy." + name, np.stack([good, a]))
        assert not compare("scipy." + name, a)
    assert not compare("scipy.lu_factor", a)
    assert not compare("scipy.cho_solve", (a, True), b)
    assert not compare("scipy.solve_triangular", a, b)
    assert not compare("scipy.solve", a, b, assume_a="pos")
    assert not compare("scipy.solve", good, a)
    assert not compare("scipy.lu_solve", scipy.linalg.lu_factor(good), a)


def test_singular(compare):
    a = general((N, N))
    a[:, 5] = 0
    for name in ["numpy.inv", "scipy.inv", "scipy.lu_factor", "numpy.cholesky", "scipy.cholesky"]:
        assert not compare(name, a)
    for name in ["numpy.solve", "scipy.solve", "scipy.solve_triangular"]:
        assert not compare(name, a, np.ones(N))
    stack = np.stack([general((N, N)), a])
    assert compare("numpy.inv", stack)
    for name in ["numpy.det", "numpy.slogdet", "scipy.det"]:
        assert compare(name, a)
    assert compare("numpy.slogdet", stack + 0j)


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("n", [3, 8])
def test_members_that_are_singular_but_for_rounding(compare, dtype, n):
    for seed in range(20):
        stack = general((4, n, n), dtype)
        x = np.rint(2 * matrices((n, n - 1), dtype, seed))
        stack[2] = x @ np.rint(2 * matrices((n - 1, n), dtype, seed + 20))
        for name in ["numpy.inv", "numpy.slogdet", "scipy.lu_factor", "scipy.det"]:
            assert compare(name, stack) == name.startswith("numpy")
        assert compare("numpy.solve", stack, np.ones((4, n, 1)))
        stack = definite((4, n, n), dtype)
        stack[1] = x @ x.T.conj()
        assert compare("numpy.cholesky", stack)


def test_subnormal_pivot():
    sign, logarithm = _numpy.accelerated("slogdet")(np.full((4, 1, 1), 3e-310 + 4e-310j))
    np.testing.assert_allclose(sign, 0.6 + 0.8j)
    np.testing.assert_allclose(logarithm, np.log(5e-310))


def test_unusual_stacks(compare):
    a = general((4, 5, 6, 6))
    compare("numpy.det", np.asfortranarray(a))
    compare("numpy.solve", np.asfortranarray(a), np.ones(6))
    compare("scipy.det", 1e10 * a.astype(np.float32))
    compare("scipy.lu_solve", (a[:, :1], np.tile(np.arange(6), (4, 5, 1))), np.ones((6, 1)))
    for lower in [1, True]:
        compare("scipy.cho_factor", definite((4, 6, 6)), lower=lower)


@pytest.mark.parametrize("axis", [0, 1])
def test_ill_conditioned(compare, axis):
    a = general((N, N))
    a.swapaxes(0, axis)[3] *= 1e-18
    assert not compare("scipy.solve", a, np.ones(N))
    assert not compare("scipy.inv", a)


def test_warning_names_the_callers_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        a = general((N, N)) * np.r_[1e-18, np.ones(N - 1)]
        for solve in [scipy.linalg.solve, _scipy.accelerated("solve")]:
            solve(a, np.ones(N))
    assert len(caught) == 2
    assert (caught[0].filename, caught[0].lineno) == (caught[1].filename, caught[1].lineno)


@pytest.mark.parametrize("scale", [1e30, 1e-30])
@pytest.mark.parametrize("dtype", [float, complex])
def test_determinant_out_of_range(compare, scale, dtype):
    assert compare("numpy.det", scale * general((N, N), dtype))
    assert compare("numpy.slogdet", scale * general((N, N), dtype))
    assert compare("scipy.det", scale * general((N, N)))


def test_wrong_arguments(compare):
    a = general((N, N))
    for package in ["numpy", "scipy"]:
        assert not compare(package + ".solve", a, np.ones(N + 1))
    assert not compare("scipy.inv", a[1:])
    assert not compare("scipy.solve", a, np.ones(N), assume_a="no such")
    assert not compare("scipy.solve", a, np.ones(N), later_keyword=1)
    assert not compare("scipy.lu_solve", (a, np.zeros(N, np.int32)), np.ones(N))


@each_layout
@pytest.mark.parametrize(
    ("name", "flags"),
    [(name, ["overwrite_a"]) for name in ["inv", "det", "lu_factor", "cholesky", "cho_factor"]]
    + [("solve_triangular", ["overwrite_b"]), ("solve", ["overwrite_a", "overwrite_b"])],
)
def test_overwriting(layout, name, flags):
    def effects(function):
        inputs = [layout(definite((N, N)) + np.tri(N)), layout(matrices((N, 4)))]
        inputs = inputs[: 1 + name.startswith("solve")]
        result = function(*inputs, **dict.fromkeys(flags, True))
        result = result[0] if isinstance(result, tuple) else result
        return [np.shares_memory(x, result) for x in inputs], [result, *inputs]

    got, expected = effects(_scipy.accelerated(name)), effects(getattr(scipy.linalg, name))
    assert got[0] == expected[0]
    for x, y in zip(got[1], expected[1], strict=True):
        np.testing.assert_allclose(x, y, rtol=0, atol=1e-13 * np.abs(y).max())
