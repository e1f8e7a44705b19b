/* A batch's members as calls of their own. */
#ifndef LUGE_FRONT_BATCH_MEMBER_H
#define LUGE_FRONT_BATCH_MEMBER_H
#include "routine/batch.h"

/* Arrays on a GPU are null. If the batch has a place for inverses, A is there. */
struct call batch_member(const struct batch *, int64_t index);

/* Gives every member this INFO, which is in host memory. */
void batch_set_info(const struct batch *, int32_t info);
#endif
