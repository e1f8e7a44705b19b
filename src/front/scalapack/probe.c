#include "front/scalapack/probe.h"

#include "cpu/blas/narrow_solve.h"

#include <complex.h>
#include <string.h>

enum { PROBES = 2 };
static const double LARGEST_RATIO = 30;

/* In single precision LAPACK's ratios would pass a wholly wrong result of a large order. So a
 * residual must also be under these shares of the norms in them, and of the right-hand side. */
static const double MOST_OF_NORMS = 0.01, MOST_OF_B = 0.25;

/* Every rank has the whole of each: so many rows, of PROBES numbers. The last two are in the call's
 * precision, for a rank's own rows or columns. */
enum vector { RANDOM, HALFWAY, FOUND, EXPECTED, SOLUTION, LOCAL_IN, LOCAL_OUT, VECTORS };
typedef double complex probe_row[PROBES];

size_t probe_bytes(const struct call *call)
{
    return VECTORS * (size_t)max64(call->n, call->nrhs) * sizeof(probe_row);
}

static int64_t length_of(const struct probe *probe)
{
    return max64(probe->a.rows.length, probe->b.cols.length);
}

static probe_row *vector(const struct probe *probe, enum vector which)
{
    return (probe_row *)probe->room + which * length_of(probe);
}

/* A triangle here has no diagonal of its own. */
enum diagonal { DIAGONAL_NONE, DIAGONAL_ONES, DIAGONAL_AS_IT_IS, DIAGONAL_REAL };

struct factor {
    const struct share *of;
    enum uplo uplo;
    enum diagonal diagonal;
    bool is_adjoint;
};

static void add_diagonal(struct factor f, int64_t i, int64_t j, probe_row *in, probe_row *out)
{
    const struct view a = f.of->local;
    const double complex entry = scalar_load(a.type, view_at(a, i, j));
    const int64_t global = share_global(f.of->cols, f.of->col, j);
    for (int p = 0; p < PROBES && f.diagonal != DIAGONAL_NONE; p++)
        out[global][p] += in[global][p] * (f.diagonal == DIAGONAL_ONES   ? 1
                                           : f.diagonal == DIAGONAL_REAL ? creal(entry)
                                                                         : entry);
}

static int64_t global_in(struct factor f, bool is_row, int64_t local)
{
    return is_row ? share_global(f.of->rows, f.of->row, local)
                  : share_global(f.of->cols, f.of->col, local);
}

/* Adds this rank's terms of F in. A^H x is taken as conj(A^T conj(x)). */
static void add_terms(const struct probe *probe, struct factor f, probe_row *in, probe_row *out)
{
    const struct view a = f.of->local;
    const int64_t ins = f.is_adjoint ? a.rows : a.cols, outs = f.is_adjoint ? a.cols : a.rows;
    const struct view x = view_of(a.type, vector(probe, LOCAL_IN), ins, PROBES, max64(1, ins));
    const struct view y = view_of(a.type, vector(probe, LOCAL_OUT), outs, PROBES, max64(1, outs));
    memset(y.data, 0, (size_t)view_bytes(y));
    for (int64_t i = 0; i < ins * PROBES; i++) {
        const double complex value = in[global_in(f, f.is_adjoint, i / PROBES)][i % PROBES];
        scalar_store(a.type, view_at(x, i / PROBES, i % PROBES),
                     f.is_adjoint ? conj(value) : value);
    }
    for (int64_t j = 0; j < a.cols; j++) {
        const int64_t global = global_in(f, false, j);
        const int64_t above = dealing_count(f.of->rows, f.of->row, global),
                      below = dealing_count(f.of->rows, f.of->row, global + 1);
        const int64_t top = f.uplo == UPLO_LOWER ? below : 0,
                      end = f.uplo == UPLO_UPPER ? above : a.rows;
        const struct view column = view_rows(view_cols(a, j, j + 1), top, end);
        if (top < end && f.is_adjoint)
            narrow_kernels_for(a.type)->gemv(view_rows(y, j, j + 1), view_transposed(column),
                                             view_rows(x, top, end));
        else if (top < end)
            narrow_kernels_for(a.type)->gemv(view_rows(y, top, end), column,
                                             view_rows(x, j, j + 1));
        if (f.uplo != UPLO_GENERAL && above < below)
            add_diagonal(f, above, j, in, out);
    }
    for (int64_t i = 0; i < outs * PROBES; i++) {
        const double complex value = scalar_load(a.type, view_at(y, i / PROBES, i % PROBES));
        out[global_in(f, !f.is_adjoint, i / PROBES)][i % PROBES] -=
            f.is_adjoint ? conj(value) : value;
    }
}

