/* A copy of what a call overwrites in host memory, so that it can be taken back. Each tile of an
 * array is saved once: as it is read, by a thread that is idle, or at last before a write to it. */
#ifndef LUGE_CPU_UNDO_H
#define LUGE_CPU_UNDO_H
#include "base/region.h"

#include <stdatomic.h>

enum { UNDO_ARRAYS = 2 };

/* All zero at first. It keeps its memory from call to call. */
struct undo {
    char *memory;
    int64_t capacity;

    struct undo_array {
        struct region caller;
        char *copy;
        int64_t first_tile, tiles;
    } array[UNDO_ARRAYS];
    atomic_uchar *state; /* of each tile */
    int64_t tiles, bytes;
    _Atomic int64_t next_ahead, bytes_saved;
    atomic_bool is_open, is_written, is_short;
    bool only_touches;
    atomic_int threads_ahead;
};

/* Whether a copy of that size leaves the program some room under all its memory limits. */
bool undo_would_fit(int64_t bytes);

/* Takes arrays with contiguous columns, or empty ones. False if there is no room for their copy. */
bool undo_begin(struct undo *, const struct region arrays[UNDO_ARRAYS]);

/* The same, but saving only brings in the copy's pages, and the arrays need not exist. A later copy
 * then finds them there. It is for the engine's start, and leaves room for that. */
bool undo_begin_touching(struct undo *, const struct region arrays[UNDO_ARRAYS]);

/* Saves part of an array, on any thread; other memory is ignored. False if others have taken the
 * room meanwhile. Just before the part is read, this costs a fifth of what it does at other times.
 */
bool undo_save(struct undo *, struct view part);

/* The same, and it must come before any write to the part. After false, none may follow. */
bool undo_allow_write(struct undo *, struct view part);

/* Saves a few tiles before they are needed, on any thread at any time. False if none is left. */
bool undo_save_ahead(struct undo *);

/* While nothing writes to the arrays: they become what they were. The copy stays. */
void undo_restore(const struct undo *);

/* Once nothing writes to the arrays any more. With `restores` they become what they were. */
void undo_end(struct undo *, bool restores);

/* Between calls: frees the memory. */
void undo_release(struct undo *);
#endif
