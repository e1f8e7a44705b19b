/* Sums are in double precision, and their order does not depend on the number of threads. */
#include "cpu/lapack/lange.h"

#include "cpu/batch/batch_pool.h"
#include "cpu/lapack/algorithms.h"

#include <math.h>
#include <stdatomic.h>

enum { PIECES = 64, LEAST_PIECE_ROWS = 128, SUMMED_ROWS = 512 };
static const double BYTES_PER_SECOND = 8e9; /* that one core gets through */

/* A norm between 1 / SAFE and SAFE has lost nothing that counts to overflow or underflow, though
 * its terms were squared. Any other is computed again, with the matrix scaled. */
static const double SAFE = 0x1p450, RESCALE = 0x1p600;

struct job {
    struct region a; /* with contiguous columns; if symmetric, without its diagonal */
    enum structure structure;
    enum norm norm;
    double scale;
    atomic_int next;
    double piece[PIECES];
};

/* These are inlined for each precision, which is then a constant. */
#define SPECIALISED __attribute__((always_inline)) static inline

SPECIALISED double component(enum precision p, const char *x, int64_t i, double scale)
{
    const bool is_double = p == PRECISION_D || p == PRECISION_Z;
    return scale * (is_double ? ((const double *)x)[i] : (double)((const float *)x)[i]);
}

SPECIALISED double square(enum precision p, const char *x, int64_t i, double scale)
{
    const bool is_complex = p >= PRECISION_C;
    const double re = component(p, x, is_complex ? 2 * i : i, scale);
    const double im = is_complex ? component(p, x, 2 * i + 1, scale) : 0;
    return re * re + im * im;
}

SPECIALISED double modulus(enum precision p, const char *x, int64_t i, double scale)
{
    return p >= PRECISION_C ? square_root(square(p, x, i, scale)) : fabs(component(p, x, i, scale));
}

/* What the region leaves out. */
SPECIALISED double diagonal_modulus(enum precision p, const struct job *job, int64_t j)
{
    if (!job->structure)
        return job->a.diag == DIAG_UNIT ? job->scale : 0;
    const char *x = view_at(job->a.view, j, j);
    return job->structure == STRUCTURE_HERMITIAN ? fabs(component(p, x, 0, job->scale))
                                                 : modulus(p, x, 0, job->scale);
}

/* For the Frobenius norm, its square, with a symmetric matrix's row. For the infinity norm, the
 * column's sum. */
SPECIALISED double column_norm(enum precision p, const struct job *job, int64_t col)
{
    const struct view column = region_column(job->a, col);
    const char *x = column.data;
    const int64_t rows = column.rows;
    const double scale = job->scale, diagonal = diagonal_modulus(p, job, col);
    double sum = 0, most = diagonal;
    if (job->norm == NORM_FROBENIUS) {
#pragma omp simd reduction(+ : sum)
        for (int64_t i = 0; i < rows; i++)
            sum += square(p, x, i, scale);
        return (job->structure ? 2 * sum : sum) + diagonal * diagonal;
    }
#pragma omp simd reduction(+ : sum) reduction(max : most)
    for (int64_t i = 0; i < rows; i++) {
        const double size = modulus(p, x, i, scale);
        sum += size;
        most = size > most ? size : most;
    }
    sum += diagonal;
    return job->norm != NORM_MAX || isnan(sum) ? sum : most;
}

SPECIALISED double largest_row_sum(enum precision p, const struct job *job, struct range band)
{
    const struct region a = job->a;
    const double scale = job->scale;
    double sums[SUMMED_ROWS] = {0}, most = 0;
    for (int64_t j = 0; j < a.view.cols; j++) {
        const struct range rows = region_rows(a, j, band);
        const char *x = view_at(a.view, rows.begin, j);
        double *sum = sums + (rows.begin - band.begin);
#pragma omp simd
        for (int64_t i = 0; i < rows.end - rows.begin; i++)
            sum[i] += modulus(p, x, i, scale);
    }
    for (int64_t i = band.begin; i < band.end; i++) {
        const double rest = job->structure ? column_norm(p, job, i) : diagonal_modulus(p, job, i);
        most = larger_norm(most, sums[i - band.begin] + rest);
    }
    return most;
}

static double combined(enum norm norm, double a, double b)
{
    return norm == NORM_FROBENIUS ? a + b : larger_norm(a, b);
}

/* A piece is a run of rows for the infinity norm, and of columns for the others. */
SPECIALISED double norm_of_piece(enum precision p, const struct job *job, int64_t piece)
{
    const struct view a = job->a.view;
    double norm = 0;
    if (job->norm == NORM_INFINITY) {
        const int64_t rows = max64(LEAST_PIECE_ROWS, ceil_div(a.rows, PIECES));
        const int64_t end = min64(a.rows, (piece + 1) * rows);
        for (int64_t top = piece * rows; top < end; top += SUMMED_ROWS) {
            const struct range band = {top, min64(end, top + SUMMED_ROWS)};
            norm = larger_norm(norm, largest_row_sum(p, job, band));
        }
        return norm;
    }
    for (int64_t j = a.cols * piece / PIECES; j < a.cols * (piece + 1) / PIECES; j++)
        norm = combined(job->norm, norm, column_norm(p, job, j));
    return norm;
}

static void take_pieces(void *context, int part, void *scratch)
{
    (void)part;
    (void)scratch;
    struct job *job = context;
    const enum precision p = job->a.view.type->precision;
    for (int piece = job->next++; piece < PIECES; piece = job->next++)
        job->piece[piece] = p == PRECISION_S   ? norm_of_piece(PRECISION_S, job, piece)
                            : p == PRECISION_D ? norm_of_piece(PRECISION_D, job, piece)
                            : p == PRECISION_C ? norm_of_piece(PRECISION_C, job, piece)
                                               : norm_of_piece(PRECISION_Z, job, piece);
}

static double scaled_norm(struct region a, enum structure structure, enum norm which, double scale,
                          int *threads)
{
    struct job job = {a, structure, which, scale, 0, {0}};
    const double seconds = (double)view_bytes(a.view) / BYTES_PER_SECOND;
    *threads = batch_pool_share(take_pieces, &job, seconds, (int)min64(*threads, PIECES));
    double norm = 0;
    for (int piece = 0; piece < PIECES; piece++)
        norm = combined(which, norm, job.piece[piece]);
    return (which == NORM_FROBENIUS ? square_root(norm) : norm) / scale;
}

double region_norm(struct region a, enum structure structure, enum norm which, int *threads)
{
    which = a.view.by_rows ? norm_transposed(which) : which;
    a = region_as_stored(a);
    if (structure) {
        a.diag = DIAG_UNIT;
        which = which == NORM_ONE ? NORM_INFINITY : which;
    }
    const double norm = scaled_norm(a, structure, which, 1, threads);
    return a.view.type->is_double && (norm > SAFE || norm < 1 / SAFE)
               ? scaled_norm(a, structure, which, norm > SAFE ? 1 / RESCALE : RESCALE, threads)
               : norm;
}

struct cpu_result lange_on_threads(const struct call *call, int threads)
{
    const double norm =
        region_norm(operand_region(&call->a), call_row(call)->structure, call->norm, &threads);
    scalar_store(call->result.view.type, call->result.view.data, norm);
    return (struct cpu_result){.threads = threads};
}
