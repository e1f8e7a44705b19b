/* One call from start to finish: plan it, reserve its memory, run it, report. */
#ifndef LUGE_ENGINE_RUN_H
#define LUGE_ENGINE_RUN_H
#include "engine/executor.h"
#include "front/engine_abi.h"

/* Opens the executor if it must, and closes it if a device failed. */
void run_call(struct executor *, const struct call *, const struct settings *, struct outcome *);

/* The three parts of that. If run_begin fails, the outcome is complete and the others are not
 * called. Between the two ends, failures are in the monitor alone. */
bool run_begin(struct executor *, const struct call *, const struct settings *, struct outcome *);
void run_prepared(struct executor *, const struct call *, const struct settings *,
                  struct outcome *);
void run_end(struct executor *, struct outcome *);

/* What the call overwrites in host memory. The rest are left empty. */
void run_list_overwritten(const struct call *, struct region arrays[UNDO_ARRAYS]);

/* Opens the executor's undo copy for that, or fails the call if there is no room for it.
 * After a failure run_end puts the input back. */
bool run_keep_input(struct executor *, const struct call *);

/* The devices that a plan has chosen. */
void outcome_take_devices(struct outcome *, const struct executor *, const int *device,
                          int devices);

/* The status, its detail, and whether anything was committed. */
void outcome_take_verdict(struct outcome *, const struct monitor *);

/* Fails a call whose arrays are on a GPU that the settings leave out. */
void refuse_gpu(struct monitor *, int gpu);

/* A batch on any thread, with no executor. False, with nothing done, if it needs one. */
bool run_batch_directly(const struct call *, const struct settings *, struct outcome *);

/* As run_call, for any batch. */
void run_batch(struct executor *, const struct call *, const struct settings *, struct outcome *);

/* Between the two ends: runs one large member of a batch as a call of its own, INFO and all.
 * `device` is on the GPU that holds any of its arrays. The outcome gets the figures for the log,
 * and the monitor any failure. Returns whether the member is finished. */
bool batch_looped_run(struct executor *, int device, const struct call *, const struct settings *,
                      struct outcome *);
#endif
