/* What the simulator needs of the engine: rates, and the plans and algorithms of real calls. */
#ifndef LUGE_ENGINE_PROBE_SIMULATION_H
#define LUGE_ENGINE_PROBE_SIMULATION_H
#include "backend/sim/prediction.h"
#include "settings/settings.h"

struct executor;
struct trace;

/* Plays a call. Only the shapes of the call's matrices are read, and A is taken to be well
 * conditioned. The scenario's server replaces the settings' devices. The trace may be null. */
struct prediction predict(const struct call *, bool b_is_identity, const struct settings *,
                          const struct scenario *, struct trace *);

/* Measures one kind of operation at a time, through an open executor's queues on the first device,
 * in a few seconds. Failures go to the monitor. A low cap makes the samples smaller. */
void calibrate(struct executor *, const struct scalar *type, struct memory_cap, struct rates *);
#endif
