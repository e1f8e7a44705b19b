/* Where a batch lies while it is timed: in malloc memory, or on GPU 0. */
#ifndef LUGE_TOOLS_BENCH_MEMORY_SPACE_H
#define LUGE_TOOLS_BENCH_MEMORY_SPACE_H
#include "tools/bench/inputs.h"
#include "tools/bench/sample.h"

/* One block, reserved once, that every batch takes its turn in. A step returns false after
 * run_stop, and otherwise when its work is done. */
struct memory_space {
    double (*bytes_available)(void);
    double (*bytes_needed)(const struct problem *batch);
    bool (*open)(struct run *, size_t bytes);
    void (*close)(struct run *);

    bool (*place)(struct run *);   /* gives the problem memory, for as long as its inputs last */
    bool (*restore)(struct run *); /* writes the input */
    bool (*gather)(struct run *, const struct batch_sample *); /* from the result */
};

extern const struct memory_space host_space, gpu_space;

const struct memory_space *memory_space_of(const struct implementation *);

/* After a call on the host: restores what that has changed, on the calling thread alone. */
void host_space_refresh(const struct run *);
#endif
