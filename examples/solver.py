"""numpy's and SciPy's inverses, solves and determinants, on matrices that need row swaps.

luge run --log=stderr --min-size=20 -- python3 solver.py
"""

import numpy as np
from numpy.testing import assert_allclose
from scipy import linalg  # type: ignore[import-untyped]

for n in 3, 50:
    x = np.arange(1.0, n + 1)
    a = np.sin(x[:, None] + 2 * x**2) + 2 * n * np.roll(np.eye(n), 1, 1)
    for m in a, a + 1j * a.T / 4:
        assert_allclose(np.linalg.solve(m, m @ x), x, 1e-11)
        assert_allclose(np.linalg.det(m), np.linalg.eigvals(m).prod(), 1e-11)
        assert_allclose(linalg.inv(m) @ m, np.eye(n), 0, 1e-13)
        assert_allclose(linalg.lu_solve(linalg.lu_factor(m), m.T @ x, 1), x, 1e-11)
    print(f"order {n}: ok")
