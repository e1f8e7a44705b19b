/* Block columns in a cyclic distribution over devices: the only global-to-local arithmetic.
 *
 * The devices hold one slab of consecutive blocks at a time. Block j always has the same slot, so
 * the next slab can move in block by block as this one moves out. */
#ifndef LUGE_MATRIX_CYCLIC_H
#define LUGE_MATRIX_CYCLIC_H
#include "base/view.h"
#include "settings/settings.h"

struct cyclic {
    int64_t cols, block;
    int64_t slab_blocks; /* a multiple of `devices` */
    int devices;
    struct view local[MAX_DEVICES];
};

static inline int64_t cyclic_blocks(const struct cyclic *a)
{
    return ceil_div(a->cols, a->block);
}

static inline int64_t cyclic_slabs(const struct cyclic *a)
{
    return ceil_div(cyclic_blocks(a), a->slab_blocks);
}

static inline struct range cyclic_slab(const struct cyclic *a, int64_t slab)
{
    return (struct range){slab * a->slab_blocks,
                          min64(cyclic_blocks(a), (slab + 1) * a->slab_blocks)};
}

static inline int cyclic_owner(const struct cyclic *a, int64_t j)
{
    return (int)(j % a->devices);
}

/* The global columns of block j. */
static inline struct range cyclic_columns(const struct cyclic *a, int64_t j)
{
    return (struct range){j * a->block, min64(a->cols, (j + 1) * a->block)};
}

/* How many of device d's columns lie between the start of a slab and its block j. */
static inline int64_t cyclic_offset(const struct cyclic *a, int d, int64_t slab_begin, int64_t j)
{
    const int64_t offset = ceil_div(j - slab_begin - d, a->devices) * a->block;
    const bool passes_ragged_end =
        j == cyclic_blocks(a) && j > slab_begin && cyclic_owner(a, j - 1) == d;
    return passes_ragged_end ? offset - (j * a->block - a->cols) : offset;
}

/* Device d's part of some blocks of one slab, which is always contiguous. */
static inline struct view cyclic_local(const struct cyclic *a, int d, struct range blocks)
{
    if (range_length(blocks) == 0)
        return view_cols(a->local[d], 0, 0);
    const int64_t slab_begin = blocks.begin - blocks.begin % a->slab_blocks;
    return view_cols(a->local[d], cyclic_offset(a, d, slab_begin, blocks.begin),
                     cyclic_offset(a, d, slab_begin, blocks.end));
}

/* Block j, on its owner. */
static inline struct view cyclic_block(const struct cyclic *a, int64_t j)
{
    return cyclic_local(a, cyclic_owner(a, j), range_of_one(j));
}
#endif
