#ifndef LUGE_LINALG_CONDITION_NORM_H
#define LUGE_LINALG_CONDITION_NORM_H
#include "matrix/workspace.h"

/* Of the call's A, where it is. */
double norm_of_a(const struct workspace *, const struct call *);

/* Gives the call its result, unless something has failed. */
void give_result(const struct workspace *, const struct call *, double);
#endif
