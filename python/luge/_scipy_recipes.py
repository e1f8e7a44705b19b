"""scipy.linalg's functions, for input that needs neither an exception nor a warning.

A recipe's keywords are those that luge knows. It fills the results that it is given, whose types
and orders are SciPy's. Its inputs have their types and leading axes, and a vector is a column.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _algorithms as algorithms
from ._memory import Array
from ._steps import Declined, Steps

# SciPy warns near 1 in these units, where two estimates need not agree.
LEAST_RCOND_IN_EPS = 4
COMPARED_SIDE = 256
LARGEST_INVERTED = 40  # member whose inverse costs less than SciPy's estimate of its condition
STRUCTURES = {
    None: "ge",
    "gen": "ge",
    "general": "ge",
    "pos": "po",
    "positive definite": "po",
    "sym": "sy",
    "symmetric": "sy",
    "her": "he",
    "hermitian": "he",
}
TRANS = {0: "N", 1: "T", 2: "C", "N": "N", "T": "T", "C": "C"}


def _require(condition: Any) -> None:
    if not condition:
        raise Declined


def _uplo(lower: bool) -> str:
    return "L" if lower else "U"


def _require_well_conditioned(a: Array, rcond: Any) -> None:
    _require(np.all(rcond > LEAST_RCOND_IN_EPS * np.finfo(a.dtype).eps))


def _structure(a: Array, assume_a: str | None) -> str:
    """LAPACK's two letters. Given no structure, SciPy looks for one that needs no factoring."""
    _require(assume_a in STRUCTURES and (a.ndim == 2 or STRUCTURES[assume_a] == "ge"))
    if assume_a is None and a.ndim == 2:
        widths = sys.modules["scipy.linalg"].bandwidth(a)
        _require(min(widths) > 0 and max(widths) > 1)
    elif assume_a is None:  # one pair of elements rules all out for most members
        above, below = a[..., 0, -1], a[..., -1, 0]
        _require(not np.any((above == 0) | (below == 0) | (abs(above) == abs(below))))
    structure = STRUCTURES[assume_a]
    return "sy" if structure == "he" and not np.iscomplexobj(a) else structure


def _equals_transpose(a: Array, conjugates: bool) -> bool:
    for top in range(0, len(a), COMPARED_SIDE):
        for left in range(top, len(a), COMPARED_SIDE):
            rows, cols = slice(top, top + COMPARED_SIDE), slice(left, left + COMPARED_SIDE)
            image = a[cols, rows].T
            if not np.array_equal(a[rows, cols], image.conj() if conjugates else image):
                return False
    return True


def _symmetric_norm(steps: Steps, a: Array, structure: str, uplo: str) -> float:
    routine = "lanhe" if structure != "sy" and np.iscomplexobj(a) else "lansy"
    return steps.call(routine, steps.usable(a), norm="1", uplo=uplo)


def _one_norms(steps: Steps, a: Array) -> Any:
    if a.ndim == 2:
        return steps.norm(a, "1")
    with np.errstate(all="ignore"):
        return np.einsum("...ij->...j", abs(a)).max(-1)


def _require_inverse_well_conditioned(steps: Steps, a: Array, inverse: Array, anorm: Any) -> None:
    _require(not steps.has_failed_pivot)
    with np.errstate(all="ignore"):
        _require_well_conditioned(a, np.divide(1, np.multiply(anorm, _one_norms(steps, inverse))))


def _invert_symmetric(steps: Steps, a: Array, x: Array, structure: str, uplo: str) -> None:
    """With "po" for a guess, an indefinite matrix shows in steps.has_failed_pivot."""
    ipiv = None if structure == "po" else algorithms.pivots_for(steps, a)
    steps.call(structure + "trf", x, a, ipiv=ipiv, uplo=uplo)
    if steps.is_finite and not steps.has_failed_pivot:
        steps.call(structure + "tri", x, ipiv=ipiv, uplo=uplo)
        algorithms.mirror(steps, x, uplo, structure != "sy" and np.iscomplexobj(a))


def inv(steps: Steps, a: Array, x: Array, *, assume_a: Any = "gen", lower: bool = False) -> None:
    structure, uplo = _structure(a, assume_a), _uplo(lower)
    if assume_a is None and a.ndim == 2 and _equals_transpose(a, conjugates=True):
        structure = "he" if np.iscomplexobj(a) else "sy"
        _invert_symmetric(steps, a, x, "po", uplo)
        if steps.has_failed_pivot:
            steps.has_failed_pivot = False
            _invert_symmetric(steps, a, x, structure, uplo)
    elif structure != "ge":
        _invert_symmetric(steps, a, x, structure, uplo)
    elif assume_a is None and a.ndim == 2 and _equals_transpose(a, conjugates=False):
        _invert_symmetric(steps, a, x, "sy", uplo)
    else:
        algorithms.invert(steps, a, x)
    for a_part, x_part in algorithms.parts(steps, a, x):
        is_whole = structure == "ge"
        anorm = (
            _one_norms(steps, a_part) if is_whole else _symmetric_norm(steps, a, structure, uplo)
        )
        _require_inverse_well_conditioned(steps, a, x_part, anorm)


