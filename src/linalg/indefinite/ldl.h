/* A = P L D L^T P^T, or with L^H, by Bunch and Kaufman's method. One device holds all of A and B,
 * and everything runs on its panel queue. An upper triangle's factors are those of the matrix with
 * its rows and columns reversed, so the device holds that mirror image. */
#ifndef LUGE_LINALG_INDEFINITE_LDL_H
#define LUGE_LINALG_INDEFINITE_LDL_H
#include "matrix/workspace.h"

static inline struct queue *ldl_queue(const struct workspace *work)
{
    return work->machine->device[0].panel;
}

static inline struct view ldl_whole(const struct matrix *x)
{
    return cyclic_local(&x->dist, 0, cyclic_slab(&x->dist, 0));
}

/* Loads the call's A, and its pivots if it has them. */
struct ldl ldl_load(struct workspace *, const struct call *);

/* Stores the lower triangle of the device's A, which stays there only if `keeps`. */
void ldl_store(struct workspace *, const struct ldl *, bool keeps);

/* Turns the workspace's pivots into those of the mirror image, or back. */
void ldl_mirror_pivots(struct workspace *, const struct ldl *);

/* B := inv(A) B, after queue_syconv. */
void ldl_solve(struct workspace *, const struct ldl *);
#endif
