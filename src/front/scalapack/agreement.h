/* One decision for all ranks. Each step ends in a reduction, so that all take the next or none. */
#ifndef LUGE_FRONT_SCALAPACK_AGREEMENT_H
#define LUGE_FRONT_SCALAPACK_AGREEMENT_H
#include "front/report/call_record.h"
#include "front/scalapack/arguments.h"

/* Returns whether no rank has a reason. One that has none takes another's. The values after the
 * first, which is scratch, become the largest that any rank has. */
bool agree(struct call_record *, const struct grid *, enum reason own, double *values,
           int64_t count);

/* Whether the call is valid, and the same on all ranks. If so, `vote` is asked on each, and
 * *is_unanimous says whether all said yes. */
bool agree_on_arguments(struct call_record *, const struct distributed_call *,
                        bool (*vote)(const struct call_record *, const struct distributed_call *),
                        bool *is_unanimous);
#endif
