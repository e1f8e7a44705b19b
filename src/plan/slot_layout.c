#include "plan/slot_layout.h"

#include "routine/arguments.h"

/* Integers and pointers travel as real numbers of their size. */
static_assert(sizeof(int32_t) == sizeof(float) && sizeof(char *) == sizeof(double),
              "as 64-bit Linux has them");

static struct view shape(const struct scalar *type, int64_t rows, int64_t cols)
{
    return view_of(type, NULL, rows, cols, rows);
}

/* As it would be if the series were on the host. */
static struct packed_operand whole_operand(const struct batch *batch, enum packed_name name)
{
    const struct scalar *integer = &scalars[PRECISION_S];
    const bool reads_pivots = routine_reads_pivots(batch->routine);
    switch (name) {
    case PACKED_A:
        return (struct packed_operand){shape(batch->type, batch->rows, batch->cols),
                                       .goes_up = true,
                                       .comes_back = batch->routine != ROUTINE_GETRS};
    case PACKED_B:
        return (struct packed_operand){shape(batch->type, batch->rows, batch->nrhs),
                                       .goes_up = true, .comes_back = true};
    case PACKED_INFO:
        return (struct packed_operand){shape(integer, 1, 1), .comes_back = true};
    default:
        return (struct packed_operand){shape(integer, batch_pivots(batch), 1),
                                       .goes_up = reads_pivots, .comes_back = !reads_pivots};
    }
}

/* Results never take the short cut: they wait in the slot until they are known to be good. */
static bool is_packed_and_pinned(const struct series *series, struct view each)
{
    return series->at.place == PLACE_PINNED && !series->is_table &&
           series->stride == view_bytes(each) && (each.cols == 1 || series->ld == each.rows);
}

static void place(struct slot_layout *layout, int64_t count, bool goes_up, bool comes_back)
{
    for (struct packed_operand *packed_operand = layout->packed_operand;
         packed_operand < layout->packed_operand + PACKED_OPERANDS; packed_operand++) {
        if (packed_operand->each.type && packed_operand->goes_up == goes_up &&
            packed_operand->comes_back == comes_back) {
            packed_operand->offset = layout->bytes;
            layout->bytes += round_up(count * view_bytes(packed_operand->each), SLOT_ALIGNMENT);
            layout->member_bytes += view_bytes(packed_operand->each);
        }
    }
}

struct slot_layout slot_layout_of(const struct batch *batch, int64_t count)
{
    const struct series *const series[PACKED_OPERANDS] = PACKED_SERIES(batch);
    struct slot_layout layout = {0};
    for (int name = 0; name < PACKED_OPERANDS; name++) {
        if (!series[name]->data)
            continue;
        struct packed_operand whole = whole_operand(batch, name);
        if (whole.goes_up && is_packed_and_pinned(series[name], whole.each)) {
            whole.goes_up = false;
            whole.goes_up_directly = true;
        }
        const bool is_on_gpu = series[name]->at.place == PLACE_DEVICE;
        layout.writes_to_gpu |= is_on_gpu && whole.comes_back;
        if (!is_on_gpu || name == PACKED_INFO)
            layout.packed_operand[name] = whole;
        else if (series[name]->is_table && series[name]->table_at.place != PLACE_DEVICE)
            layout.packed_operand[name] = (struct packed_operand){
                shape(&scalars[PRECISION_D], 1, 1), .goes_up = true, .is_table = true};
    }
    place(&layout, count, true, false);
    layout.back_begin = layout.bytes;
    place(&layout, count, true, true);
    layout.up_end = layout.bytes;
    place(&layout, count, false, true);
    layout.back_end = layout.bytes;
    place(&layout, count, false, false);
    return layout;
}
