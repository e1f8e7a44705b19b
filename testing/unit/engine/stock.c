#include "testing/unit/engine/stock.h"

#include "matrix/workspace.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"

#include <stdlib.h>
#include <string.h>

enum { FILLER = 0x4b, PADDING = 2, SPACING = 3 };

static bool has_table(const struct stock *stock)
{
    return stock->placing.form >= FORM_TABLE;
}

void stock_open(struct stock *stock, struct placing placing, const struct scalar *type,
                int64_t rows, int64_t cols, int64_t count)
{
    const bool is_padded = placing.form == FORM_PADDED || placing.form >= FORM_TABLE;
    const int64_t ld = rows + (is_padded ? PADDING : 0);
    const int64_t stride =
        (ld * cols + (placing.form == FORM_SPACED ? SPACING : 0)) * (int64_t)type->size;
    *stock = (struct stock){placing, view_of(type, NULL, rows, cols, ld), count, stride,
                            .bytes = (count + 2) * stride};
    for (int copy = 0; copy < COPIES; copy++)
        stock->copy[copy] = memset(allocate(stock->bytes, 1), FILLER, (size_t)stock->bytes);
    stock->table = (char **)allocate(count, sizeof(char *));
}

void stock_close(struct stock *stock)
{
    for (int copy = 0; copy < COPIES; copy++)
        free(stock->copy[copy]);
    free((void *)stock->table);
}

/* There is a spare member at each end, and a table's members are in reverse. */
static int64_t offset_of(const struct stock *stock, int64_t index)
{
    return (has_table(stock) ? stock->count - index : index + 1) * stock->stride;
}

struct view stock_member(const struct stock *stock, enum copy copy, int64_t index)
{
    struct view member = stock->each;
    member.data = stock->copy[copy] + offset_of(stock, index);
    return member;
}

static void transfer(struct rig *rig, enum op_kind kind, void *to, void *from, int64_t bytes)
{
    struct queue *queue = rig->executor.device[0].compute;
    const struct range all = {0, bytes / (int64_t)sizeof(int32_t)};
    queue_submit(
        queue, &(struct op){kind, .c = indices_as_view(to, all), .a = indices_as_view(from, all)});
    queue_finish(queue);
}

static char *copy_for_gpu(struct rig *rig, enum memory_kind at, void *from, int64_t bytes)
{
    struct backend_handle *handle = rig->executor.handle;
    char *memory = at == PLACE_PINNED ? handle->ops->allocate(handle, PINNED_MEMORY, bytes)
                                      : handle->ops->allocate(handle, 0, bytes);
    if (!memory) {
        tap_note("no room for a series: %s", rig->executor.monitor.detail);
        abort();
    }
    transfer(rig, OP_UPLOAD, memory, from, bytes);
    return memory;
}

void stock_lend(struct stock *stock, struct rig *rig, struct operand *operand)
{
    const struct placing placing = stock->placing;
    if (!stock->copy[COPY_INPUT])
        return;
    char *data = memcpy(stock->copy[COPY_RESULT], stock->copy[COPY_INPUT], (size_t)stock->bytes);
    if (rig->is_gpu && placing.at != PLACE_HOST)
        data = stock->lent = copy_for_gpu(rig, placing.at, data, stock->bytes);
    operand->view.ld = stock->each.ld;
    operand->at.place = placing.at;
    operand->is_table = has_table(stock);
    operand->stride = operand->is_table ? 0 : stock->stride;
    operand->view.data = operand->is_table ? (char *)stock->table : data + offset_of(stock, 0);
    for (int64_t k = 0; k < stock->count; k++)
        stock->table[k] = data + offset_of(stock, k);
    if (placing.at == PLACE_DEVICE && placing.form == FORM_TABLE_ON_GPU) {
        operand->table_at = operand->at;
        if (rig->is_gpu)
            operand->view.data = stock->lent_table = copy_for_gpu(
                rig, PLACE_DEVICE, operand->view.data, stock->count * (int64_t)sizeof(char *));
    }
}

void stock_take_back(struct stock *stock, struct rig *rig)
{
    struct backend_handle *handle = rig->executor.handle;
    if (stock->lent && handle) { /* a GPU that failed keeps what it has */
        transfer(rig, OP_DOWNLOAD, stock->copy[COPY_RESULT], stock->lent, stock->bytes);
        if (stock->placing.at == PLACE_PINNED)
            handle->ops->release(handle, PINNED_MEMORY, stock->lent);
        else
            handle->ops->release(handle, 0, stock->lent);
        handle->ops->release(handle, 0, stock->lent_table);
    }
    stock->lent = stock->lent_table = NULL;
}

bool stock_is_intact(const struct stock *stock, const bool *may_differ)
{
    if (!stock->copy[COPY_INPUT])
        return true;
    char *expected =
        memcpy(allocate(stock->bytes, 1), stock->copy[COPY_INPUT], (size_t)stock->bytes);
    const int64_t size = (int64_t)stock->each.type->size;
    for (int64_t k = 0; k < stock->count; k++) {
        for (int64_t j = 0; may_differ[k] && j < stock->each.cols; j++) {
            const int64_t at = offset_of(stock, k) + j * stock->each.ld * size;
            memcpy(expected + at, stock->copy[COPY_RESULT] + at, (size_t)(stock->each.rows * size));
        }
    }
    const bool is_intact = memcmp(expected, stock->copy[COPY_RESULT], (size_t)stock->bytes) == 0;
    free(expected);
    return is_intact;
}
