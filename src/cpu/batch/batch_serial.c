#include "cpu/batch/batch_serial.h"

#include "cpu/batch/small_lu.h"
#include "cpu/blas/dense.h"
#include "os/thread.h"
#include "routine/arguments.h"

#include <stdlib.h>

/* The head of one allocation, which holds all that it points to. */
struct member_scratch {
    struct scratch_layout layout;
    struct view factors; /* for an inversion */
    int32_t *pivots;     /* for geinv */
};

static bool has_no_work(const struct batch *batch)
{
    return batch_pivots(batch) == 0 || (batch->routine == ROUTINE_GETRS && batch->nrhs == 0);
}

/* A member in each lane pays up to a higher order, the more lanes there are. */
static bool goes_side_by_side(const struct batch *batch, const struct packed_kernels *kernels)
{
    return batch_pivots_fully(batch) && !has_no_work(batch) &&
           max64(batch->rows, batch->cols) <= min64(TINY_ORDER, 2 * kernels->lanes);
}

/* Places are in bytes, from the block's first cache line. */
struct layout {
    const struct packed_kernels *kernels;
    int64_t rows, cols, pitch, order, ld;
    int64_t packed_at, factors_at, integers_at, end;
};

static inline struct layout layout_of(const struct batch *batch, enum vector_unit unit)
{
    const struct packed_kernels *kernels = packed_kernels_on(unit, batch->type);
    const int64_t rows = has_no_work(batch) ? 0 : batch->rows;
    const int64_t all_cols = batch->routine == ROUTINE_GETRS ? batch->nrhs : batch->cols;
    const int64_t cols = batch_pivots_fully(batch) && rows
                             ? all_cols
                             : min64(all_cols, small_strip_cols(kernels, rows));
    const int64_t order = routine_inverts(batch->routine) ? rows : 0;

    /* Odd steps keep neighbouring micro-panels and columns out of each other's cache sets. */
    const int64_t pitch = (rows | 1) * kernels->row_bytes;
    const int64_t ld = (ceil_div(order, kernels->lanes) | 1) * kernels->lanes;
    const int64_t packed_at = round_up(sizeof(struct member_scratch), CACHE_LINE);
    const int64_t factors_at = packed_at + ceil_div(cols, kernels->lanes) * pitch;
    const int64_t integers_at = factors_at + ld * order * (int64_t)batch->type->size;
    const int64_t end = integers_at + (3 * rows + order) * (int64_t)sizeof(int32_t);
    return (struct layout){kernels, rows,      cols,       pitch,       order,
                           ld,      packed_at, factors_at, integers_at, end};
}

/* With room to align it here: aligned_alloc would cost more than a small member. */
size_t members_scratch_bytes(const struct batch *batch, enum vector_unit unit)
{
    return (size_t)layout_of(batch, unit).end + CACHE_LINE;
}

struct member_scratch *members_scratch_in(void *block, const struct batch *batch,
                                          enum vector_unit unit)
{
    const struct layout layout = layout_of(batch, unit);
    const int64_t rows = layout.rows, order = layout.order;
    char *aligned = (char *)block + -(uintptr_t)block % CACHE_LINE;
    int32_t *integers = (int32_t *)(aligned + layout.integers_at);
    for (int32_t i = 0; i < rows; i++)
        integers[i] = i;
    struct member_scratch *scratch = block;
    *scratch = (struct member_scratch){
        .layout = {layout.kernels,
                   {aligned + layout.packed_at, rows, layout.cols, layout.pitch},
                   integers,
                   {integers + rows, integers + 2 * rows}},
        .factors = view_of(batch->type, aligned + layout.factors_at, order, order, layout.ld),
        .pivots = integers + 3 * rows,
    };
    return scratch;
}

struct member_scratch *members_scratch(const struct batch *batch, enum vector_unit unit)
{
    void *block = malloc(members_scratch_bytes(batch, unit));
    return block ? members_scratch_in(block, batch, unit) : NULL;
}

static int32_t *integers_of(const struct series *series, int64_t index)
{
    return (int32_t *)series_member(series, index);
}

static int32_t factor(const struct batch *batch, int64_t index, const struct scratch_layout *layout)
{
    const struct view a = batch_matrix(batch, &batch->a, index);
    int32_t *rows = integers_of(&batch->row_pivots, index);
    if (!batch_pivots_fully(batch))
        return small_factor(layout, &a, rows);
    return small_factor_fully(layout, &a, batch->pivoting, rows,
                              integers_of(&batch->col_pivots, index));
}

