#include "backend/host/ldl.h"

#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "cpu/lapack/pivot_blocks.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

static double complex get(struct view a, int64_t row, int64_t col)
{
    return scalar_load(a.type, view_at(a, row, col));
}

static void set(struct view a, int64_t row, int64_t col, double complex x)
{
    scalar_store(a.type, view_at(a, row, col), x);
}

static double magnitude(double complex x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

/* What lies across the diagonal. */
static double complex mirrored(const struct op *op, double complex x)
{
    return op->structure == STRUCTURE_HERMITIAN ? conj(x) : x;
}

static struct view column_of(struct view a, int64_t col)
{
    return view_cols(a, col, col + 1);
}

static void swap_rows(struct view a, int64_t row, int64_t partner)
{
    dense_laswp(view_from_row(a, row), (struct swaps){&(int32_t){(int32_t)partner}, 1, row, false});
}

struct peak {
    int64_t row;
    double size;
};

/* Column `col` from row k down, as the steps before k leave it; and its peak off the diagonal. */
static struct peak update_column(const struct op *op, int64_t k, int64_t col, struct view x)
{
    const struct view a = op->c;
    for (int64_t i = k; i < a.rows; i++)
        set(x, i, 0, i < col ? mirrored(op, get(a, col, i)) : get(a, i, col));
    for (int64_t p = 0; p < k - op->steps.begin; p++)
        kernels_for(a.type)->axpy(a.rows - k, view_at(x, k, 0), view_at(op->b, col, p),
                                  view_at(op->a, k, p));
    if (op->structure == STRUCTURE_HERMITIAN)
        set(x, col, 0, creal(get(x, col, 0)));

    struct peak peak = {col, 0};
    for (int64_t i = k; i < a.rows; i++) {
        const double size = magnitude(get(x, i, 0));
        if (i != col && (size > peak.size || (size == peak.size && op->uplo == UPLO_UPPER)))
            peak = (struct peak){i, size};
    }
    return peak;
}

/* Column `row` is about to be replaced, so it only gives. */
static void swap_symmetrically(const struct op *op, int64_t row, int64_t partner)
{
    const struct view a = op->c;
    set(a, partner, partner, get(a, row, row));
    for (int64_t i = row + 1; i < a.rows; i++) {
        if (i < partner)
            set(a, partner, i, mirrored(op, get(a, i, row)));
        else if (i > partner)
            set(a, i, partner, get(a, i, row));
    }
    swap_rows(op->a, row, partner);
    swap_rows(op->b, row, partner);
}

/* Takes the block's columns, which have had its swap. Each row of L solves D^T l = (u; v). */
static void eliminate(const struct op *op, int64_t k, bool is_pair, struct view u, struct view v)
{
    const int64_t last = k + is_pair, col = k - op->steps.begin;
    const struct view a = op->c, below = view_from_row(a, last + 1);
    for (int64_t p = 0; p <= is_pair; p++) {
        dense_copy(view_from_row(column_of(a, k + p), k + p), view_from_row(p ? v : u, k + p));
        for (int64_t i = last + 1; i < a.rows; i++)
            set(op->b, i, col + p, mirrored(op, get(a, i, k + p)));
    }
    pivot_block_divide(pivot_block_of(op->structure, get(a, k, k), mirrored(op, get(a, last, k)),
                                      get(a, last, last)),
                       view_transposed(column_of(below, k)),
                       view_transposed(view_cols(below, k + 1, last + 1)));
    dense_copy(view_cols(view_from_row(op->a, last + 1), col, col + 1 + is_pair),
               view_cols(below, k, last + 1));
}

/* Returns the step after the block. */
static int64_t take_step(const struct op *op, int64_t k)
{
    const double alpha = (1 + sqrt(17)) / 8;
    struct view u = column_of(op->a, op->a.cols - 1), v = column_of(op->b, op->b.cols - 1);
    const struct peak in_column = update_column(op, k, k, u);
    const double diagonal = magnitude(get(u, k, 0));
    if (isnan(diagonal) || (diagonal == 0 && in_column.size == 0)) {
        dense_copy(view_from_row(column_of(op->c, k), k), view_from_row(u, k));
        op->ipiv[k] = (int32_t)k + 1;
        *op->info = *op->info ? *op->info : op->ipiv[k];
        return k + 1;
    }
    int64_t partner = k;
    bool is_pair = false;
    if (diagonal < alpha * in_column.size) {
        const double in_row = update_column(op, k, in_column.row, v).size;
        if (!(diagonal > 0 && diagonal >= alpha * in_column.size * (in_column.size / in_row))) {
            partner = in_column.row;
            is_pair = !(magnitude(get(v, partner, 0)) >= alpha * in_row);
            u = is_pair ? u : v;
        }
    }
    if (partner != k + is_pair)
        swap_symmetrically(op, k + is_pair, partner);
    eliminate(op, k, is_pair, u, v);
    op->ipiv[k] = op->ipiv[k + is_pair] = (int32_t)(is_pair ? -partner - 1 : partner + 1);
    return k + is_pair + 1;
}

static void lasyf(const struct op *op)
{
    int64_t k = op->steps.begin + (op->ipiv[op->steps.begin] != 0);
    while (k < op->steps.end)
        k = take_step(op, k);
    dense_scale(view_rows(op->b, op->steps.end, k), 0); /* that column is finished */
}

static void syconv(const struct op *op)
{
    const struct view a = op->c, d = op->a;
    for (int64_t k = 0; k < a.rows; k++) {
        const bool is_pair = op->ipiv[k] < 0;
        const int64_t last = k + is_pair;
        op->swaps.with[k] = (int32_t)k + 1;
        op->swaps.with[last] = abs(op->ipiv[k]);
        swap_rows(view_cols(a, 0, k), last, op->swaps.with[last] - 1);
        set(d, k, 0, get(a, k, k));
        set(d, last, 0, get(a, last, last));
        set(d, last, 1, 0);
        if (is_pair) {
            set(d, k, 1, get(a, last, k));
            set(a, last, k++, 0);
        }
    }
}

static void divide_by_d(const struct op *op)
{
    const struct view b = op->c, d = op->a;
    for (int64_t k = 0; k < b.rows; k++) {
        const int64_t last = k + (get(d, k, 1) != 0);
        pivot_block_divide(
            pivot_block_of(op->structure, get(d, k, 0), get(d, k, 1), get(d, last, 0)),
            view_rows(b, k, k + 1), view_rows(b, k + 1, last + 1));
        k = last;
    }
}

void host_execute_ldl(const struct op *op)
{
    (op->kind == OP_LASYF ? lasyf : op->kind == OP_SYCONV ? syconv : divide_by_d)(op);
}
