# R's inverses, solves and determinants, on matrices that need row swaps.
#
#     luge run --log=stderr --min-size=20 -- Rscript solver.R
for (n in c(3, 50)) {
  a <- sin(outer(1:n, 2 * (1:n)^2, "+")) + 2 * n * diag(n)[c(2:n, 1), ]
  for (m in list(a, a + 1i * t(a) / 4)) {
    stopifnot(abs(solve(m, m %*% 1:n) - 1:n) < 1e-11, abs(solve(m) %*% m - diag(n)) < 1e-13)
  }
  stopifnot(abs(det(a) / prod(eigen(a)$values) - 1) < 1e-11)
  cat(sprintf("order %d: ok\n", n))
}
