/* Gives an operand its first values from another array of any strides, which stays as it is. Each
 * tile is filled once, just before it is needed, so the copy hides behind the upload. */
#ifndef LUGE_CPU_FILL_H
#define LUGE_CPU_FILL_H
#include "base/region.h"

#include <stdatomic.h>

/* The steps are in bytes, and may be zero or negative. */
struct strided {
    char *data;
    int64_t member_step, row_step, col_step;
};

struct fill {
    struct region to; /* zeros go outside it */
    struct strided from;
    int64_t count, member_step; /* of a batch; 1 and 0 for one matrix */

    atomic_uchar *state; /* of each tile */
    double *sums;        /* of each tile's columns */
    _Atomic int64_t next;
    _Atomic double total;
};

/* For one matrix that is to be filled in parts. False if out of memory; it can then still be
 * finished in one go. */
bool fill_open(struct fill *);

/* Before part of `to` is read or written, on any thread. Other memory is ignored. */
void fill_part(struct fill *, struct view part);

/* Fills what is left, and closes it. Returns a bound on the 1-norm of the source as `to` is stored,
 * which is not finite if an element is not. For an open fill it is within a factor of sqrt(2). */
double fill_finish(struct fill *, int threads);

/* Closes it without filling the rest. */
void fill_close(struct fill *);
#endif
