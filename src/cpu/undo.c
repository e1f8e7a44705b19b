#include "cpu/undo.h"

#include "cpu/blas/dense.h"
#include "os/quota.h"
#include "os/rank.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    TILE_BYTES = 8 << 10,
    RUN_TILES = 32, /* saved together; an idle thread is then soon free for other work */
    LEAST_PAGE_BYTES = 4 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    SMALL_BYTES = 4 << 20, /* reading the limits would take a noticeable part of such a call */
    SPARE_BYTES = 32 << 20,
    LOOKS = 16, /* at the free memory, while the copy grows */
};

enum tile_state { TILE_UNSAVED, TILE_SAVING, TILE_SAVED };

/* The margin covers what two processes fill between two looks. */
static int64_t with_margin(int64_t bytes, int64_t whole)
{
    return bytes + whole / (LOOKS / 2) + SPARE_BYTES;
}

/* The ranks of an MPI job tend to call at the same moment. */
bool undo_would_fit(int64_t bytes)
{
    return bytes <= SMALL_BYTES ||
           with_margin(bytes, bytes) <=
               min64(quota_free_addresses(), quota_free_memory() / rank_of_process()->locals);
}

static int64_t tile_rows(struct view a)
{
    return TILE_BYTES / (int64_t)a.type->size;
}

static int64_t tiles_down(struct view a)
{
    return ceil_div(a.rows, tile_rows(a));
}

static bool reserve(struct undo *undo, int64_t bytes)
{
    if (bytes > undo->capacity)
        undo_release(undo);
    if (!undo_would_fit(bytes))
        return false;
    if (undo->memory)
        return true;
    const int64_t grain = bytes > SMALL_BYTES ? HUGE_PAGE_BYTES : CACHE_LINE;
    undo->memory = aligned_alloc((size_t)grain, (size_t)round_up(bytes, grain));
    undo->capacity = undo->memory ? round_up(bytes, grain) : 0;
    if (undo->capacity > SMALL_BYTES)
        madvise(undo->memory, (size_t)undo->capacity, MADV_HUGEPAGE);
    return undo->memory;
}

static bool begin(struct undo *undo, const struct region arrays[UNDO_ARRAYS], bool only_touches)
{
    int64_t offset[UNDO_ARRAYS], bytes = 0, tiles = 0;
    for (int i = 0; i < UNDO_ARRAYS; i++) {
        const struct view a = arrays[i].view;
        const int64_t own = view_is_empty(a) ? 0 : tiles_down(a) * a.cols;
        undo->array[i] = (struct undo_array){arrays[i], .first_tile = tiles, .tiles = own};
        offset[i] = bytes;
        tiles += own;
        bytes += own > 0 ? round_up(view_bytes(a), CACHE_LINE) : 0;
    }
    undo->is_written = undo->is_short = false;
    if (tiles == 0)
        return true;
    if ((only_touches && !undo_would_fit(bytes + ENGINE_START_BYTES)) ||
        !reserve(undo, bytes + tiles))
        return false;
    for (int i = 0; i < UNDO_ARRAYS; i++)
        undo->array[i].copy = undo->memory + offset[i];
    undo->state = memset(undo->memory + bytes, TILE_UNSAVED, (size_t)tiles);
    undo->tiles = tiles;
    undo->bytes = bytes;
    undo->next_ahead = undo->bytes_saved = 0;
    undo->only_touches = only_touches;
    undo->is_open = true;
    return true;
}

bool undo_begin(struct undo *undo, const struct region arrays[UNDO_ARRAYS])
{
    return begin(undo, arrays, false);
}

/* Under a limit on addresses, the memory would not stay. */
bool undo_begin_touching(struct undo *undo, const struct region arrays[UNDO_ARRAYS])
{
    return quota_free_addresses() == INT64_MAX && begin(undo, arrays, true);
}

struct tile {
    char *caller, *copy;
    size_t bytes;
};

/* A tile is a piece of one column. */
static struct tile tile_at(const struct undo *undo, int64_t index)
{
    const struct undo_array *array = undo->array;
    while (index >= array->first_tile + array->tiles)
        array++;
    const struct view a = array->caller.view;
    const int64_t col = (index - array->first_tile) / tiles_down(a);
    const int64_t top = (index - array->first_tile) % tiles_down(a) * tile_rows(a);
    const struct range rows =
        region_rows(array->caller, col, (struct range){top, min64(a.rows, top + tile_rows(a))});
    const int64_t size = (int64_t)a.type->size;
    return (struct tile){view_at(a, rows.begin, col),
                         array->copy + (col * a.rows + rows.begin) * size,
                         (size_t)(range_length(rows) * size)};
}

/* The copy takes memory only as it is filled, and other processes may be filling theirs. */
static void count_saved(struct undo *undo, int64_t bytes)
{
    if (undo->bytes <= SMALL_BYTES || bytes == 0)
        return;
    const int64_t step = max64(SPARE_BYTES / 2, undo->bytes / LOOKS);
    const int64_t saved = atomic_fetch_add(&undo->bytes_saved, bytes) + bytes;
    if (saved / step != (saved - bytes) / step && saved < undo->bytes &&
        quota_free_memory() < with_margin(0, undo->bytes))
        undo->is_short = true;
}