static int32_t solve(const struct batch *batch, int64_t index, const struct scratch_layout *layout)
{
    const struct view a = batch_matrix(batch, &batch->a, index);
    const struct view b = batch_matrix(batch, &batch->b, index);
    int32_t *rows = integers_of(&batch->row_pivots, index);
    int32_t *cols =
        batch->pivoting == PIVOTING_PARTIAL ? NULL : integers_of(&batch->col_pivots, index);
    if (!pivots_are_regular(rows, a.rows) || (cols && !pivots_are_regular(cols, a.rows)))
        return MEMBER_BAD_PIVOTS;
    small_solve(layout, &b, &a, batch->trans, rows, cols);
    return 0;
}

static int32_t first_zero_pivot(const struct view *factors)
{
    for (int32_t k = 0; k < factors->rows; k++)
        if (scalar_load(factors->type, view_at(*factors, k, k)) == 0)
            return k + 1;
    return 0;
}

/* From a copy, so that nothing is written unless there is an inverse. */
static int32_t invert(const struct batch *batch, int64_t index,
                      const struct member_scratch *scratch)
{
    const bool is_factored = batch->routine == ROUTINE_GETRI;
    int32_t *pivots = is_factored ? integers_of(&batch->row_pivots, index) : scratch->pivots;
    if (is_factored && !pivots_are_regular(pivots, batch->rows))
        return MEMBER_BAD_PIVOTS;
    dense_copy(scratch->factors, batch_matrix(batch, &batch->a, index));
    const int32_t info = is_factored ? first_zero_pivot(&scratch->factors)
                                     : small_factor(&scratch->layout, &scratch->factors, pivots);
    if (info == 0) {
        const struct view x =
            batch_matrix(batch, batch->inverse.data ? &batch->inverse : &batch->a, index);
        small_invert(&scratch->layout, &x, &scratch->factors, pivots);
    }
    return info;
}

void members_run_in(const struct batch *batch, const struct member_scratch *scratch)
{
    if (goes_side_by_side(batch, scratch->layout.kernels)) {
        scratch->layout.kernels->factor_tiny_fully(batch);
        return;
    }
    for (int64_t index = 0; index < batch->count; index++) {
        int32_t *info = integers_of(&batch->info, index);
        if (has_no_work(batch))
            *info = 0;
        else if (batch->routine == ROUTINE_GETRF)
            *info = factor(batch, index, &scratch->layout);
        else if (batch->routine == ROUTINE_GETRS)
            *info = solve(batch, index, &scratch->layout);
        else
            *info = invert(batch, index, scratch);
    }
}

bool members_run(const struct batch *batch)
{
    struct member_scratch *scratch = members_scratch(batch, widest_vector_unit());
    if (!scratch)
        return false;
    members_run_in(batch, scratch);
    free(scratch);
    return true;
}

int64_t members_at_once(const struct batch *batch)
{
    const struct packed_kernels *kernels = packed_kernels_on(widest_vector_unit(), batch->type);
    return goes_side_by_side(batch, kernels) ? kernels->lanes : 1;
}

/* The figures are those of a core at about 3 GHz, and good to a factor of two. */
double member_seconds(const struct batch *batch)
{
    const double each = 50e-9, per_pivot = 25e-9, per_byte = 0.05e-9, per_tiny_entry = 4e-9;
    const double per_entry = batch->routine == ROUTINE_GETRS ? 0 : 1.2e-9;
    const double lane_flops = batch_pivots_fully(batch) ? 1.6e9 : 10e9;

    const struct call shape = batch_shape(batch);
    const struct packed_kernels *kernels = packed_kernels_on(widest_vector_unit(), batch->type);
    const double lanes = (double)kernels->lanes;
    const double entries = (double)batch->rows * (double)(batch->cols + shape.b.cols);
    if (goes_side_by_side(batch, kernels))
        return entries * per_tiny_entry * (double)batch->type->components;
    return each + per_pivot * (double)batch_pivots(batch) +
           entries * (per_entry + per_byte * (double)batch->type->size) +
           call_flops(&shape) / (lanes * lane_flops);
}
