/* A way to solve a problem. To add one, write these steps and list it in implementation.c. */
#ifndef LUGE_TOOLS_BENCH_IMPLEMENTATION_H
#define LUGE_TOOLS_BENCH_IMPLEMENTATION_H
#include "tools/measure/binding.h"
#include "tools/measure/residual.h"

enum verdict { VERDICT_OK, VERDICT_SKIPPED, VERDICT_FAILED };

extern const char *const verdict_names[];

enum { ROUTE_SIZE = 16 };

/* One implementation at work on one problem. */
struct run {
    const struct implementation *implementation;
    struct problem problem;
    const char *devices; /* for luge: replaces the environment's LUGE_DEVICES, unless null */
    const char *variant; /* for luge: further settings, or "" */
    const struct inputs *inputs; /* of a batch */
    bool is_round_trip;          /* a batch on a GPU is timed by the host's clock */

    /* The implementation's own. */
    bool is_pinned;
    struct call_binding binding;
    void *state;

    /* A call may change these. */
    struct problem result; /* begins as the problem; no INFO is checked if this has none */
    double seconds;        /* if not NaN, replaces the time by the host's clock */
    char route[ROUTE_SIZE];

    enum verdict verdict;
    char reason[200]; /* why it was skipped or failed */
};

/* A step returns false after run_stop. Only `call` is timed, and it returns when the work is done.
 * The other steps are optional. `close` follows every `open`, even a failed one. */
struct implementation {
    const char *name;
    bool is_luge;   /* takes variants, and has its memory measured */
    bool needs_gpu; /* left out, unless asked for, where there is none; its batches are on GPU 0 */
    bool is_slow;   /* gets fewer calls on large problems, and only a part of a large batch */
    bool is_copy;   /* its result is the input */
    enum inverse_side inverse_side;
    bool (*has)(enum task); /* if set, it is left out of other tasks unless it is asked for */
    bool (*open)(struct run *);
    bool (*before_call)(struct run *); /* takes the input from the problem's arrays */
    bool (*call)(struct run *);
    bool (*after_call)(struct run *); /* puts the result there */
    void (*close)(struct run *);
};

/* Those of the second declaration need a build with CUDA. */
extern const struct implementation luge_as_dropped_in, luge_native, luge_batch, openblas;
extern const struct implementation luge_pinned, luge_resident, luge_resident_batch, cusolver,
    cusolver_pinned, cusolver_resident, cublasxt, cublasxt_pinning, cublas_batched, gpu_copy;

enum { BATCH_LUGE, BATCH_OPENBLAS, BATCH_RESIDENT, BATCH_CUBLAS, BATCH_COPY, BATCH_COUNT };
enum { MOST_IMPLEMENTATIONS = 9 };

/* Each ends with null. In the first, each peer follows the luge that it is compared with. */
extern const struct implementation *const dense_implementations[MOST_IMPLEMENTATIONS + 1];
extern const struct implementation *const batch_implementations[MOST_IMPLEMENTATIONS + 1];

/* Records why the run ends, unless it has ended already, and returns false. */
__attribute__((format(printf, 3, 4))) bool run_stop(struct run *, enum verdict,
                                                    const char *reason_format, ...);

/* Keeps the binding, and skips the run if its library lacks the task. */
bool run_bind(struct run *, struct call_binding);

bool run_open(struct run *);
void run_close(struct run *);
#endif
