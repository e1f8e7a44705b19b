% Octave's inverses, solves and determinants, on matrices that need row swaps.
%
%     luge run --log=stderr --min-size=20 -- octave-cli solver.m
for n = [3 50]
  a = sin ((1:n)' + 2 * (1:n) .^ 2) + 2 * n * circshift (eye (n), 1, 2);
  x = (1:n)';
  for m = {a, a + 1i * a' / 4}
    assert (m{1} \ (m{1} * x), x, 1e-11);
    assert (inv (m{1}) * m{1}, eye (n), 1e-13);
    assert (det (m{1}), prod (eig (m{1})), -1e-11);
  end
  printf ("order %d: ok\n", n);
end
