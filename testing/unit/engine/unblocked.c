#include "testing/unit/engine/unblocked.h"

#include "testing/support/matrix.h"

#include <complex.h>
#include <math.h>

static double magnitude(double complex x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

static int64_t pivot_row(struct view a, int64_t j)
{
    int64_t best = j;
    for (int64_t i = j + 1; i < a.rows; i++)
        if (magnitude(matrix_get(a, i, j)) > magnitude(matrix_get(a, best, j)))
            best = i;
    return best;
}

static void exchange_rows(struct view a, int64_t one, int64_t other)
{
    for (int64_t j = 0; j < a.cols; j++) {
        const double complex held = matrix_get(a, one, j);
        matrix_set(a, one, j, matrix_get(a, other, j));
        matrix_set(a, other, j, held);
    }
}

int64_t unblocked_lu(struct view a, int32_t *pivots)
{
    int64_t info = 0;
    for (int64_t k = 0; k < min64(a.rows, a.cols); k++) {
        pivots[k] = (int32_t)pivot_row(a, k) + 1;
        exchange_rows(a, k, pivots[k] - 1);
        const long double complex pivot = matrix_get(a, k, k);
        if (pivot == 0 && info == 0)
            info = k + 1;
        for (int64_t i = k + 1; pivot != 0 && i < a.rows; i++)
            matrix_set(a, i, k, (double complex)(matrix_get(a, i, k) / pivot));
        for (int64_t j = k + 1; j < a.cols; j++) {
            const double complex u = matrix_get(a, k, j);
            for (int64_t i = k + 1; i < a.rows; i++)
                matrix_set(a, i, j, matrix_get(a, i, j) - matrix_get(a, i, k) * u);
        }
    }
    return info;
}
