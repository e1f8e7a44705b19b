/* Takes a run through its calls: fresh input, the timed call, the check. The run's verdict tells
 * how it went. */
#ifndef LUGE_TOOLS_BENCH_TIMING_H
#define LUGE_TOOLS_BENCH_TIMING_H
#include "tools/bench/energy.h"
#include "tools/bench/implementation.h"
#include "tools/bench/memory_watch.h"
#include "tools/bench/options.h"

#include <math.h>

/* Each is NaN if it was not measured. */
struct figures {
    double seconds;           /* of the best call, for all the members, if every call was right */
    double residual;          /* the worst */
    double members;           /* of a batch, that were timed */
    struct memory_use extra;  /* beyond what the benchmark itself holds */
    struct energy_use energy; /* of the best call */
};

static const struct figures no_figures = {NAN, NAN, NAN, {NAN, NAN}, {NAN, NAN, NAN}};

/* OpenBLAS's threads spin for a while after a call, on the cores that the next call needs. */
void wait_for_quiet(void);

/* One call of an open run, on the input that is in place. `meter` and `peak` may be null. */
struct figures time_call(struct run *, struct energy_meter *meter, struct memory_use *peak);

/* A single matrix. */
struct figures time_single(struct run *, const struct options *, bool watches_memory);

/* The same for several runs, a call of each in turn, so that a machine whose speed drifts favours
 * none. */
void time_in_turns(struct run *runs, int count, const struct options *, struct figures *figures);

/* A batch that has its place in a memory space. */
struct figures time_batch(struct run *, const struct options *);
#endif
