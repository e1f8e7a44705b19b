#include "plan/slot_layout.h"

/* Results never take the short cut: they wait in the slot until they are known to be good. */
static bool is_packed_and_pinned(const struct operand *x)
{
    return x->at.place == PLACE_PINNED && !x->is_table && x->stride == view_bytes(x->view) &&
           (x->view.cols == 1 || x->view.ld == x->view.rows);
}

static void place(struct slot_layout *layout, int64_t count, bool goes_up, bool comes_back)
{
    for (struct packed_operand *x = layout->operand; x < layout->operand + OPERAND_COUNT; x++) {
        if (x->each.type && x->goes_up == goes_up && x->comes_back == comes_back) {
            x->offset = layout->bytes;
            layout->bytes += round_up(count * view_bytes(x->each), SLOT_ALIGNMENT);
            layout->member_bytes += view_bytes(x->each);
        }
    }
}

struct slot_layout slot_layout_of(const struct call *batch, int64_t count)
{
    struct slot_layout layout = {0};
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct operand *x = &batch->operand[name];
        if (!x->access || name == OPERAND_C) /* which is unpacked from A's place */
            continue;
        const bool is_read = x->access & ACCESS_READ, is_written = x->access & ACCESS_WRITE;
        const bool is_on_gpu = x->at.place == PLACE_DEVICE;
        const bool goes_directly = is_read && is_packed_and_pinned(x);
        layout.writes_to_gpu |= is_on_gpu && is_written;
        if (!is_on_gpu || name == OPERAND_INFO)
            layout.operand[name] = (struct packed_operand){
                view_of(x->view.type, NULL, x->view.rows, x->view.cols, x->view.rows),
                .goes_up = is_read && !goes_directly, .comes_back = is_written,
                .goes_up_directly = goes_directly};
        else if (x->is_table && x->table_at.place != PLACE_DEVICE)
            layout.operand[name] =
                (struct packed_operand){view_of(integer_type(sizeof(char *)), NULL, 1, 1, 1),
                                        .goes_up = true, .is_table = true};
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