/* out := (the sum of the factors) in */
static void multiply(const struct probe *probe, const struct factor *factors, int count,
                     enum vector in, enum vector out)
{
    const int64_t n = probe->a.rows.length;
    memset(vector(probe, out), 0, (size_t)n * sizeof(probe_row));
    for (int i = 0; i < count; i++)
        add_terms(probe, factors[i], vector(probe, in), vector(probe, out));
    grid_sum(probe->grid, (double *)vector(probe, out), n * PROBES * 2);
}

static void multiply_by(const struct probe *probe, const struct share *a, enum vector in,
                        enum vector out)
{
    multiply(probe, &(struct factor){a, .uplo = UPLO_GENERAL}, 1, in, out);
}

/* FOUND := P L U in, or L L^H in */
static void multiply_by_factors(const struct probe *probe, enum vector in)
{
    const struct share *f = &probe->factors;
    const struct factor lu[] = {{f, UPLO_UPPER, DIAGONAL_AS_IT_IS, false},
                                {f, UPLO_LOWER, DIAGONAL_ONES, false}};
    const struct factor ll[] = {{f, UPLO_LOWER, DIAGONAL_REAL, true},
                                {f, UPLO_LOWER, DIAGONAL_REAL, false}};
    multiply(probe, probe->is_cholesky ? &ll[0] : &lu[0], 1, in, HALFWAY);
    multiply(probe, probe->is_cholesky ? &ll[1] : &lu[1], 1, HALFWAY, FOUND);
    probe_row *found = vector(probe, FOUND);
    for (int64_t i = probe->a.rows.length; !probe->is_cholesky && i-- > 0;) {
        for (int p = 0; p < PROBES; p++) {
            const double complex held = found[i][p];
            found[i][p] = found[(int64_t)probe->pivots[i] - 1][p];
            found[(int64_t)probe->pivots[i] - 1][p] = held;
        }
    }
}

/* Of `one`, less `other` unless that is null. It is NaN if a number is. */
static double largest(const struct probe *probe, probe_row *one, probe_row *other)
{
    const double *x = (double *)one, *y = (double *)other;
    double most = 0;
    for (int64_t i = 0; i < probe->a.rows.length * PROBES * 2; i++) {
        const double size = __builtin_fabs(x[i] - (y ? y[i] : 0));
        most = size > most || size != size ? size : most;
    }
    return most;
}

static bool is_as_expected(const struct probe *probe, double scale)
{
    const double share =
        LARGEST_RATIO * (double)probe->a.rows.length * probe->a.local.type->epsilon;
    const double limit = (share < MOST_OF_NORMS ? share : MOST_OF_NORMS) * scale;
    return __builtin_isfinite(limit) &&
           largest(probe, vector(probe, FOUND), vector(probe, EXPECTED)) <= limit;
}

bool probe_passes(const struct probe *probe)
{
    uint64_t state = 0;
    for (int64_t i = 0; i < length_of(probe) * PROBES; i++) { /* exact in single precision */
        state = state * 6364136223846793005U + 1442695040888963407U;
        const double x = (double)(int16_t)(state >> 48) * 0x1p-16;
        vector(probe, RANDOM)[i / PROBES][i % PROBES] = x + (x < 0 ? -0.5 : 0.5);
    }
    multiply_by_factors(probe, RANDOM);
    const double norm = largest(probe, vector(probe, FOUND), NULL); /* about A's */
    bool passes = true;
    if (!probe->only_solves) {
        const struct factor hermitian[] = {{&probe->a, UPLO_LOWER, DIAGONAL_REAL, false},
                                           {&probe->a, UPLO_LOWER, DIAGONAL_NONE, true}};
        if (probe->is_cholesky)
            multiply(probe, hermitian, 2, RANDOM, EXPECTED);
        else
            multiply_by(probe, &probe->a, RANDOM, EXPECTED);
        passes = is_as_expected(probe, largest(probe, vector(probe, EXPECTED), NULL));
    }
    if (probe->b.cols.length == 0)
        return passes;
    multiply_by(probe, &probe->x, RANDOM, SOLUTION);
    multiply_by(probe, &probe->b, RANDOM, EXPECTED);
    multiply_by_factors(probe, SOLUTION);
    return passes && is_as_expected(probe, norm * largest(probe, vector(probe, SOLUTION), NULL)) &&
           largest(probe, vector(probe, FOUND), vector(probe, EXPECTED)) <=
               MOST_OF_B * largest(probe, vector(probe, EXPECTED), NULL);
}
