/* What the CPU steals of a step's GEMMs. The last rows of each C pass through two pinned tiles,
 * with their rows of A and their columns of B, and go back to the device. Which rows depends on the
 * plan alone, and the caller's arrays are not involved. */
#ifndef LUGE_MATRIX_STEAL_RUN_H
#define LUGE_MATRIX_STEAL_RUN_H
#include "device/machine.h"
#include "plan/steal_plan.h"

enum { STEAL_TILES = 2, MOST_STOLEN_GEMMS = 16 };

/* C := C - A B, where C and B are stored by rows and A by columns. */
struct gemm_operands {
    struct view c, a, b;
};

/* One device's GEMMs in this step. */
struct steal_list {
    bool is_open;
    int gemms, urgent; /* the urgent ones are the first */
    struct gemm_operands gemm[MOST_STOLEN_GEMMS];
    struct fence ready[MOST_STOLEN_GEMMS]; /* its operands are */
    struct fence urgent_done;              /* the device's part of them is */
};

struct tile {
    char *c, *a, *b;             /* pinned */
    struct gemm_operands source; /* on the device */
    int device;
    bool is_urgent;
    struct fence arrived, returned;
};

struct steal_run {
    const struct machine *machine;
    const struct plan *plan;
    struct tile_shape shape;
    void *packing;
    struct steal_list list[MAX_DEVICES];
    struct tile tile[STEAL_TILES];
    int64_t fetched, finished; /* tiles */

    int first_device; /* the one with urgent GEMMs, if any */

    /* The next tile to fetch. */
    struct {
        int turn, gemm;
        int64_t row, col;
    } next;
};

/* Zero if the plan gives the CPU nothing. */
int64_t steal_pinned_bytes(const struct plan *, const struct call *);
void steal_open(struct steal_run *, const struct machine *, const struct plan *,
                const struct call *, char *pinned);

/* Between these two, GEMMs for device d are held back. The second divides them, and queues the
 * device's part. Until steal_finish, nothing else may be queued that uses their C or changes their
 * A or B. Each device's may be called on a thread of its own. */
void steal_collect(struct steal_run *, int d);
void steal_divide(struct steal_run *, int d);

/* Makes what device d has collected so far urgent: both sides do it first. False if that is
 * nothing. At most one device in a step. */
bool steal_hurry(struct steal_run *, int d);

/* Once they are divided: does the urgent tiles, and makes the queue wait for both parts. */
void steal_finish_urgent(struct steal_run *, struct queue *);

/* C := C - A B on device d's compute queue, or in part stolen if that device is collecting. */
void steal_gemm(struct steal_run *, int d, struct view a, struct view b, struct view c);

/* Instead of waiting for the queue: does tiles, if there are any, until it is idle. */
void steal_until(struct steal_run *, struct queue *);

/* Does the remaining tiles. What the compute queues get afterwards sees them. */
void steal_finish(struct steal_run *);
#endif
