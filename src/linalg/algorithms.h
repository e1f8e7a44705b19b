/* The algorithm that routines.def names for each routine. */
#ifndef LUGE_LINALG_ALGORITHMS_H
#define LUGE_LINALG_ALGORITHMS_H
#include "matrix/workspace.h"

/* For the log. */
struct method {
    const char *name;
    const char *guard; /* why a faster method was abandoned, or null */
};

/* The workspace holds the call's pivots if it reads them, and afterwards those that it makes, and
 * its INFO. The algorithm need not wait for what it has queued. */
typedef struct method device_algorithm(struct workspace *, const struct call *);

/* The call whose operands its algorithm needs room for. */
typedef struct call device_form(const struct call *);

#define DECLARE(routine, function) device_algorithm function;
EACH_DEVICE_ALGORITHM(DECLARE)
#undef DECLARE
device_form cholesky_form, condition_form, potri_form, sytri_form, trtri_form;

/* What the plan and the workspace are to be made for: as a rule, the call itself. */
struct call algorithm_form(const struct call *);

/* Runs the call to its end. */
struct method algorithm_run(struct workspace *, const struct call *);
#endif
