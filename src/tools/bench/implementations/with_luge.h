/* What the implementations and modes that use luge share. */
#ifndef LUGE_TOOLS_BENCH_IMPLEMENTATIONS_WITH_LUGE_H
#define LUGE_TOOLS_BENCH_IMPLEMENTATIONS_WITH_LUGE_H
#include "luge.h"
#include "settings/settings.h"
#include "tools/bench/implementation.h"

/* luge.h's routines, for single matrices and for strided batches. */
extern const call_table luge_calls, luge_batch_calls;

/* The steps of an implementation on the native interface. The binding holds its context. A single
 * matrix is either offloaded or fails, and for a batch luge chooses the route. */
bool open_luge(struct run *);
bool open_luge_batch(struct run *);
bool call_luge(struct run *);
void close_luge(struct run *);

/* As call_luge, on a copy of the run's problem. */
bool call_luge_on(struct run *, const struct problem *);

/* The handle for dlsym that has luge's LAPACK and BLAS names. */
void *luge_library(void);

/* From then on luge decides without counting its start-up. Without a GPU nothing changes. */
void start_engine_for_routing(void);

/* The engine gives its device memory back once it has been idle for a while. Waits for that, and
 * returns false if it had happened already. */
bool wait_for_idle_engine(void);

enum routing { MUST_OFFLOAD, MAY_FORWARD };

/* Applies a list like "LUGE_BLOCK=512 LUGE_MEMORY=4G", or only checks it if the context is null.
 * If it cannot be timed, says why on stderr. */
bool set_variant(luge_context *, const char *variant, enum routing);

/* Makes every call offload or fail. A null context stands for the environment, which must be set
 * before any other use of luge. */
bool force_offloading(luge_context *);

/* What the environment's LUGE_DEVICES asks for. */
enum device_kind devices_in_environment(void);
#endif
