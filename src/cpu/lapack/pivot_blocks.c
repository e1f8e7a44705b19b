#include "cpu/lapack/pivot_blocks.h"

#include "cpu/blas/dense.h"

#include <complex.h>

struct pivot_block pivot_block_of(enum structure structure, double complex first,
                                  double complex below, double complex second)
{
    return structure == STRUCTURE_HERMITIAN
               ? (struct pivot_block){creal(first), conj(below), below, creal(second)}
               : (struct pivot_block){first, below, below, second};
}

static double complex quotient(const struct scalar *type, double complex x, double complex by)
{
    return type->components == 1 ? creal(x) / creal(by)
                                 : (double complex)((long double complex)x / by);
}

void pivot_block_divide(struct pivot_block d, struct view x1, struct view x2)
{
    const struct scalar *type = x1.type;
    if (view_is_empty(x2)) {
        double complex divisor = 0;
        scalar_store(type, &divisor, d.first);
        dense_divide(x1, &divisor);
        return;
    }
    const double complex p = quotient(type, d.first, d.above),
                         q = quotient(type, d.second, d.below);
    for (int64_t j = 0; j < x1.cols; j++) {
        char *first = view_at(x1, 0, j), *second = view_at(x2, 0, j);
        const double complex y1 = quotient(type, scalar_load(type, first), d.above),
                             y2 = quotient(type, scalar_load(type, second), d.below);
        scalar_store(type, first, quotient(type, q * y1 - y2, p * q - 1));
        scalar_store(type, second, quotient(type, p * y2 - y1, p * q - 1));
    }
}

int64_t first_zero_pivot(struct view diagonal, const int32_t *ipiv, enum uplo uplo)
{
    if (!ipiv)
        return dense_first_zero(diagonal);
    for (int64_t step = 0; step < diagonal.cols; step++) {
        const int64_t j = as_lower(uplo, diagonal.cols, step);
        if (ipiv[j] > 0 && dense_first_zero(view_cols(diagonal, j, j + 1)))
            return j + 1;
    }
    return 0;
}
