/* luge, set so that a call is either offloaded or fails. */
#ifndef LUGE_TOOLS_BENCH_WITH_LUGE_H
#define LUGE_TOOLS_BENCH_WITH_LUGE_H
#include "luge.h"
#include "settings/settings.h"
#include "tools/bench/contender.h"

/* From malloc memory, through LAPACK's names unless the trial needs a context or the routine has no
 * such name. It relies on force_offloading. */
extern const struct contender luge_as_dropped_in;

/* For calls without a context. It must come before any other use of luge. */
void force_offloading(void);

/* libluge.so's handle, for dlsym. */
void *luge_library(void);

/* The native interface. The first keeps its context as the trial's state. The others need a build
 * with CUDA. */
extern const struct contender luge_from_malloc, luge_from_pinned, luge_resident;

bool solve_with_luge(struct trial *, luge_context *, const struct problem *);

/* Ends the trial unless a routine's result is 0. */
bool luge_worked(struct trial *, int result);

enum routing { MUST_OFFLOAD, MAY_FORWARD };

/* Applies a list like "LUGE_BLOCK=512 LUGE_MEMORY=4G", or only checks it if the context is null.
 * If it cannot be timed, says why on stderr. */
bool set_variant(luge_context *, const char *variant, enum routing);

/* From then on luge decides without counting its start-up. Without a GPU nothing changes. */
void start_engine_for_routing(void);

/* What the environment's LUGE_DEVICES asks for. */
enum device_kind devices_in_environment(void);

/* The engine gives its device memory back once it has been idle for a while. Waits for that, and
 * returns false if it had happened already. */
bool wait_for_idle_engine(void);
#endif
