#include "cpu/batch/packed_block.h"

#include "base/square_root.h"

#include <float.h>
#include <string.h>

enum { HALF_HEIGHT = 3, TILE_HEIGHT = 2 * HALF_HEIGHT, POTRF_COLS = 4 };

/* A lower triangle or trapezoid, which may lie backwards in memory. Steps are in reals. */
struct walk {
    const void *first;
    int64_t down, across, to_imaginary;
    int64_t order;
    int64_t direction; /* from one row of X to the next: 1 or -1 */
    bool is_unit;
};

/* An upper triangle is a lower one, read from its last entry. */
static inline struct walk walk_of(const struct view *t, enum uplo uplo, enum diag diag)
{
    const bool is_lower = uplo == UPLO_LOWER;
    const int64_t direction = is_lower ? 1 : -1, step = direction * t->type->components;
    return (struct walk){is_lower ? t->data : view_at(*t, t->rows - 1, t->cols - 1),
                         step * view_row_step(*t),
                         step * view_col_step(*t),
                         1,
                         t->cols,
                         direction,
                         diag == DIAG_UNIT};
}

/* A candidate for a full pivot. */
struct spot {
    double size; /* negative if there is none */
    int64_t row, col;
};

/* The square of any double is within long double's range. libm is not at hand for the root. */
static double modulus(long double re, long double im)
{
    enum { NEWTON_STEPS = 5 }; /* from a guess within a factor of sqrt(2) */
    long double root = __builtin_fabsl(re) + __builtin_fabsl(im);
    for (int step = 0; step < NEWTON_STEPS && re != 0 && im != 0 && root < LDBL_MAX; step++)
        root = (root + (re * re + im * im) / root) / 2;
    return (double)root;
}

#define TEMPLATE "cpu/batch/packed/template.h"
#include "cpu/blas/each_vector_unit.h"

const struct packed_kernels *packed_kernels_on(enum vector_unit unit, const struct scalar *type)
{
    static const struct packed_kernels *const *const tables[][2] = EACH_VECTOR_UNIT(kernels);
    return tables[unit][type->is_double][type->components - 1];
}
