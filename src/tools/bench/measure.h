/* Takes one trial through its runs: fresh input, the timed call, the check. */
#ifndef LUGE_TOOLS_BENCH_MEASURE_H
#define LUGE_TOOLS_BENCH_MEASURE_H
#include "tools/bench/contender.h"
#include "tools/bench/energy.h"
#include "tools/bench/memory_watch.h"

#include <math.h>

struct method {
    bool warms_up; /* with one more run, first, that is neither timed nor checked */
    int64_t repeats;
    int64_t earlier_runs; /* of the trial, so that each has a check of its own */
    bool watches_memory;  /* during the first run */
};

/* Each is NaN if it was not measured. */
struct figures {
    double seconds;           /* the best of the timed runs, if all were right */
    double residual;          /* the worst */
    struct memory_use extra;  /* beyond what the benchmark itself holds */
    struct energy_use energy; /* of the best run */
};

static const struct figures no_figures = {NAN, NAN, {NAN, NAN}, {NAN, NAN, NAN}};

/* OpenBLAS's threads spin for a while after a call, on the cores that the next contender needs. */
void wait_for_quiet(void);

/* The trial's verdict tells how it went. */
struct figures measure(struct trial *trial, struct method method);

/* The same for several trials, a run of each in turn, so that a machine whose speed drifts favours
 * none. Memory is not watched. */
void measure_in_turns(struct trial *trials, int count, struct method method,
                      struct figures *figures);
#endif
