/* Which GPUs a node opens, and with how many ranks it shares each. */
#ifndef LUGE_ENGINE_NODE_GPUS_H
#define LUGE_ENGINE_NODE_GPUS_H
#include "engine/node.h"

/* Opens the back end with no device started, or leaves the cause in the monitor. */
void node_open_backend(struct node *, const struct settings *);

/* Under LUGE_DEVICES=auto, notes that a call has arrays on the GPU; -1 is none. True if the back
 * end lacks that GPU, and will have it once it is opened again. */
bool node_note_visit(struct node *, const struct settings *, int gpu);
#endif
