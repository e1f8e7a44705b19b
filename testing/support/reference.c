#include "testing/support/reference.h"

#include "testing/support/routines.h"

#include <complex.h>
#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *lapack_function(const char *stem, const struct scalar *type)
{
    char name[32];
    snprintf(name, sizeof name, "%c%s_", type->letter, stem);
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        errx(EXIT_FAILURE, "OpenBLAS lacks %s", name);
    return function;
}

int reference(enum routine routine, const struct arrays *arrays, int64_t k)
{
    int32_t info = 0;
    struct arrays one = {.shape = arrays->shape};
    one.shape.count = 1;
    for (int name = 0; name < OPERAND_COUNT; name++)
        one.of[name].view = member_view(arrays, name, k);
    one.of[OPERAND_INFO].view.data = (char *)&info;
    /* With room to spare, as OpenBLAS's kernels read past the end. */
    one.lwork = strstr(test_rows[routine].arguments, "work") ? 64 * (one.shape.m + 1) : 0;
    one.work = allocate(one.lwork + 64, one.shape.type->size);
    enter_fortran(lapack_function(test_rows[routine].name, one.shape.type),
                  test_rows[routine].arguments, sizeof info, &one);
    free(one.work);
    return info;
}

double reference_gesc2(struct view a, const int32_t *ipiv, const int32_t *jpiv, struct view b)
{
    void (*const gesc2)(const int *, void *, const int *, void *, const int32_t *, const int32_t *,
                        void *) = lapack_function("gesc2", a.type);
    const int n = (int)a.rows, lda = (int)a.ld;
    double scale = 0; /* or a float */
    gesc2(&n, a.data, &lda, b.data, ipiv, jpiv, &scale);
    return creal(scalar_load(scalar_real(a.type), &scale));
}

double pivot_size(enum routine routine, double _Complex value)
{
    if (routine == ROUTINE_GETC2 && creal(value) != 0 && cimag(value) != 0)
        return cabs(value);
    return fabs(creal(value)) + fabs(cimag(value));
}

double least_pivot(const struct scalar *type, double largest)
{
    const double precision = 2 * type->epsilon;
    return fmax(precision * largest, type->safe_min / precision);
}

struct candidate {
    int64_t row, col;
    double size;
};

static double _Complex *row_of(struct view a, int64_t row)
{
    return (double _Complex *)a.data + row * a.ld;
}

static struct candidate search(enum routine routine, struct view a, int64_t k)
{
    struct candidate best = {k, k, 0};
    for (int64_t i = k; i < a.rows; i++)
        for (int64_t j = k; j < (routine == ROUTINE_GETRF ? k + 1 : a.cols); j++) {
            const double size = pivot_size(routine, row_of(a, i)[j]);
            if (size > best.size || (size == best.size && routine == ROUTINE_GETC2))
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

int unblocked_lu(enum routine routine, struct view a, int32_t *ipiv, int32_t *jpiv)
{
    const struct view work =
        view_transposed(matrix_converted(&scalars[PRECISION_Z], view_transposed(a)));
    double least = 0;
    int info = 0;
    for (int64_t k = 0; k < min64(a.rows, a.cols); k++) {
        const struct candidate best = search(routine, work, k);
        ipiv[k] = (int32_t)best.row + 1;
        swap_first_row(view_from_row(work, k), best.row - k);
        if (routine != ROUTINE_GETRF) {
            jpiv[k] = (int32_t)best.col + 1;
            swap_first_row(view_from_row(view_transposed(work), k), best.col - k);
        }
        if (k == 0 && routine == ROUTINE_GETC2)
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
