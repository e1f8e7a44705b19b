#include "testing/support/backend.h"

#include "testing/support/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HANG_SECONDS = 600 };

static const struct backend backends[] = {
    {"host", false, {.entry = ENTRY_LAPACK, .devices = "host,host,host", .block = 8}},
    {"gpu", true, {.entry = ENTRY_LAPACK, .devices = "0,0,0", .block = 8}},
};

struct suite {
    void (*run)(const struct backend *);
    char log_path[sizeof P_tmpdir "/luge-test-XXXXXX"];
};

/* NOLINTBEGIN(concurrency-mt-unsafe): the environment changes only before luge is loaded */
static void run_suite(bool is_gpu, const void *context)
{
    const struct suite *suite = context;
    const struct backend *backend = &backends[is_gpu];
    char block[24];
    snprintf(block, sizeof block, "%d", backend->environment.block);
    setenv("LUGE_DEVICES", backend->environment.devices, true);
    setenv("LUGE_BLOCK", block, true);
    setenv("LUGE_MIN_SIZE", "1", true);
    setenv("LUGE_STRICT", "1", true);
    setenv("LUGE_LOG", suite->log_path, true);
    unsetenv("LUGE_MEMORY");
    if (truncate(suite->log_path, 0) != 0) /* the other half has used it */
        abort();
    call_log_follow(suite->log_path);
    suite->run(backend);
}
/* NOLINTEND(concurrency-mt-unsafe) */

void run_on_backends(const char *name, void (*run)(const struct backend *))
{
    struct suite suite = {run, P_tmpdir "/luge-test-XXXXXX"};
    close(mkstemp(suite.log_path));
    run_halves(&(struct test_halves){name, run_suite, &suite, .hang_seconds = HANG_SECONDS});
    unlink(suite.log_path);
}
