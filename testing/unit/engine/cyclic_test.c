/* The block-cyclic index arithmetic, against dealing the columns out one by one. */
#include "matrix/cyclic.h"
#include "testing/support/tap.h"

#include <inttypes.h>

enum { MOST_COLS = 41, MOST_BLOCK = 5, MOST_DEVICES = 5, MOST_ROUNDS = 4 };

static float memory[MOST_DEVICES][MOST_BLOCK * MOST_ROUNDS];

/* Each entry of `memory` gets the number of the global column that lies there. */
static void deal_slab(const struct cyclic *a, int64_t slab)
{
    int64_t held[MOST_DEVICES] = {0};
    for (int64_t col = 0; col < a->cols; col++) {
        const int64_t block = col / a->block, d = block % a->devices;
        if (block / a->slab_blocks == slab)
            memory[d][held[d]++] = (float)col;
    }
}

static bool holds_exactly(const struct cyclic *a, struct view share, int d, struct range blocks)
{
    int64_t found = 0;
    for (int64_t col = 0; col < a->cols; col++) {
        const int64_t block = col / a->block;
        if (block < blocks.begin || block >= blocks.end || block % a->devices != d)
            continue;
        if (found == share.cols || view_at(share, 0, found) < (char *)memory[d] ||
            *(float *)view_at(share, 0, found++) != (float)col)
            return false;
    }
    return found == share.cols;
}

static bool slab_is_right(const struct cyclic *a, struct range slab)
{
    bool right = true;
    for (int64_t begin = slab.begin; begin <= slab.end; begin++) {
        for (struct range blocks = {begin, begin}; blocks.end <= slab.end; blocks.end++)
            for (int d = 0; d < a->devices; d++)
                right = right && holds_exactly(a, cyclic_local(a, d, blocks), d, blocks);
    }
    for (int64_t j = slab.begin; j < slab.end; j++) {
        const struct view block = cyclic_block(a, j);
        const struct range columns = cyclic_columns(a, j);
        right = right && holds_exactly(a, block, cyclic_owner(a, j), range_of_one(j)) &&
                block.cols == range_length(columns) && *(float *)block.data == (float)columns.begin;
    }
    return right;
}

static bool is_right(struct cyclic a)
{
    for (int d = 0; d < a.devices; d++)
        a.local[d] =
            view_of(&scalars[PRECISION_S], memory[d], 1, a.slab_blocks / a.devices * a.block, 1);
    int64_t next = 0;
    for (int64_t s = 0; s < cyclic_slabs(&a); s++) {
        const struct range slab = cyclic_slab(&a, s);
        deal_slab(&a, s);
        if (slab.begin != next || range_length(slab) <= 0 || !slab_is_right(&a, slab))
            return false;
        next = slab.end;
    }
    return cyclic_columns(&a, next - 1).end == a.cols;
}

static bool is_right_on(int devices)
{
    for (int64_t cols = 1; cols <= MOST_COLS; cols++) {
        for (int64_t block = 1; block <= MOST_BLOCK; block++) {
            for (int64_t rounds = 1; rounds <= MOST_ROUNDS; rounds++) {
                if (is_right((struct cyclic){cols, block, rounds * devices, .devices = devices}))
                    continue;
                tap_note("%" PRId64 " columns, block %" PRId64 ", %" PRId64 " rounds a slab", cols,
                         block, rounds);
                return false;
            }
        }
    }
    return true;
}

static bool splits_at(struct range range, int64_t index)
{
    const struct range before = range_before(range, index), from = range_from(range, index);
    bool right = before.begin == range.begin && before.end == from.begin && from.end == range.end;
    for (int64_t i = -1; i <= range.end; i++) {
        const bool within = range.begin <= i && i < range.end;
        right = right && range_holds(before, i) == (within && i < index) &&
                range_holds(from, i) == (within && i >= index);
    }
    return right;
}

int main(void)
{
    for (int devices = 1; devices <= MOST_DEVICES; devices++)
        tap_check(is_right_on(devices), "every run of blocks of every slab, on %d devices",
                  devices);
    bool right = true;
    for (int64_t end = 2; end < 6; end++)
        for (int64_t index = -1; index < 8; index++)
            right = right && splits_at((struct range){2, end}, index);
    tap_check(right, "ranges split at any index");
    return tap_finish();
}
