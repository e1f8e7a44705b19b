/* The two halves of a test: on host devices, and on the GPU. */
#ifndef LUGE_TESTING_SUPPORT_GPU_H
#define LUGE_TESTING_SUPPORT_GPU_H
#include <stdbool.h>

/* Why this build cannot be tested on a GPU here, or null if it can. It asks the driver and not
 * luge, so that a broken CUDA back end fails the tests instead of skipping them. */
const char *gpu_obstacle(void);

struct test_halves {
    const char *name;
    void (*run)(bool is_gpu, const void *context);
    const void *context;
    unsigned hang_seconds;
    bool is_host_only;
};

/* Runs each half that TEST_BACKEND allows in a process of its own, or reports why not. */
void run_halves(const struct test_halves *);
#endif
