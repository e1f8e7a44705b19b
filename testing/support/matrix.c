#include "testing/support/matrix.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)max64(count, 1), size);
    if (!memory) {
        perror("calloc");
        abort();
    }
    return memory;
}

struct view matrix_zero(const struct scalar *type, int64_t rows, int64_t cols)
{
    return view_of(type, allocate(rows * cols, type->size), rows, cols, max64(rows, 1));
}

struct view matrix_identity(const struct scalar *type, int64_t n)
{
    const struct view identity = matrix_zero(type, n, n);
    for (int64_t i = 0; i < n; i++)
        matrix_set(identity, i, i, 1);
    return identity;
}

struct view matrix_converted(const struct scalar *type, struct view a)
{
    const struct view copy = matrix_zero(type, a.rows, a.cols);
    matrix_copy(copy, a);
    return copy;
}

struct view matrix_clone(struct view a)
{
    return matrix_converted(a.type, a);
}

void matrix_free(struct view a)
{
    free(a.data);
}

const struct scalar *wide_type(const struct scalar *type)
{
    return &scalars[type->components == 2 ? PRECISION_Z : PRECISION_D];
}

double _Complex matrix_get(struct view a, int64_t row, int64_t col)
{
    return scalar_load(a.type, view_at(a, row, col));
}

void matrix_set(struct view a, int64_t row, int64_t col, double _Complex value)
{
    scalar_store(a.type, view_at(a, row, col), value);
}

void matrix_fill(struct view a, double _Complex value)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            matrix_set(a, i, j, value);
}

void matrix_scale(struct view a, double factor)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            matrix_set(a, i, j, factor * matrix_get(a, i, j));
}

/* How many elements of a column are adjacent in both matrices. */
static int64_t common_run(struct view a, struct view b)
{
    return a.by_rows || b.by_rows ? 1 : a.rows;
}

void matrix_copy(struct view to, struct view from)
{
    assert(to.rows == from.rows && to.cols == from.cols);
    const bool converts = to.type->precision != from.type->precision;
    const int64_t run = converts ? 1 : common_run(to, from);
    for (int64_t j = 0; j < to.cols; j++)
        for (int64_t i = 0; i < to.rows; i += run) {
            if (converts)
                matrix_set(to, i, j, matrix_get(from, i, j));
            else
                memcpy(view_at(to, i, j), view_at(from, i, j), (size_t)run * to.type->size);
        }
}

void matrix_swap_rows(struct view a, const int32_t *pivots, int64_t count)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < count; i++) {
            const double _Complex upper = matrix_get(a, i, j);
            matrix_set(a, i, j, matrix_get(a, pivots[i] - 1, j));
            matrix_set(a, pivots[i] - 1, j, upper);
        }
}

void matrix_add_product(struct view c, double alpha, enum trans op, struct view a, struct view b)
{
    static const CBLAS_TRANSPOSE ops[] = {[TRANSPOSE_NONE] = CblasNoTrans,
                                          [TRANSPOSE_PLAIN] = CblasTrans,
                                          [TRANSPOSE_CONJUGATE] = CblasConjTrans};
    assert(c.type->is_double && !a.by_rows && !b.by_rows && !c.by_rows);
    const int m = (int)c.rows, n = (int)c.cols, k = (int)b.rows;
    const double _Complex complex_alpha = alpha, one = 1;
    if (c.type->components == 2)
        cblas_zgemm(CblasColMajor, ops[op], CblasNoTrans, m, n, k, &complex_alpha, a.data,
                    (int)a.ld, b.data, (int)b.ld, &one, c.data, (int)c.ld);
    else
        cblas_dgemm(CblasColMajor, ops[op], CblasNoTrans, m, n, k, alpha, (double *)a.data,
                    (int)a.ld, (double *)b.data, (int)b.ld, 1, (double *)c.data, (int)c.ld);
}

void matrix_use_one_thread(void)
{
    openblas_set_num_threads(1);
}

bool matrix_equal(struct view a, struct view b)
{
    assert(a.rows == b.rows && a.cols == b.cols);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            if (matrix_get(a, i, j) != matrix_get(b, i, j))
                return false;
    return true;
}

bool matrix_same_bits(struct view a, struct view b)
{
    assert(a.rows == b.rows && a.cols == b.cols);
    const int64_t run = common_run(a, b);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i += run)
            if (memcmp(view_at(a, i, j), view_at(b, i, j), (size_t)run * a.type->size) != 0)
                return false;
    return true;
}
