/* One of the caller's matrices, and which of its blocks are on the devices. Loads and stores
 * return at once, and wait for each other where they share memory. */
#ifndef LUGE_MATRIX_MATRIX_H
#define LUGE_MATRIX_MATRIX_H
#include "device/machine.h"
#include "matrix/cyclic.h"

struct matrix {
    const struct machine *machine;
    struct view user;   /* the caller's array */
    struct cyclic dist; /* slab_blocks is 0 if the matrix is never on the devices */
    bool is_resident;   /* it is on the devices' own GPU */

    /* The part of `user` that is the call's. No more is read or written. */
    enum uplo uplo;
    enum diag diag;

    /* If set, stores send global column c to column column_order[d][c] of `user`. */
    const int32_t *column_order[MAX_DEVICES];

    /* If set, sees each loaded block once, before anything else can use it. */
    void (*on_arrival)(void *context, int64_t j);
    void *arrival_context;

    struct slot *slot;
    struct fence *stored; /* per block: its last store */
};

/* The first four members are set. False if out of memory. */
bool matrix_open(struct matrix *);
void matrix_close(struct matrix *);

static inline bool matrix_is_in_core(const struct matrix *a)
{
    return a->dist.slab_blocks >= cyclic_blocks(&a->dist);
}

/* The queue that carries the matrix between the caller's array and device d. */
static inline struct queue *matrix_lane(const struct matrix *a, int d, enum lane lane)
{
    return a->is_resident ? a->machine->device[d].copier : a->machine->device[d].lane[lane];
}

/* Queues an OP_UPLOAD or OP_DOWNLOAD between a device's tile and its place in the caller's array,
 * from row `top` and column `left`. What is uploaded for the rest of a triangle's tile is rubbish.
 */
void move_tile(struct queue *lane, enum op_kind way, bool is_resident, struct region user,
               int64_t top, int64_t left, struct view tile);

/* Whether block j is on its device, or on its way there. */
bool matrix_holds(const struct matrix *, int64_t j);

/* Starts the first `rows` rows of block j on their way, unless it is held or does not exist. */
void matrix_load(struct matrix *, int64_t j, int64_t rows);
void matrix_load_all(struct matrix *, struct range blocks);

/* Holds block j without loading it. */
void matrix_claim(struct matrix *, int64_t j);

/* Returns once the blocks' slots can be used. */
void matrix_await(struct matrix *, struct range blocks);

/* Copies rows of block j from `user` to device d on its LANE_PANELS, after the block's stores. */
void matrix_read(const struct matrix *, int d, struct view to, struct range rows, int64_t j);

/* Writes rows of block j to `user`, once its owner's compute queue has done what it holds now. */
void matrix_store(struct matrix *, int64_t j, struct range rows);
void matrix_store_all(struct matrix *, struct range rows);

/* The same in one piece, for a general matrix that is in core on a lone device. The queue is a
 * lane, or any of the device's if `user` is resident; it must have waited for the rows. */
void matrix_store_band(struct matrix *, struct queue *, struct range rows);

/* Frees block j's slot for another block, after its stores. */
void matrix_evict(struct matrix *, int64_t j);

/* With the machine idle: what the devices hold no longer counts. */
void matrix_forget(struct matrix *);
#endif
