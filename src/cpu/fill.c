#include "cpu/fill.h"

#include "cpu/batch/batch_pool.h"
#include "cpu/blas/dense.h"
#include "cpu/lapack/lange.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

/* A tile is wide enough to use whole cache lines of a source that is stored the other way, and a
 * band of it is read from few enough pages. */
enum { TILE_COLS = 16, TILE_ROWS = 1024, BAND_ROWS = 32, RUN_BYTES = 128 << 10 };
static const double BYTES_PER_SECOND = 2e9; /* that one core fills, in fresh pages */

enum tile_state { TILE_EMPTY, TILE_FILLING, TILE_FILLED };

#define SPECIALISED __attribute__((always_inline)) static inline

SPECIALISED void gather(size_t size, struct view to, struct strided from)
{
    for (int64_t top = 0; top < to.rows; top += BAND_ROWS) {
        const int64_t bottom = min64(to.rows, top + BAND_ROWS);
        for (int64_t j = 0; j < to.cols; j++)
            for (int64_t i = top; i < bottom; i++)
                memcpy(to.data + (i + j * to.ld) * (int64_t)size,
                       from.data + i * from.row_step + j * from.col_step, size);
    }
}

static void copy_tile(struct view to, struct strided from)
{
    const size_t size = to.type->size;
    if (from.row_step == (int64_t)size && to.rows >= BAND_ROWS)
        for (int64_t j = 0; j < to.cols; j++)
            memcpy(view_at(to, 0, j), from.data + j * from.col_step, (size_t)to.rows * size);
    else if (size == 4)
        gather(4, to, from);
    else if (size == 8)
        gather(8, to, from);
    else
        gather(16, to, from);
}

/* Of |re| + |im| over consecutive elements. */
static double sum_of(const struct scalar *type, const char *x, int64_t elements)
{
    const int64_t count = elements * type->components;
    double sum = 0;
    if (type->is_double) {
#pragma omp simd reduction(+ : sum) simdlen(8)
        for (int64_t i = 0; i < count; i++)
            sum += fabs(((const double *)x)[i]);
    } else {
#pragma omp simd reduction(+ : sum) simdlen(8)
        for (int64_t i = 0; i < count; i++)
            sum += fabsf(((const float *)x)[i]);
    }
    return sum;
}

static void clear_outside(struct view tile, struct tile_mask mask)
{
    const size_t size = tile.type->size;
    for (int64_t j = 0; j < tile.cols; j++) {
        const struct range kept = mask_rows(mask, tile, j);
        memset(view_at(tile, 0, j), 0, (size_t)kept.begin * size);
        memset(view_at(tile, kept.end, j), 0, (size_t)(tile.rows - kept.end) * size);
    }
}

static int64_t tiles_down(struct view a)
{
    return ceil_div(a.rows, TILE_ROWS);
}

static int64_t tiles_in(struct view a)
{
    return tiles_down(a) * ceil_div(a.cols, TILE_COLS);
}

/* Returns the sum of its elements' sizes, unless those go to fill->sums. */
static double fill_tile(const struct fill *fill, int64_t member, int64_t top, int64_t left)
{
    const struct view a = fill->to.view;
    struct view tile = view_cols(view_rows(a, top, min64(a.rows, top + TILE_ROWS)), left,
                                 min64(a.cols, left + TILE_COLS));
    tile.data += member * fill->member_step;
    struct strided from = fill->from;
    from.data += member * from.member_step + top * from.row_step + left * from.col_step;
    copy_tile(tile, from);

    double total = 0;
    if (fill->sums)
        for (int64_t j = 0; j < tile.cols; j++)
            fill->sums[(left + j) * tiles_down(a) + top / TILE_ROWS] =
                sum_of(a.type, view_at(tile, 0, j), tile.rows);
    else if (tile.ld == tile.rows)
        total = sum_of(a.type, tile.data, tile.rows * tile.cols);
    else
        for (int64_t j = 0; j < tile.cols; j++)
            total += sum_of(a.type, view_at(tile, 0, j), tile.rows);
    if (fill->to.uplo != UPLO_GENERAL)
        clear_outside(tile, region_mask(fill->to, top, left));
    return total;
}

