/* A rank that takes all the memory that it may on the only visible GPU, and solves a system in it.
 * It holds on to that memory while the command in its arguments runs. */
#include "backend/cuda/context.h"
#include "engine/executor.h"
#include "testing/unit/engine/fixture.h"

#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static struct fixture fixture[1] = {{.name = "holder"}};
    static struct node node;
    static struct executor executor = EXECUTOR_ON(&node);
    static const struct settings settings = {.is_untuned = true};
    if (!executor_prepare(&executor, &settings, -1))
        errx(EXIT_FAILURE, "%s", executor.monitor.detail);
    const bool is_early = context_identity(0) != 0;
    if (!executor_open(&executor, &settings))
        errx(EXIT_FAILURE, "%s", executor.monitor.detail);
    const int64_t bytes = arenas_allowance(&executor.arenas, 0, settings.memory);
    const bool holds = arenas_reserve(&executor.arenas, 0, bytes) != NULL;

    fixture_load(fixture, (struct problem_spec){ROUTINE_GESV, PRECISION_D, 300, 300, 2, .seed = 1});
    run_call(&executor, &fixture->call, &settings, &fixture->outcome);
    printf("early_context=%d held=%d solved=%d percent=%d\n", is_early, holds,
           fixture_is_solved(fixture), (int)(100 * bytes / node.backend->facts[0].total_bytes));
    fflush(stdout);

    pid_t child = 0;
    int status = 0;
    if (argc > 1 && (posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) != 0 ||
                     waitpid(child, &status, 0) != child))
        status = -1;
    executor_close(&executor);
    return status != 0;
}