def _solve_one(steps: Steps, a: Array, b: Array, x: Array, structure: str, uplo: str) -> None:
    factors = steps.memory.by_columns(a)  # so that the norm on the way is the 1-norm
    ipiv = None if structure == "po" else algorithms.pivots_for(steps, a)
    steps.call(structure + "sv", factors, a, x, b, ipiv=ipiv, uplo=uplo)
    _require(steps.is_finite and not steps.has_failed_pivot)
    anorm = steps.source_norm if structure == "ge" else _symmetric_norm(steps, a, structure, uplo)
    rcond = steps.call(structure + "con", factors, ipiv=ipiv, anorm=anorm, norm="1", uplo=uplo)
    _require_well_conditioned(a, rcond)


def solve(
    steps: Steps,
    a: Array,
    b: Array,
    x: Array,
    *,
    lower: bool = False,
    assume_a: Any = "gen",
    transposed: bool = False,
) -> None:
    structure = _structure(a, assume_a)
    _require(a.ndim == 2 or not LARGEST_INVERTED < a.shape[-1] <= algorithms.LARGEST_MEMBER)
    if transposed and structure == "ge":
        a = a.swapaxes(-1, -2)
    for a_part, b_part, x_part in algorithms.parts(steps, a, b, x):
        if a_part.ndim == 2:
            _solve_one(steps, a_part, b_part, x_part, structure, _uplo(lower))
            continue
        inverse = steps.memory.by_columns(a_part)  # batches have no estimate of the condition
        algorithms.invert(steps, a_part, inverse)
        _require_inverse_well_conditioned(steps, a, inverse, _one_norms(steps, a_part))
        algorithms.solve(steps, a_part, b_part, x_part)


def det(steps: Steps, a: Array, result: Array) -> None:
    terms = algorithms.determinant_terms(steps, a)
    steps.has_failed_pivot &= a.ndim > 2  # one large matrix's determinant is then 0
    with np.errstate(all="ignore"):
        products = terms.astype(np.promote_types(a.dtype, float)).cumprod(-1)
    if a.dtype.char in "fF":  # some releases multiply in single precision
        sizes, limits = abs(products[products != 0]), np.finfo(a.dtype)
        _require(np.all((sizes > limits.tiny) & (sizes < limits.max)))
    result[...] = np.where((terms == 0).any(-1), 0, products[..., -1])


def lu_factor(steps: Steps, a: Array, lu: Array, piv: Array) -> None:
    ipiv = algorithms.pivots_for(steps, a)
    algorithms.factor_lu(steps, a, lu, ipiv)
    piv[...] = ipiv - 1


def lu_solve(steps: Steps, lu: Array, piv: Array, b: Array, x: Array, *, trans: Any = 0) -> None:
    _require(trans in (0, 1, 2) and piv.shape[-1:] == lu.shape[-1:] and piv.dtype.kind == "i")
    _require(piv.min() >= 0 and piv.max() < lu.shape[-1])
    try:
        ipiv = np.broadcast_to(piv + 1, lu.shape[:-1])
    except ValueError:
        raise Declined from None
    algorithms.substitute(steps, "getrs", lu, b, x, ipiv, trans=TRANS[trans])


def cholesky(steps: Steps, a: Array, factor: Array, *, lower: bool = False, clears: bool) -> None:
    algorithms.factor_cholesky(steps, a, factor, _uplo(lower), clears)


def _require_finite(steps: Steps, a: Array) -> None:
    _require(np.isfinite(steps.norm(a, "M")) if a.ndim == 2 else np.isfinite(a).all())


def cho_solve(
    steps: Steps, c: Array, b: Array, x: Array, *, lower: bool, check_finite: bool = True
) -> None:
    algorithms.substitute(steps, "potrs", c, b, x, uplo=_uplo(lower))
    if check_finite:
        _require_finite(steps, c)


def solve_triangular(
    steps: Steps,
    a: Array,
    b: Array,
    x: Array,
    *,
    trans: Any = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    check_finite: bool = True,
) -> None:
    _require(trans in TRANS)
    letters = {"uplo": _uplo(lower), "trans": TRANS[trans], "diag": "U" if unit_diagonal else "N"}
    algorithms.substitute(steps, "trtrs", a, b, x, **letters)
    if check_finite:
        _require_finite(steps, a)


RECIPES: dict[str, Callable[..., None]] = {
    "solve": solve,
    "inv": inv,
    "det": det,
    "lu_factor": lu_factor,
    "lu_solve": lu_solve,
    "cholesky": cholesky,
    "cho_factor": cholesky,
    "cho_solve": cho_solve,
    "solve_triangular": solve_triangular,
}
