#include "routine/stand_in.h"

#include <stdlib.h>
#include <string.h>

/* A tile's lines stay in the cache even when both leading dimensions are powers of two. */
enum { TILE_ROWS = 256, TILE_COLS = 8 };

/* Inlined, so that `size` is a constant and each element takes one move. */
__attribute__((always_inline)) static inline void copy_tiles(struct view to, struct view from,
                                                             int64_t size)
{
    for (int64_t top = 0; top < to.rows; top += TILE_ROWS)
        for (int64_t left = 0; left < to.cols; left += TILE_COLS)
            for (int64_t row = top; row < min64(top + TILE_ROWS, to.rows); row++)
                for (int64_t col = left; col < min64(left + TILE_COLS, to.cols); col++)
                    memcpy(to.data + (row + col * to.ld) * size,
                           from.data + (row * from.ld + col) * size, (size_t)size);
}

static void change_layout(struct view to, struct view from)
{
    if (to.by_rows) {
        to = view_transposed(to);
        from = view_transposed(from);
    }
    if (to.type->size == 4)
        copy_tiles(to, from, 4);
    else if (to.type->size == 8)
        copy_tiles(to, from, 8);
    else
        copy_tiles(to, from, 16);
}

/* A pivot that does not fit becomes 0, which is as wrong. */
static void change_width(struct view to, struct view from)
{
    for (int64_t i = 0; i < to.rows; i++) {
        const int64_t value = integer_load(from.type->size, from.data, i);
        integer_store(to.type->size, to.data, i, value == (int32_t)value ? value : 0);
    }
}

static void copy_triangle(struct region to, struct region from)
{
    for (int64_t j = 0; j < to.view.cols; j++) {
        const struct view column = region_column(to, j), source = region_column(from, j);
        for (int64_t i = 0; i < column.rows; i++)
            memcpy(view_at(column, i, 0), view_at(source, i, 0), column.type->size);
    }
}

static void copy(const struct call *to, const struct call *from, int name)
{
    if (to->operand[name].uplo != UPLO_GENERAL) {
        copy_triangle(operand_region(&to->operand[name]), operand_region(&from->operand[name]));
        return;
    }
    for (int64_t k = 0; k < to->count; k++)
        (operand_is_integer(name) ? change_width : change_layout)(
            operand_member(&to->operand[name], k), operand_member(&from->operand[name], k));
}

static bool suits(const struct call *call, int name, enum integer_width width, bool by_columns)
{
    const struct operand *x = &call->operand[name];
    return !x->access || (operand_is_integer(name) ? x->view.type->size == width
                                                   : !(by_columns && x->view.by_rows));
}

bool stand_in_is_needed(const struct call *call, enum integer_width width, bool by_columns)
{
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (!suits(call, name, width, by_columns))
            return true;
    return false;
}

bool stand_in_open(struct stand_in *twin, const struct call *given, enum integer_width width,
                   bool by_columns)
{
    *twin = (struct stand_in){.call = *given, .given = given};
    for (int name = 0; name < OPERAND_COUNT; name++) {
        if (suits(given, name, width, by_columns))
            continue;
        struct operand *x = &twin->call.operand[name];
        const struct view a = x->view;
        const struct scalar *type = operand_is_integer(name) ? integer_type(width) : a.type;
        x->view = view_of(type, a.data, a.rows, a.cols, max64(1, a.rows));
        if (!a.data || view_is_empty(a))
            continue;
        x->is_table = false;
        x->stride = view_bytes(x->view);
        x->view.data = twin->copy[name] = calloc((size_t)given->count, (size_t)x->stride);
        if (!x->view.data)
            return false;
        if (x->access & ACCESS_READ)
            copy(&twin->call, given, name);
    }
    return true;
}

void stand_in_close(struct stand_in *twin, bool has_results)
{
    for (int name = 0; name < OPERAND_COUNT; name++) {
        if (has_results && twin->copy[name] && twin->call.operand[name].access & ACCESS_WRITE)
            copy(twin->given, &twin->call, name);
        free(twin->copy[name]);
    }
}
