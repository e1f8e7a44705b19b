#include "testing/unit/engine/rig.h"

#include "backend/host/backend.h"
#include "testing/support/gpu.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HANG_SECONDS = 900 };

struct job {
    const char *name;
    void (*suite)(struct rig *);
    bool is_gpu;
};

static void run_job(const void *argument)
{
    const struct job *job = argument;
    alarm(HANG_SECONDS);
    const char *obstacle = job->is_gpu ? gpu_obstacle() : NULL;
    if (obstacle) {
        const bool demanded = test_variable("TEST_BACKEND", NULL) != NULL;
        tap_check(!demanded, "%s on the GPU%s %s", job->name, demanded ? ":" : " # SKIP", obstacle);
        return;
    }
    struct rig *rig = allocate(1, sizeof *rig);
    rig->executor.node = &rig->node;
    rig->name = job->is_gpu ? "gpu" : "host";
    rig->is_gpu = job->is_gpu;
    rig->random = strtoull(test_variable("TEST_SEED", "0"), NULL, 10);
    rig_use_devices(rig, 1);
    job->suite(rig);
    executor_close(&rig->executor);
    topology_close(rig->node.topology);
    free(rig);
}

static void run_allowed(const char *name, void (*suite)(struct rig *), bool has_gpu_half)
{
    const char *only = test_variable("TEST_BACKEND", NULL);
    const bool on_host = !only || strcmp(only, "host") == 0;
    const bool on_gpu = !only || strcmp(only, "gpu") == 0;
    /* Not the user's tuning file, nor the site's. */
    tuning_site_directory = "/dev/null";
    setenv("XDG_CONFIG_HOME", "/dev/null", true); /* NOLINT(concurrency-mt-unsafe): one thread */
    openblas_set_num_threads(1); /* its idle threads would spin on the engine's cores */
    if (on_host)
        tap_in_child(name, run_job, &(struct job){name, suite, false});
    if (on_gpu && has_gpu_half)
        tap_in_child(name, run_job, &(struct job){name, suite, true});
    if (!on_host && !on_gpu)
        tap_check(false, "TEST_BACKEND=%s: expected host or gpu", only);
    else if (!on_host && !has_gpu_half)
        tap_skip(name, "has no GPU half");
}

void run_on_rigs(const char *name, void (*suite)(struct rig *))
{
    run_allowed(name, suite, true);
}

void run_on_host_rig(const char *name, void (*suite)(struct rig *))
{
    run_allowed(name, suite, false);
}

void rig_use_devices(struct rig *rig, int count)
{
    rig->settings.devices =
        (struct device_list){rig->is_gpu ? DEVICES_CUDA : DEVICES_HOST, .count = count};
}

void rig_open(struct rig *rig)
{
    if (executor_open(&rig->executor, &rig->settings))
        return;
    tap_note("cannot open the devices: %s", rig->executor.monitor.detail);
    abort();
}

void rig_share_gpu(struct rig *rig, int gpu)
{
    assert(!rig->is_gpu);
    rig_open(rig);
    for (int d = 0; d < rig->node.backend->devices; d++)
        rig->node.backend->facts[d].gpu = gpu;
}

void rig_arm_failure(struct rig *rig, int64_t count)
{
    rig_open(rig);
    arenas_release(&rig->executor.arenas);
    rig->settings.schedule = rig_draw(rig, 0, INT32_MAX);
    host_backend_fail_at(rig->executor.handle, count);
}

void rig_disarm_failure(struct rig *rig)
{
    if (rig->executor.handle)
        host_backend_fail_at(rig->executor.handle, 0);
}

int64_t rig_draw(struct rig *rig, int64_t low, int64_t high)
{
    return random_integer(&rig->random, low, high);
}
