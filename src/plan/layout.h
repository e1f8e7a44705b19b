/* Where a call's buffers lie in the one allocation that it has on each device. */
#ifndef LUGE_PLAN_LAYOUT_H
#define LUGE_PLAN_LAYOUT_H
#include "routine/call.h"

enum {
    PANEL_BUFFERS = 2,      /* one is applied while the next is made */
    MOST_PANEL_BUFFERS = 3, /* see linalg/lu/getrf_alone.c */
    STAGING_CHANNELS = 4,   /* queues per device that the staging threads share */
    MAX_CHUNK_BYTES = 2 << 20,
    PROBES_PER_GROUP = 8, /* see linalg/lu/inverse_check.c */
    LASYF_SPARE_COLS = 5, /* see linalg/indefinite/sytrf.c */
};

enum { NORM_OF_A, NORM_OF_X, NORM_OF_RESIDUAL, NORM_COUNT };

/* Room for one slab of a matrix: as many of its block columns as the devices hold at once. */
struct slab_room {
    int64_t offset, ld; /* it is stored by rows; or if it is symmetric, ld counts its columns */
    int64_t blocks;     /* over all devices; 0 if the matrix is never on them */
    int64_t slabs;      /* that make up the matrix */
};

enum { PRODUCT_SLICES = 3 };

/* A product's C is cut into tiles, which are dealt to the devices. A tile's factors pass through a
 * ring of buffers in slices of the inner size. */
struct tiling {
    int64_t rows, cols, depth; /* of a tile and a slice */
    int64_t tiles, rounds;     /* in all, and the most on one device */
    int64_t a[PRODUCT_SLICES], b[PRODUCT_SLICES], c[2];
};

/* Offsets are in bytes. */
struct layout {
    int64_t bytes;
    int64_t norms, column_norms, info, pivots;
    int64_t probes, probe_groups; /* for geinv in core; no groups if there is no room for them */
    int64_t columns; /* a permutation, for probes or an array on the device; or L D L^T's two */
    int64_t chunks, chunk_bytes; /* a chunk per staging channel */
    int64_t panel[MOST_PANEL_BUFFERS], panels, panel_rows, panel_cols, panel_ld;
    int64_t saved_row; /* inversion only: where in a panel its diagonal block is saved */
    int64_t row_block[MOST_PANEL_BUFFERS]; /* inversion only: `block` rows as wide as A's slab */
    struct slab_room a, b;
    struct tiling tiling; /* a product has nothing else */
    bool b_replaces_a;    /* they share their room, so B's solve reads the factors from the host */
};

/* More than one if the call is out of core. */
static inline int64_t layout_slabs(const struct layout *layout)
{
    return max64(layout->tiling.rounds, max64(layout->a.slabs, layout->b.slabs));
}

/* Of the probes' matrix, whose leading dimension is a panel's: each group's products and
 * residuals, and the vectors themselves. */
static inline int64_t layout_probe_cols(const struct layout *layout)
{
    return layout->probe_groups > 0 ? (2 * layout->probe_groups + 1) * PROBES_PER_GROUP : 0;
}

/* For a norm of arrays on a GPU. A symmetric column has three parts. */
static inline int64_t layout_column_norms_bytes(const struct call *call)
{
    const bool needs_them = call->result.access && call->a.at.place == PLACE_DEVICE;
    const int64_t parts = call_row(call)->structure ? 3 : 1;
    return needs_them ? parts * max64(call->m, call->n) * (int64_t)sizeof(double) : 0;
}

/* The size of the pieces that A is staged in, with `limit` bytes per device. */
int64_t layout_chunk_bytes(const struct call *, int64_t limit);

/* Makes the slabs as wide as `limit` bytes per device allow. False if one block does not fit, or
 * an indefinite matrix does not fit one device with all of B. */
bool layout_fit(struct layout *, const struct call *, int64_t block, int devices, int64_t limit);

/* These do nothing unless there is room. The first has staging move the largest chunks. */
void layout_widen_chunks(struct layout *, int64_t limit);
void layout_add_panel(struct layout *, const struct scalar *, int64_t limit);
#endif
