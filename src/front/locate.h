/* Which kind of memory a call's arrays are in. */
#ifndef LUGE_FRONT_LOCATE_H
#define LUGE_FRONT_LOCATE_H
#include "routine/batch_arguments.h"

/* Sets the call's locations. It asks the CUDA driver only if the process has it loaded already,
 * and never starts it. */
void call_locate(struct call *);

/* The position of an array that is on another GPU than an earlier one, or on a GPU and not
 * aligned to the size of its elements; or 0. */
int call_stray_argument(const struct call *);

/* The same for a valid batch. A table's first member tells where all are. */
void batch_locate(struct batch *);
enum argument batch_stray_argument(const struct batch *);

/* For LAPACK's names, whose callers mean the CPU to have the arrays. False, with nothing set, if
 * any is in managed memory that the CPU would lose while a GPU works. */
#define LOCATE_IS_MANAGED "an array is in managed memory that the CPU and the GPU cannot share"
bool call_locate_unless_managed(struct call *);
bool batch_locate_unless_managed(struct batch *);
#endif
