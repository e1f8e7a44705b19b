/* Plays a call on the simulator, with the plan and the algorithms that a real one would get. */
#ifndef LUGE_ENGINE_PROBE_PREDICT_H
#define LUGE_ENGINE_PROBE_PREDICT_H
#include "backend/sim/prediction.h"
#include "settings/settings.h"

struct trace;

/* Only the shapes of the call's matrices are read, and A is taken to be well conditioned. The
 * scenario's server replaces the settings' devices. The trace may be null. */
struct prediction predict(const struct call *, bool b_is_identity, const struct settings *,
                          const struct scenario *, struct trace *);
#endif
