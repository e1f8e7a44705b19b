/* How fast a GPU works on a batch's members: measured on an H200, in double precision. */
#ifndef LUGE_MODEL_BATCH_SPEEDS_H
#define LUGE_MODEL_BATCH_SPEEDS_H
#include "routine/call.h"

enum { MEMBERS_AT_ONCE = 132, WIDE_PANEL_ORDER = 2048 };

struct batch_speeds {
    double block_flops;                             /* side by side, with a block each */
    double call_seconds, column_seconds, gpu_flops; /* with the whole GPU */
};

static inline struct batch_speeds batch_speeds_for(const struct call *batch)
{
    if (call_only_reads_a(batch))
        return (struct batch_speeds){batch->nrhs < 4 ? 3e9 : 10e9, 2e-4, 1e-6, 10e12};
    if (call_pivots_fully(batch))
        return (struct batch_speeds){2e9, 0, 10e-6, 280e9};
    const bool has_wide_panels = max64(batch->m, batch->n) <= WIDE_PANEL_ORDER;
    return (struct batch_speeds){has_wide_panels ? 30e9 : 17e9, 2e-4, 2e-6, 40e12};
}
#endif
