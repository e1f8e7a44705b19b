/* Full pivoting as the rules state it. LAPACK has no getrf_full, and its releases differ in how
 * ?getc2 breaks ties. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_PLAIN_FULL_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_PLAIN_FULL_H
#include "testing/routines/contract/batch/members.h"

/* What the task's search compares. */
double pivot_size(enum task task, double _Complex value);

/* ?getc2's smin, for a matrix whose largest modulus is given. */
double least_pivot(const struct scalar *type, double largest);

/* For getrf_full or getc2; returns INFO. It works in double precision, so only input on which
 * nothing rounds gives luge's very results. */
int plain_full(enum task task, struct view a, int32_t *ipiv, int32_t *jpiv);
#endif
