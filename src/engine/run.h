/* One call from start to finish: plan it, reserve its memory, run it, report. */
#ifndef LUGE_ENGINE_RUN_H
#define LUGE_ENGINE_RUN_H
#include "engine/node.h"
#include "front/engine_abi.h"

/* Opens the node if it must, and closes it if a device failed. */
void run_call(struct node *, const struct call *, const struct settings *, struct outcome *);
#endif
