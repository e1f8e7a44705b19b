/* Measures the simulator's rates, one kind of operation at a time, through the ordinary queues. */
#ifndef LUGE_ENGINE_PROBE_CALIBRATE_H
#define LUGE_ENGINE_PROBE_CALIBRATE_H
#include "engine/node.h"
#include "model/rates.h"

/* On the first device of an open node, in a few seconds. Failures go to the node's monitor.
 * A low cap makes the samples smaller. */
void calibrate(struct node *, const struct scalar *type, struct memory_cap, struct rates *);
#endif
