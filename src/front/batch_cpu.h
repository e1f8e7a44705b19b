#ifndef LUGE_FRONT_BATCH_CPU_H
#define LUGE_FRONT_BATCH_CPU_H
#include "front/report/call_record.h"
#include "os/caller_state.h"

/* Runs the members that the devices have not finished: in luge's own loop or, if that is slower,
 * on the LAPACK that code at `call_site` would reach. */
void batch_run_on_cpu(struct call_record *, struct caller_state *, const void *call_site);
#endif
