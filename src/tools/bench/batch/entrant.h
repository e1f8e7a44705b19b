/* The contenders of --batch, and the two kinds of memory that they work in. */
#ifndef LUGE_TOOLS_BENCH_BATCH_ENTRANT_H
#define LUGE_TOOLS_BENCH_BATCH_ENTRANT_H
#include "tools/bench/batch/sample.h"
#include "tools/bench/contender.h"

/* One block, reserved once, that every workload takes its turn in. A step returns false after
 * trial_stop, and otherwise when its work is done. */
struct site {
    double (*bytes_available)(void);
    double (*bytes_needed)(const struct batch *workload);
    bool (*open)(struct trial *, size_t bytes);
    void (*close)(struct trial *);

    /* Gives the workload its memory, for as long as the pool lasts. */
    bool (*admit)(struct trial *, const struct pool *, struct batch *workload);
    /* Writes the input. */
    bool (*restore)(struct trial *, const struct pool *, const struct batch *workload);
    /* Fetches the sample's members and every INFO. */
    bool (*gather)(struct trial *, const struct batch *result, const struct sample *);
};

enum { ROUTE_SIZE = 16 };

/* One entrant at work on one workload. */
struct heat {
    struct trial trial; /* for its variant, state and verdict */
    enum batch_task task;
    struct batch work;
    bool is_round_trip; /* on a GPU, the time is the host's, from the call until the wait ends */

    /* A run may change these. */
    struct batch result; /* begins as `work`; no INFO is checked if that has no data */
    double seconds;      /* if not NaN, replaces the time of the whole run */
    char route[ROUTE_SIZE];
};

enum promise { PROMISES_LAPACKS_RESULT, PROMISES_EITHER_INVERSE, PROMISES_A_COPY };

/* Only `run` is timed. The other steps are optional; `close` follows every `open`. */
struct entrant {
    const char *name;
    const struct site *site;
    bool is_luge; /* takes variants */
    bool is_slow; /* may be timed on a part of the batch, and only once */
    enum promise promise;
    bool (*open)(struct heat *);
    bool (*run)(struct heat *);
    void (*after_run)(struct heat *);
    void (*close)(struct heat *);
};

enum role { ROLE_LUGE, ROLE_OPENBLAS, ROLE_RESIDENT, ROLE_CUBLAS, ROLE_COPY, ROLE_COUNT };

/* Ends with null, which a build without CUDA has from ROLE_RESIDENT on. */
extern const struct entrant *const entrants[ROLE_COUNT + 1];

extern const struct site host_site, gpu_site;

/* After a run on the host: restores what that has changed, on the calling thread alone. */
void host_site_refresh(const struct pool *, const struct batch *workload);

extern const struct entrant luge_on_host_batch, openblas_looped;
extern const struct entrant luge_on_resident_batch, cublas_batched, gpu_copy;
#endif
