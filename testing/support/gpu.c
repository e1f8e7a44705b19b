#include "testing/support/gpu.h"

#include "config.h"
#include "testing/support/expect.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

const char *gpu_obstacle(void)
{
#ifdef LUGE_WITH_CUDA
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return "no NVIDIA driver";
    int (*const start)(unsigned) = dlsym(driver, "cuInit");
    return start(0) == 0 ? NULL : "the NVIDIA driver finds no GPU";
#else
    return "built without CUDA";
#endif
}

static void run_half(const struct test_halves *halves, bool is_gpu)
{
    alarm(halves->hang_seconds);
    const char *obstacle = is_gpu ? gpu_obstacle() : NULL;
    const bool is_demanded = test_variable("TEST_BACKEND", NULL) != NULL;
    if (obstacle)
        tap_check(!is_demanded, "%s on the GPU%s %s", halves->name, is_demanded ? ":" : " # SKIP",
                  obstacle);
    else
        halves->run(is_gpu, halves->context);
    if (expect_forget() > 0)
        tap_check(false, "%s: complaints that no test has counted", halves->name);
}

static void run_on_host(const void *halves)
{
    run_half(halves, false);
}

static void run_on_gpu(const void *halves)
{
    run_half(halves, true);
}

void run_halves(const struct test_halves *halves)
{
    const char *only = test_variable("TEST_BACKEND", NULL);
    const bool on_host = !only || strcmp(only, "host") == 0;
    const bool on_gpu = !only || strcmp(only, "gpu") == 0;
    if (on_host)
        tap_in_child(halves->name, run_on_host, halves);
    if (on_gpu && !halves->is_host_only)
        tap_in_child(halves->name, run_on_gpu, halves);
    if (!on_host && !on_gpu)
        tap_check(false, "TEST_BACKEND=%s: expected host or gpu", only);
    else if (!on_host && halves->is_host_only)
        tap_skip(halves->name, "has no GPU half");
}