struct run {
    int count;
    int64_t index[RUN_TILES];
};

/* Saves the tiles that no other thread has taken, waits for the rest, and empties the run. */
static bool save_run(struct undo *undo, struct run *run)
{
    if (undo->is_short)
        return false;
    struct tile tile[RUN_TILES + 1] = {0};
    atomic_uchar *taken[RUN_TILES];
    int count = 0;
    for (int i = 0; i < run->count; i++) {
        taken[count] = &undo->state[run->index[i]];
        unsigned char state = *taken[count];
        if (state == TILE_UNSAVED &&
            atomic_compare_exchange_strong(taken[count], &state, TILE_SAVING))
            tile[count++] = tile_at(undo, run->index[i]);
    }
    int64_t bytes = 0;
    for (int i = 0; i < count; i++) {
        for (size_t at = 0; undo->only_touches && at < tile[i].bytes; at += LEAST_PAGE_BYTES)
            tile[i].copy[at] = 0;
        if (!undo->only_touches)
            stream_copy(tile[i].copy, tile[i].caller, tile[i].bytes, tile[i + 1].caller);
        bytes += (int64_t)tile[i].bytes;
    }
    if (count > 0)
        stream_copy_finish();
    for (int i = 0; i < count; i++)
        atomic_store_explicit(taken[i], TILE_SAVED, memory_order_release);
    for (; run->count > 0; run->count--)
        for (unsigned turns = 0; undo->state[run->index[run->count - 1]] != TILE_SAVED;)
            thread_spin(&turns);
    count_saved(undo, bytes);
    return true;
}

/* Two arrays may be parts of one matrix, whose columns then interleave. */
static bool save_in(struct undo *undo, const struct undo_array *array, struct view part)
{
    const struct view a = array->caller.view;
    if (array->tiles == 0 || (uintptr_t)part.data < (uintptr_t)a.data)
        return true;
    const int64_t at = (int64_t)(((uintptr_t)part.data - (uintptr_t)a.data) / a.type->size);
    const int64_t top = at % a.ld, left = at / a.ld;
    if (top >= a.rows)
        return true;
    const int64_t first = top / tile_rows(a), down = tiles_down(a);
    const int64_t end = min64(down, ceil_div(top + part.rows, tile_rows(a)));
    struct run run;
    run.count = 0;
    for (int64_t col = left; col < min64(a.cols, left + part.cols); col++) {
        for (int64_t tile = first; tile < end; tile++) {
            const int64_t index = array->first_tile + col * down + tile;
            if (undo->state[index] != TILE_SAVED)
                run.index[run.count++] = index;
            if (run.count == RUN_TILES && !save_run(undo, &run))
                return false;
        }
    }
    return run.count == 0 || save_run(undo, &run);
}

bool undo_save(struct undo *undo, struct view part)
{
    for (int i = 0; i < UNDO_ARRAYS && undo->is_open && !view_is_empty(part); i++)
        if (!save_in(undo, &undo->array[i], part))
            return false;
    return true;
}

bool undo_allow_write(struct undo *undo, struct view part)
{
    if (undo->is_open && !undo->is_written)
        undo->is_written = true;
    return undo_save(undo, part);
}

bool undo_save_ahead(struct undo *undo)
{
    if (!undo->is_open)
        return false;
    undo->threads_ahead++;
    struct run run = {0};
    if (undo->is_open && undo->next_ahead < undo->tiles) {
        const int64_t first = atomic_fetch_add(&undo->next_ahead, RUN_TILES);
        for (int64_t index = first; index < min64(undo->tiles, first + RUN_TILES); index++)
            run.index[run.count++] = index;
    }
    const bool has_saved = run.count > 0 && save_run(undo, &run);
    undo->threads_ahead--;
    return has_saved;
}

void undo_restore(const struct undo *undo)
{
    for (int64_t index = 0; undo->is_written && index < undo->tiles; index++) {
        const struct tile tile = tile_at(undo, index);
        if (undo->state[index] == TILE_SAVED)
            memcpy(tile.caller, tile.copy, tile.bytes);
    }
}

void undo_end(struct undo *undo, bool restores)
{
    if (!atomic_exchange(&undo->is_open, false))
        return;
    for (unsigned turns = 0; undo->threads_ahead > 0;)
        thread_spin(&turns);
    if (restores)
        undo_restore(undo);
    /* Fresh pages cost the next call more than its copy, so these stay until anyone needs them. */
    if (undo->capacity > SMALL_BYTES &&
        (quota_free_addresses() < INT64_MAX ||
         madvise(undo->memory, (size_t)undo->capacity, MADV_FREE) != 0))
        undo_release(undo);
}

void undo_release(struct undo *undo)
{
    free(undo->memory);
    undo->memory = NULL;
    undo->capacity = 0;
}
