/* Everything that one call works with, laid over memory that was reserved for it beforehand. */
#ifndef LUGE_MATRIX_WORKSPACE_H
#define LUGE_MATRIX_WORKSPACE_H
#include "cpu/undo.h"
#include "energy/pacer.h"
#include "matrix/matrix.h"
#include "matrix/panel.h"
#include "matrix/steal_run.h"
#include "plan/plan.h"

struct workspace {
    const struct machine *machine;
    const struct plan *plan;
    struct pacer *pacer;     /* null unless the call is to save energy */
    const struct undo *undo; /* of the caller's arrays; null in a simulation */
    struct matrix a, b;      /* for a transposed solve, `a` is the transpose */
    bool b_is_identity;
    bool is_simulated;         /* the caller's arrays have addresses, but cannot be read */
    struct matrix *unpermuted; /* stored, with its columns still to be swapped; or null */
    int64_t order;             /* the number of pivots */

    struct panel panel[MOST_PANEL_BUFFERS]; /* as many as the layout has */
    int64_t panels_made;
    struct relay relay;
    struct steal_run steal;

    /* On each device. */
    int32_t *device_pivots[MAX_DEVICES], *device_columns[MAX_DEVICES];
    int32_t *device_info[MAX_DEVICES];
    double *device_norms[MAX_DEVICES];
    struct view device_probes[MAX_DEVICES];
    char *memory[MAX_DEVICES]; /* all that the plan lays out */

    /* In pinned memory. */
    int32_t *pivots;  /* LAPACK's ipiv */
    int32_t *columns; /* room for a permutation of the columns */
    int32_t *info_on; /* one per device */
    double *norms;
    struct view probes;   /* room for the vectors of all groups */
    double *column_norms; /* if the call has a result */
    char *leaf;

    int32_t info;  /* LAPACK's INFO */
    bool declines; /* it has changed nothing, and leaves the call to LAPACK */
    int64_t cpu_panels, gpu_panels;
};

int64_t workspace_pinned_bytes(const struct machine *, const struct plan *, const struct call *);

/* `memory` has the plan's bytes on each of the machine's devices. False if out of host memory;
 * close it either way. */
bool workspace_open(struct workspace *, const struct machine *, const struct plan *,
                    const struct call *, char *const *memory, char *pinned);
void workspace_close(struct workspace *);

/* Whether nothing has failed and no pivot is zero, so that the factors can be used. */
static inline bool workspace_can_go_on(const struct workspace *work)
{
    return work->info == 0 && work->machine->monitor->status == STATUS_OK;
}

/* Where the call's A has its first zero pivot, counting from 1; or 0. The machine is idle. */
int32_t workspace_first_zero(const struct workspace *, const struct call *);

/* The next algorithm starts afresh from the caller's arrays. */
void workspace_clear_devices(struct workspace *);

/* The pinned buffer in the shape of a leaf. */
struct view workspace_leaf(const struct workspace *, int64_t rows, int64_t cols);

static inline struct view indices_as_view(int32_t *indices, struct range range)
{
    return view_of(integer_type(WIDTH_32), indices + range.begin, range_length(range), 1,
                   range_length(range));
}

/* Copies a range of the pivots to device d, on one of its queues. */
void workspace_send_pivots(const struct workspace *, int d, struct queue *, struct range);

/* Comes before each panel that a device factors. With the first, every device's INFO becomes 0. */
void workspace_count_gpu_panel(struct workspace *);

/* These wait for device d's panel queue, and take what it has found. */
void workspace_fetch_pivots(const struct workspace *, int d, struct range);
void workspace_fetch_info(struct workspace *, int d);

/* Applies a range of the pivots to part of the caller's A that starts at the first of their rows.
 * The machine is idle. */
void workspace_laswp_user(const struct workspace *, struct view part, struct range, bool undo);
#endif