/* Tiles count down the columns. It returns at once if another thread has taken this one. */
static double take_tile(struct fill *fill, int64_t member, int64_t index)
{
    unsigned char state = TILE_EMPTY;
    if (fill->state && (fill->state[index] != TILE_EMPTY ||
                        !atomic_compare_exchange_strong(&fill->state[index], &state, TILE_FILLING)))
        return 0;
    const int64_t down = tiles_down(fill->to.view);
    const double total =
        fill_tile(fill, member, index % down * TILE_ROWS, index / down * TILE_COLS);
    if (fill->state)
        fill->state[index] = TILE_FILLED;
    return total;
}

static void store_by_columns(struct fill *fill)
{
    const struct strided from = fill->from;
    if (fill->to.view.by_rows)
        fill->from = (struct strided){from.data, from.member_step, from.col_step, from.row_step};
    fill->to = region_as_stored(fill->to);
}

bool fill_open(struct fill *fill)
{
    store_by_columns(fill);
    const struct view a = fill->to.view;
    fill->state = calloc((size_t)tiles_in(a), sizeof *fill->state);
    fill->sums = calloc((size_t)(tiles_down(a) * a.cols), sizeof *fill->sums);
    if (!fill->state || !fill->sums)
        fill_close(fill);
    return fill->state;
}

void fill_part(struct fill *fill, struct view part)
{
    const struct view a = fill->to.view;
    if (view_is_empty(part) || (uintptr_t)part.data < (uintptr_t)a.data)
        return;
    const int64_t at = (int64_t)(((uintptr_t)part.data - (uintptr_t)a.data) / a.type->size);
    const int64_t top = at % a.ld, left = at / a.ld, down = tiles_down(a);
    if (top >= a.rows || left >= a.cols)
        return;
    const int64_t bottom = ceil_div(min64(a.rows, top + part.rows), TILE_ROWS);
    const int64_t right = ceil_div(min64(a.cols, left + part.cols), TILE_COLS);
    for (int64_t j = left / TILE_COLS; j < right; j++)
        for (int64_t i = top / TILE_ROWS; i < bottom; i++)
            take_tile(fill, 0, j * down + i);
    for (int64_t j = left / TILE_COLS; j < right; j++)
        for (int64_t i = top / TILE_ROWS; i < bottom; i++)
            for (unsigned turns = 0; fill->state[j * down + i] != TILE_FILLED;)
                thread_spin(&turns);
}

static void take_runs(void *context, int part, void *scratch)
{
    (void)part;
    (void)scratch;
    struct fill *fill = context;
    const int64_t each = tiles_in(fill->to.view), tiles = each * fill->count;
    const int64_t run = ceil_div(RUN_BYTES * each, view_bytes(fill->to.view));
    double sum = 0;
    for (int64_t first = 0; (first = atomic_fetch_add(&fill->next, run)) < tiles;)
        for (int64_t tile = first; tile < min64(tiles, first + run); tile++)
            sum += take_tile(fill, tile / each, tile % each);
    for (double old = fill->total; !atomic_compare_exchange_weak(&fill->total, &old, old + sum);)
        continue;
}

static double largest_column_sum(const struct fill *fill)
{
    const int64_t down = tiles_down(fill->to.view);
    double norm = 0;
    for (int64_t j = 0; j < fill->to.view.cols; j++)
        norm = larger_norm(
            norm, sum_of(&scalars[PRECISION_D], (const char *)&fill->sums[j * down], down));
    return norm;
}

double fill_finish(struct fill *fill, int threads)
{
    store_by_columns(fill);
    const double seconds =
        (double)fill->count * (double)view_bytes(fill->to.view) / BYTES_PER_SECOND;
    batch_pool_share(take_runs, fill, seconds, threads);
    const double norm = fill->sums ? largest_column_sum(fill) : fill->total;
    fill_close(fill);
    return norm;
}

void fill_close(struct fill *fill)
{
    free(fill->state);
    free(fill->sums);
    fill->state = NULL;
    fill->sums = NULL;
}
