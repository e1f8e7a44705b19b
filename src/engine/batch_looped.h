/* One large member of a batch, as a call of the pipeline. */
#ifndef LUGE_ENGINE_BATCH_LOOPED_H
#define LUGE_ENGINE_BATCH_LOOPED_H
#include "engine/run.h"

/* Runs a batch of one on the open node, INFO and all. `device` is on the GPU that holds any of
 * its arrays. The outcome gets the figures for the log, and the monitor any failure.
 * Returns whether the member is finished. */
bool batch_looped_run(struct node *, int device, const struct call *, const struct settings *,
                      struct outcome *);
#endif
