/* A valid batch that the CPU can reach, on its cores. It needs no engine, and is safe in a forked
 * child. */
#ifndef LUGE_CPU_BATCH_BATCH_LOOP_H
#define LUGE_CPU_BATCH_BATCH_LOOP_H
#include "cpu/blas/kernels.h"
#include "routine/call.h"

/* Uses up to `threads`, as many as the work is worth, and needs little of the caller's stack.
 * Returns how many it used, or 0, with nothing changed, if out of memory. */
int batch_loop(const struct call *, int threads);

/* On the calling thread alone. False, with nothing changed, if out of memory. */
bool members_run(const struct call *);

/* The same in two steps. The scratch serves any part of the batch; it is for free(), or null. */
struct member_scratch *members_scratch(const struct call *, enum vector_unit);
void members_run_in(const struct call *, const struct member_scratch *);

/* The scratch in a block of the caller's, aligned as malloc's are. */
size_t members_scratch_bytes(const struct call *, enum vector_unit);
struct member_scratch *members_scratch_in(void *block, const struct call *, enum vector_unit);

/* So many take about as long as one alone. */
int64_t members_at_once(const struct call *);

/* About how long one member takes on one core. */
double member_seconds(const struct call *);
#endif
