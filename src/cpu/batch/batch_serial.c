#include "cpu/batch/batch_loop.h"

#include "cpu/batch/small_lu.h"
#include "cpu/blas/dense.h"
#include "os/thread.h"

#include <stdlib.h>

/* The head of one allocation, which holds all that it points to. */
struct member_scratch {
    struct scratch_layout layout;
    struct view factors; /* for an inversion, or Cholesky's method */
    int32_t *pivots;     /* for geinv */
};

/* A member in each lane pays up to a higher order, the more lanes there are. */
static bool goes_by_pipeline(const struct call *batch, const struct packed_kernels *kernels)
{
    return call_pivots_fully(batch) && !call_is_empty(batch) &&
           max64(batch->m, batch->n) <= min64(TINY_ORDER, 2 * kernels->lanes);
}

/* Places are in bytes, from the block's first cache line. */
struct layout {
    const struct packed_kernels *kernels;
    int64_t rows, cols, pitch, order, ld;
    int64_t packed_at, factors_at, integers_at, end;
};

static inline struct layout layout_of(const struct call *batch, enum vector_unit unit)
{
    const struct packed_kernels *kernels = packed_kernels_on(unit, batch->type);
    const int64_t rows = call_is_empty(batch) ? 0 : batch->m;
    const int64_t all_cols = batch->b.access ? batch->nrhs : batch->n;
    const int64_t cols = call_pivots_fully(batch) && rows
                             ? all_cols
                             : min64(all_cols, small_strip_cols(kernels, rows));
    const struct routine_row *row = call_row(batch);
    const int64_t order = row->inverts || (row->structure && row->factors) ? rows : 0;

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
size_t members_scratch_bytes(const struct call *batch, enum vector_unit unit)
{
    return (size_t)layout_of(batch, unit).end + CACHE_LINE;
}

struct member_scratch *members_scratch_in(void *block, const struct call *batch,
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

struct member_scratch *members_scratch(const struct call *batch, enum vector_unit unit)
{
    void *block = malloc(members_scratch_bytes(batch, unit));
    return block ? members_scratch_in(block, batch, unit) : NULL;
}

static int32_t factor(const struct call *batch, int64_t index, const struct member_scratch *scratch)
{
    const struct scratch_layout *layout = &scratch->layout;
    const struct view a = operand_member(&batch->a, index);
    int32_t *rows = operand_integers(&batch->ipiv, index);
    if (!call_pivots_fully(batch))
        return small_factor(layout, &a, rows);
    return small_factor_fully(layout, &a, call_row(batch)->pivoting, rows,
                              operand_integers(&batch->jpiv, index));
}

static bool is_regular(const struct operand *pivots, int64_t index)
{
    return pivots_are_regular(operand_member(pivots, index), UPLO_GENERAL);
}

static int32_t solve(const struct call *batch, int64_t index, const struct member_scratch *scratch)
{
    const struct scratch_layout *layout = &scratch->layout;
    const struct view a = operand_member(&batch->a, index);
    const struct view b = operand_member(&batch->b, index);
    int32_t *rows = operand_integers(&batch->ipiv, index);
    int32_t *cols = batch->jpiv.access ? operand_integers(&batch->jpiv, index) : NULL;
    if (!is_regular(&batch->ipiv, index) || (cols && !is_regular(&batch->jpiv, index)))
        return MEMBER_BAD_PIVOTS;
    small_solve(layout, &b, &a, batch->trans, rows, cols);
    return 0;
}

/* From a copy, so that nothing is written unless there is an inverse. */
static int32_t invert(const struct call *batch, int64_t index, const struct member_scratch *scratch)
{
    const bool is_factored = !call_row(batch)->factors;
    int32_t *pivots = is_factored ? operand_integers(&batch->ipiv, index) : scratch->pivots;
    if (is_factored && !is_regular(&batch->ipiv, index))
        return MEMBER_BAD_PIVOTS;
    dense_copy(scratch->factors, operand_member(&batch->a, index));
    const int32_t info = is_factored ? (int32_t)dense_first_zero(view_diagonal(scratch->factors))
                                     : small_factor(&scratch->layout, &scratch->factors, pivots);
    if (info == 0) {
        const struct view x = operand_member(batch->c.view.data ? &batch->c : &batch->a, index);
        small_invert(&scratch->layout, &x, &scratch->factors, pivots);
    }
    return info;
}

/* An upper triangle's transpose is the lower one of conj(A), whose factor is U^T. */
static int32_t potrf(const struct call *batch, int64_t index, const struct member_scratch *scratch)
{
    const struct view a = operand_member(&batch->a, index);
    const struct view lower = batch->uplo == UPLO_LOWER ? a : view_transposed(a);
    return scratch->layout.kernels->potrf(&scratch->factors, &lower);
}

static int32_t potrs(const struct call *batch, int64_t index, const struct member_scratch *scratch)
{
    const struct view a = operand_member(&batch->a, index), b = operand_member(&batch->b, index);
    small_potrs(&scratch->layout, &b, &a, batch->uplo);
    return 0;
}

void members_run_in(const struct call *batch, const struct member_scratch *scratch)
{
    if (goes_by_pipeline(batch, scratch->layout.kernels)) {
        scratch->layout.kernels->factor_tiny_fully(batch);
        return;
    }
    typedef int32_t kernel(const struct call *, int64_t index, const struct member_scratch *);
    static kernel *const kernels[ROUTINE_COUNT] = {
        [ROUTINE_GETRF] = factor, [ROUTINE_GETRF_FULL] = factor, [ROUTINE_GETC2] = factor,
        [ROUTINE_GETRS] = solve,  [ROUTINE_GETRS_FULL] = solve,  [ROUTINE_GETRI] = invert,
        [ROUTINE_GEINV] = invert, [ROUTINE_POTRF] = potrf,       [ROUTINE_POTRS] = potrs,
    };
    kernel *const run = kernels[batch->routine];
    const bool is_empty = call_is_empty(batch);
    for (int64_t index = 0; index < batch->count; index++)
        *operand_integers(&batch->info, index) = is_empty ? 0 : run(batch, index, scratch);
}

bool members_run(const struct call *batch)
{
    struct member_scratch *scratch = members_scratch(batch, widest_vector_unit());
    if (!scratch)
        return false;
    members_run_in(batch, scratch);
    free(scratch);
    return true;
}

int64_t members_at_once(const struct call *batch)
{
    const struct packed_kernels *kernels = packed_kernels_on(widest_vector_unit(), batch->type);
    return goes_by_pipeline(batch, kernels) ? kernels->lanes : 1;
}

/* The figures are those of a core at about 3 GHz, and good to a factor of two. */
double member_seconds(const struct call *batch)
{
    const double each = 50e-9, per_pivot = 25e-9, per_byte = 0.05e-9, per_tiny_entry = 4e-9;
    const double per_entry = call_only_reads_a(batch) ? 0 : 1.2e-9;
    const double lane_flops = call_pivots_fully(batch) ? 1.6e9 : 10e9;

    const struct packed_kernels *kernels = packed_kernels_on(widest_vector_unit(), batch->type);
    const double lanes = (double)kernels->lanes;
    const double entries = (double)batch->m * (double)(batch->n + batch->nrhs);
    if (goes_by_pipeline(batch, kernels))
        return entries * per_tiny_entry * (double)batch->type->components;
    return each + per_pivot * (double)call_order(batch) +
           entries * (per_entry + per_byte * (double)batch->type->size) +
           call_flops(batch) / (lanes * lane_flops);
}
