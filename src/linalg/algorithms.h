/* Each routine as a choice among the algorithms. */
#ifndef LUGE_LINALG_ALGORITHMS_H
#define LUGE_LINALG_ALGORITHMS_H
#include "matrix/workspace.h"

/* For the log. */
struct method {
    const char *name;
    const char *guard; /* why a faster method was abandoned, or null */
};

/* Runs the call to its end. The workspace holds its pivots if it reads them, and afterwards those
 * that it makes. `b_is_identity` is for gesv. */
struct method routine_run(struct workspace *, const struct call *, bool b_is_identity);
#endif
