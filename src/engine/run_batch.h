/* One batch from start to finish. */
#ifndef LUGE_ENGINE_RUN_BATCH_H
#define LUGE_ENGINE_RUN_BATCH_H
#include "engine/run.h"

/* On any thread, with no node. False, with nothing done, if the batch needs one. */
bool run_batch_directly(const struct call *, const struct settings *, struct outcome *);

/* Any batch. Opens the node if it must, and closes it if a device failed. */
void run_batch(struct node *, const struct call *, const struct settings *, struct outcome *);
#endif
