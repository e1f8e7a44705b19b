#include "testing/routines/contract/batch/plain_full.h"

#include "testing/support/matrix.h"

#include <complex.h>
#include <math.h>

struct candidate {
    int64_t row, col;
    double size;
};

double pivot_size(enum task task, double _Complex value)
{
    if (task == TASK_GETC2 && creal(value) != 0 && cimag(value) != 0)
        return cabs(value);
    return fabs(creal(value)) + fabs(cimag(value));
}

double least_pivot(const struct scalar *type, double largest)
{
    const double precision = 2 * type->epsilon;
    return fmax(precision * largest, type->safe_min / precision);
}

static double _Complex *row_of(struct view a, int64_t row)
{
    return (double _Complex *)a.data + row * a.ld;
}

static struct candidate search(enum task task, struct view a, int64_t k)
{
    struct candidate best = {k, k, 0};
    for (int64_t i = k; i < a.rows; i++)
        for (int64_t j = k; j < a.cols; j++) {
            const double size = pivot_size(task, row_of(a, i)[j]);
            if (size > best.size || (size == best.size && task == TASK_GETC2))
                best = (struct candidate){i, j, size};
        }
    return best;
}

static void swap_first_row(struct view a, int64_t other)
{
    const int32_t pivot = (int32_t)other + 1;
    matrix_swap_rows(a, &pivot, 1);
}

static void eliminate(struct view a, int64_t k)
{
    const double _Complex *top = row_of(a, k);
    for (int64_t i = k + 1; i < a.rows; i++) {
        double _Complex *row = row_of(a, i);
        if (row[k] == 0)
            continue;
        /* The wider range keeps a quotient of subnormal numbers exact. */
        row[k] = (double _Complex)((long double _Complex)row[k] / top[k]);
        for (int64_t j = k + 1; j < a.cols; j++)
            row[j] -= row[k] * top[j];
    }
}

int plain_full(enum task task, struct view a, int32_t *ipiv, int32_t *jpiv)
{
    const struct view work =
        view_transposed(matrix_converted(&scalars[PRECISION_Z], view_transposed(a)));
    double least = 0;
    int info = 0;
    for (int64_t k = 0; k < min64(a.rows, a.cols); k++) {
        const struct candidate best = search(task, work, k);
        ipiv[k] = (int32_t)best.row + 1;
        jpiv[k] = (int32_t)best.col + 1;
        swap_first_row(view_from_row(work, k), best.row - k);
        swap_first_row(view_from_row(view_transposed(work), k), best.col - k);
        if (k == 0 && task == TASK_GETC2)
            least = least_pivot(a.type, best.size);
        if (best.size < least) {
            row_of(work, k)[k] = least;
            info = (int)k + 1;
        } else if (best.size == 0 && info == 0) {
            info = (int)k + 1;
        }
        eliminate(work, k);
    }
    matrix_copy(a, work);
    matrix_free(work);
    return info;
}
