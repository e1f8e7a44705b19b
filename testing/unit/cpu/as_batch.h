/* A test's members as the library's inner layers take them. */
#ifndef LUGE_TESTING_UNIT_CPU_AS_BATCH_H
#define LUGE_TESTING_UNIT_CPU_AS_BATCH_H
#include "routine/call.h"
#include "testing/routines/contract/batch/members.h"

/* The batch lies in the members' own memory. */
struct call as_batch(const struct members *members);

/* For members that lie side by side in `all`. */
void place_members(struct operand *operand, struct view all, int64_t count);

struct members members_clone(const struct members *members);
#endif
