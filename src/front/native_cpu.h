#ifndef LUGE_FRONT_NATIVE_CPU_H
#define LUGE_FRONT_NATIVE_CPU_H
#include "front/report/call_record.h"
#include "os/caller_state.h"

/* Runs a valid, non-empty native call on the LAPACK that code at `call_site` would reach. */
void native_run_on_cpu(struct call_record *, struct caller_state *, const void *call_site);

/* The same for each member of a partially pivoted batch. Returns how many it did, which is fewer
 * if there is no such LAPACK or no memory. The rest are unchanged. */
int64_t native_run_in_turn(const struct batch *, struct call_record *, struct caller_state *,
                           const void *call_site);
#endif
