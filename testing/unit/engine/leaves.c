#include "testing/unit/engine/leaves.h"

#include "testing/support/matrix.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* L U with its rows shuffled. Multipliers are 0 or +-1/2, and U is small and whole. */
static void make_product(struct rig *rig, struct view a, double scale)
{
    const struct scalar *wide = wide_type(a.type);
    const struct view l = matrix_zero(wide, a.rows, a.cols), u = matrix_zero(wide, a.cols, a.cols);
    const struct view product = matrix_zero(wide, a.rows, a.cols);
    int32_t *shuffle = allocate(a.cols, sizeof *shuffle);
    for (int64_t j = 0; j < a.cols; j++) {
        shuffle[j] = (int32_t)rig_draw(rig, j + 1, a.rows);
        matrix_set(l, j, j, 1);
        matrix_set(u, j, j, scale * (j % 2 && wide->components == 2 ? 4 * I : -2));
        for (int64_t i = j + 1; i < a.rows; i++)
            matrix_set(l, i, j, (double)rig_draw(rig, -1, 1) / 2);
        for (int64_t i = 0; i < j; i++)
            matrix_set(u, i, j, scale * (double)rig_draw(rig, -3, 3) * (1 + I));
    }
    matrix_add_product(product, 1, TRANSPOSE_NONE, l, u);
    matrix_swap_rows(product, shuffle, a.cols);
    matrix_copy(a, product);
    matrix_free(l);
    matrix_free(u);
    matrix_free(product);
    free(shuffle);
}

/* Each column has rows of its own, where the ties start ever further down. */
static void make_ties(struct rig *rig, struct view a)
{
    const double complex tied[] = {a.type->components == 2 ? 2 + 2 * I : 4, -4, 4};
    matrix_fill(a, 0);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j; i < a.rows; i += a.cols)
            matrix_set(a, i, j, i < j * (a.rows / a.cols) ? 1 : RIG_PICK(rig, tied));
}

static void make_zero_columns(struct rig *rig, struct view a)
{
    matrix_fill(a, 0);
    for (int64_t j = 0; j + 1 < a.cols; j++)
        for (int64_t i = j; j != a.cols / 2 && i < a.rows; i += a.cols)
            matrix_set(a, i, j, ldexp(1, (int)rig_draw(rig, 0, 20)));
}

void make_leaf(struct rig *rig, struct view a, enum leaf_kind kind)
{
    if (kind == LEAF_DENSE)
        make_product(rig, a, 1);
    else if (kind == LEAF_SUBNORMAL)
        make_product(rig, a, a.type->is_double ? 0x1p-1060 : 0x1p-140);
    else if (kind == LEAF_TIED)
        make_ties(rig, a);
    else
        make_zero_columns(rig, a);
}
