/* Which kind of memory a call's arrays are in. */
#ifndef LUGE_FRONT_LOCATE_H
#define LUGE_FRONT_LOCATE_H
#include "routine/signature.h"

/* Sets the locations of a measured call. A table's first member tells where all are. It asks the
 * CUDA driver only if the process has it loaded already, and never starts it. True if an array is
 * in managed memory that the CPU would lose while a GPU works, which counts as that GPU's. */
bool call_locate(struct call *);

/* For LAPACK's names, whose callers mean the CPU to have the arrays. False, with nothing set, for
 * such managed memory. */
bool call_locate_unless_managed(struct call *);

/* The position of an array that is on another GPU than call_gpu, or on a GPU and not
 * aligned to the size of its elements, or of a result on any GPU; or 0. */
int call_stray_argument(const struct call *, const struct signature *);
#endif
