/* The checks of results. Each is a ratio that passes below RESIDUAL_LIMIT, and is infinite if the
 * result holds a NaN, an infinity or an impossible pivot. */
#ifndef LUGE_TOOLS_MEASURE_RESIDUAL_H
#define LUGE_TOOLS_MEASURE_RESIDUAL_H
#include "tools/measure/problem.h"
#include "tools/measure/random.h"

#define RESIDUAL_LIMIT 30.0

/* No method makes both small. getri and Gauss-Jordan give the first; solving A X = I the second. */
enum inverse_side { SMALL_XA_MINUS_I, SMALL_AX_MINUS_I };

/* Checks a single matrix in O(n^2), by applying both sides of its equation to a random vector x,
 * which differs in each round:
 *
 *   factors    max |P A x - L U x|  / (n eps a sqrt(n))
 *   inverse    max |X A x - x|      / (n eps a |X|)
 *   solution   max |A X x - B x|    / (n eps a |X|)
 *   product    max |A B x - C x|    / (n eps a |B|)
 *
 * where a is the root mean square of A's elements and |X| the Frobenius norm. These are LAPACK's
 * test ratios in the norms that a random vector estimates. Its own 1-norms would pass any inverse
 * of a large matrix in single precision. */
double residual_ratio(const struct problem *, enum inverse_side, int64_t round);

/* Checks the first member of `result`, which began as the first of `original`, by LAPACK's test
 * ratios in the 1-norm and in double precision:
 *
 *   factors    |P A Q - L U| / (n |A| eps), or infinite if a pivot was not the largest
 *   inverse    |X A - I|     / (n |A| |X| eps)
 *   solution   |A x - b|     / (|A| |x| eps), for the worst column */
double member_ratio(const struct problem *original, const struct problem *result,
                    enum inverse_side);

/* The random vector x, and room for products with it. */
struct probe {
    double _Complex *x, *halfway, *found, *expected;
    enum inverse_side side;
};

/* max |found - expected| / (eps a_norm x_norm), over A's rows. */
double scaled_error(struct view a, const double _Complex *found, const double _Complex *expected,
                    double a_norm, double x_norm);

/* What those two call, by way of the task's row. */
double lu_residual(const struct problem *, const struct probe *);
double inverse_residual(const struct problem *, const struct probe *);
double lu_solution_residual(const struct problem *, const struct probe *);
double lu_identity_residual(const struct problem *, const struct probe *);
double substitution_residual(const struct problem *, const struct probe *);
double trsm_residual(const struct problem *, const struct probe *);
double trtri_residual(const struct problem *, const struct probe *);
double gemm_residual(const struct problem *, const struct probe *);
double rank_k_residual(const struct problem *, const struct probe *);
double value_residual(const struct problem *, const struct probe *);
double symmetric_factors_residual(const struct problem *, const struct probe *);
double symmetric_solution_residual(const struct problem *, const struct probe *);
double symmetric_system_residual(const struct problem *, const struct probe *);
double symmetric_inverse_residual(const struct problem *, const struct probe *);
double cholesky_ratio(const struct wide_member *);
double lu_ratio(const struct wide_member *);
double inverse_ratio(const struct wide_member *);
double solution_ratio(const struct wide_member *);

/* y = M x, where M is that part of `a`, and a lower triangle has a unit diagonal. With a seed, M is
 * what fill_random would write. Returns the Frobenius norm of the elements that it read. */
double multiply(struct view a, enum uplo, enum seed, const double _Complex *x, double _Complex *y);

/* Applies a pivot for each row of a complex double matrix. False at one that is out of range. */
bool swap_rows(struct view a, const int32_t *pivots);
#endif
