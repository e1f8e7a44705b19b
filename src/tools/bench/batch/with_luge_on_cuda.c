/* luge on a batch that is on GPU 0 already, queued on the stream that cuBLAS uses too. */
#include "tools/bench/batch/card_site.h"
#include "tools/bench/batch/with_luge.h"

static bool open_resident(struct heat *heat)
{
    return open_luge_batch(heat, gpu_in_use()->stream);
}

static bool run_resident(struct heat *heat)
{
    return gpu_run(heat, call_luge_batch);
}

const struct entrant luge_on_resident_batch = {
    .name = "luge-resident",
    .site = &gpu_site,
    .is_luge = true,
    .open = open_resident,
    .run = run_resident,
    .close = close_luge_batch,
};
