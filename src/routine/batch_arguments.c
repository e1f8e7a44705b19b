#include "routine/batch_arguments.h"

#include "routine/arguments.h"

/* Members lie one after another, or one above another in a tall matrix. */
static bool members_are_apart(const struct batch *batch, const struct series *series, int64_t cols)
{
    if (series->is_table || batch->count <= 1)
        return true;
    const __int128 stride = series->stride, ld = series->ld;
    return stride >= (cols - 1) * ld + batch->rows ||
           (stride >= batch->rows && (batch->count - 1) * stride + batch->rows <= ld);
}

enum argument batch_bad_argument(const struct batch *batch)
{
    const struct series *a = &batch->a, *b = &batch->b;
    const bool has_work = batch->count > 0 && !batch_has_empty_members(batch);
    const bool solves = batch->routine == ROUTINE_GETRS;
    const bool has_pivots = has_work && batch->routine != ROUTINE_GEINV;
    const int64_t least_ld = max64(1, batch->rows);
    const bool is_bad[ARGUMENT_END] = {
        [ARGUMENT_M] = batch->rows < 0,
        [ARGUMENT_N] = batch->cols < 0,
        [ARGUMENT_NRHS] = batch->nrhs < 0,
        [ARGUMENT_A] = has_work && !a->data,
        [ARGUMENT_LDA] = a->ld < least_ld,
        [ARGUMENT_STRIDE_A] =
            has_work && batch->cols > 0 && !members_are_apart(batch, a, batch->cols),
        [ARGUMENT_IPIV] = has_pivots && !batch->row_pivots.data,
        [ARGUMENT_JPIV] =
            has_pivots && batch->pivoting != PIVOTING_PARTIAL && !batch->col_pivots.data,
        [ARGUMENT_B] = solves && has_work && !b->data,
        [ARGUMENT_LDB] = solves && b->ld < least_ld,
        [ARGUMENT_STRIDE_B] =
            solves && has_work && batch->nrhs > 0 && !members_are_apart(batch, b, batch->nrhs),
        [ARGUMENT_INFO] = batch->count > 0 && !batch->info.data,
        [ARGUMENT_COUNT] = batch->count < 0,
    };
    for (enum argument argument = ARGUMENT_M; argument < ARGUMENT_END; argument++)
        if (is_bad[argument])
            return argument;
    return ARGUMENT_NONE;
}

/* `span` is the elements of one member's array, whose bytes are known to fit. */
static bool measure(struct series *series, int64_t count, int64_t span, size_t element_size)
{
    int64_t bytes = 0;
    if (!series->data || series->is_table) {
        series->stride = 0;
        return !series->data || !__builtin_mul_overflow(count, sizeof(char *), &bytes);
    }
    /* The stride of a lone member may be anything. */
    return !__builtin_mul_overflow(count > 1 ? series->stride : span, element_size,
                                   &series->stride) &&
           !__builtin_mul_overflow(series->stride, count, &bytes);
}

static bool measure_matrices(const struct batch *batch, struct series *series, int64_t cols)
{
    return !view_is_too_large(view_of(batch->type, NULL, batch->rows, cols, series->ld)) &&
           measure(series, batch->count, series->ld * cols, batch->type->size);
}

bool batch_measure(struct batch *batch, size_t integer_size)
{
    const int64_t count = batch->count, pivots = batch_pivots(batch);
    return measure_matrices(batch, &batch->a, batch->cols) &&
           measure_matrices(batch, &batch->b, batch->nrhs) &&
           measure_matrices(batch, &batch->inverse, batch->cols) &&
           measure(&batch->row_pivots, count, pivots, integer_size) &&
           measure(&batch->col_pivots, count, pivots, integer_size) &&
           measure(&batch->info, count, 1, integer_size);
}

static bool has_null_entry(const struct series *series, int64_t count)
{
    if (!series->data || !series->is_table || series->table_at.place == PLACE_DEVICE)
        return false;
    for (int64_t k = 0; k < count; k++)
        if (!series_member(series, k))
            return true;
    return false;
}

enum argument batch_null_entry(const struct batch *batch)
{
    if (has_null_entry(&batch->a, batch->count))
        return ARGUMENT_A;
    if (has_null_entry(&batch->row_pivots, batch->count))
        return ARGUMENT_IPIV;
    if (has_null_entry(&batch->b, batch->count) || has_null_entry(&batch->inverse, batch->count))
        return ARGUMENT_B;
    return ARGUMENT_NONE;
}
