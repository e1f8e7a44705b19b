/* What a function under one of LAPACK's names does, learnt from one call of order 1. */
#ifndef LUGE_FRONT_PROVIDER_PROBE_H
#define LUGE_FRONT_PROVIDER_PROBE_H
#include "front/provider/symbol.h"

#include <stdatomic.h>

struct probe {
    void *function;
    struct symbol symbol;
    bool comes_back;          /* to luge, under the same name: it is a wrapper or a switch */
    enum integer_width width; /* of INFO; unknown if it set none, as LAPACKE does not */
    bool returns_double;
    struct probe *next;
};

/* A function that `is_kept` loaded is called only once. Signals must be blocked. */
struct probe probe_function(void *function, const struct symbol *, bool is_kept);

/* BLAS has no INFO, so its width is learnt from the Fortran ?scal beside the function. */
enum integer_width probe_scal(void *function, const struct scalar *);

/* The innermost of this thread's probes, or null. The other TLS models would add the dynamic linker
 * to libluge.so's dependencies. */
extern _Thread_local struct probe *probe_current __attribute__((tls_model("initial-exec")));

/* On any thread. No call takes a short cut meanwhile. */
extern __attribute__((visibility("hidden"))) atomic_int probes_running;

/* For each call that reaches luge. True if it is a probe that has come back, and must do nothing.
 */
bool probe_catch(const struct symbol *);
#endif
