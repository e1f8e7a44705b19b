/* Runs the same tests on the host back end and on the GPU. */
#ifndef LUGE_TESTING_SUPPORT_BACKEND_H
#define LUGE_TESTING_SUPPORT_BACKEND_H
#include "testing/support/route.h"

struct backend {
    const char *name; /* "host" or "gpu", as in TEST_BACKEND */
    bool is_gpu;
    struct route environment; /* the LAPACK names, as the process's environment routes them */
};

/* Calls `suite` once for each back end that TEST_BACKEND allows, in a process of its own that has
 * not loaded luge yet, with an environment that offloads and logs every call. */
void run_on_backends(const char *name, void (*suite)(const struct backend *));
#endif
