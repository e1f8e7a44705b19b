#include "testing/support/backend.h"

#include "testing/support/call_log.h"
#include "testing/support/gpu.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HANG_SECONDS = 600 };

static const struct backend backends[] = {
    {"host", false, {.entry = ENTRY_LAPACK, .devices = "host,host,host", .block = 8}},
    {"gpu", true, {.entry = ENTRY_LAPACK, .devices = "0,0,0", .block = 8}},
};

struct job {
    const char *name;
    void (*suite)(const struct backend *);
    const struct backend *backend;
    const char *log_path;
    bool is_demanded;
};

/* NOLINTBEGIN(concurrency-mt-unsafe): the environment changes only before luge is loaded */
static void set_environment(const struct job *job)
{
    char block[24];
    snprintf(block, sizeof block, "%d", job->backend->environment.block);
    setenv("LUGE_DEVICES", job->backend->environment.devices, true);
    setenv("LUGE_BLOCK", block, true);
    setenv("LUGE_MIN_SIZE", "1", true);
    setenv("LUGE_STRICT", "1", true);
    setenv("LUGE_LOG", job->log_path, true);
    unsetenv("LUGE_MEMORY");
}
/* NOLINTEND(concurrency-mt-unsafe) */

static void run_job(const void *argument)
{
    const struct job *job = argument;
    alarm(HANG_SECONDS);
    const char *obstacle = job->backend->is_gpu ? gpu_obstacle() : NULL;
    if (obstacle) {
        tap_check(!job->is_demanded, "%s on the GPU%s %s", job->name,
                  job->is_demanded ? ":" : " # SKIP", obstacle);
        return;
    }
    set_environment(job);
    call_log_follow(job->log_path);
    job->suite(job->backend);
}

void run_on_backends(const char *name, void (*suite)(const struct backend *))
{
    const char *only = test_variable("TEST_BACKEND", NULL);
    bool ran = false;
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        if (only && strcmp(only, backends[i].name) != 0)
            continue;
        char log_path[] = P_tmpdir "/luge-test-XXXXXX";
        close(mkstemp(log_path));
        const struct job job = {name, suite, &backends[i], log_path, only != NULL};
        tap_in_child(name, run_job, &job);
        unlink(log_path);
        ran = true;
    }
    if (!ran)
        tap_check(false, "TEST_BACKEND=%s: expected host or gpu", only);
}
