/* A batch on the CPU's cores. It needs no engine, and is safe in a forked child. */
#ifndef LUGE_CPU_BATCH_BATCH_LOOP_H
#define LUGE_CPU_BATCH_BATCH_LOOP_H
#include "routine/call.h"

/* Uses up to `threads`, as many as the work is worth, and needs little of the caller's stack.
 * Returns how many it used, or 0, with nothing changed, if out of memory. */
int batch_loop(const struct call *, int threads);
#endif
