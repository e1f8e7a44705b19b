/* luge on arrays in malloc memory. */
#include "tools/bench/implementations/with_luge.h"

#include "front/engine_loader.h"
#include "os/clock.h"
#include "tools/measure/lapack.h"
#include "tools/message.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The engine's two idle seconds, and time to free a large arena. */
static const double RELEASE_SECONDS = 2.25;

/* Large enough to need a GEMM with a small LUGE_BLOCK, and too small to need much memory. */
enum { STARTING_ORDER = 64 };

static double time_of_last_call = -INFINITY; /* on a single matrix */

void *luge_library(void)
{
    static void *library;
    char *path = library ? NULL : library_sibling(BLAS_FILE);
    if (path)
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!library)
        errx(EXIT_FAILURE, "cannot find %s", BLAS_FILE);
    return library;
}

void start_engine_for_routing(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    luge_context *context = allocated(luge_context_create());
    double a = 2;
    int32_t pivot = 0;
    luge_context_set(context, "LUGE_MIN_SIZE", "1");
    luge_dgetrf(context, 1, 1, &a, 1, &pivot);
    luge_context_destroy(context);
}

bool wait_for_idle_engine(void)
{
    const double seconds = time_of_last_call + RELEASE_SECONDS - clock_seconds();
    if (seconds > 0)
        usleep((useconds_t)(1e6 * seconds));
    return seconds > 0;
}

static bool open_context(struct run *run, const call_table calls, enum routing routing)
{
    luge_context *context = allocated(luge_context_create());
    char prefix[] = "luge_?";
    *strchr(prefix, '?') = run->problem.a.type->letter;
    if (!run_bind(run, binding_of(RTLD_DEFAULT, prefix, calls[run->problem.task], "", context)))
        return false;
    return ((!run->devices || luge_context_set(context, "LUGE_DEVICES", run->devices) == 0) &&
            (routing == MAY_FORWARD || force_offloading(context)) &&
            set_variant(context, run->variant, routing)) ||
           run_stop(run, VERDICT_FAILED, "%s", luge_strerror(LUGE_ERROR_SETTING));
}

bool call_luge_on(struct run *run, const struct problem *problem)
{
    const int result = binding_run(&run->binding, problem);
    if (run->binding.calls == luge_calls[problem->task])
        run->result.info = NULL; /* it is the result */
    if (!problem->is_batch)
        time_of_last_call = clock_seconds();
    return result == 0 ||
           run_stop(run, VERDICT_FAILED, "result %d: %s", result, luge_strerror(result));
}

bool call_luge(struct run *run)
{
    return call_luge_on(run, &run->problem);
}

void close_luge(struct run *run)
{
    luge_context_destroy(run->binding.context);
}

/* A tiny call opens the devices, which is to luge what creating a handle is to cuSOLVER. */
bool open_luge(struct run *run)
{
    if (!open_context(run, luge_calls, MUST_OFFLOAD))
        return false;
    const struct view a = run->problem.a;
    struct problem tiny =
        problem_of(run->problem.task, a.type, min64(a.rows, STARTING_ORDER), 1, 0);
    problem_allocate(&tiny);
    problem_reset(&tiny);
    const bool worked = call_luge_on(run, &tiny);
    free(tiny.a.data);
    return worked;
}

const struct implementation luge_native = {"luge", .is_luge = true, .open = open_luge,
                                           .call = call_luge, .close = close_luge};

static bool needs_context(const struct run *run)
{
    return run->devices || *run->variant || tasks[run->problem.task].is_native ||
           tasks[run->problem.task].suits_cpu;
}

/* By LAPACK's names where it can, which relies on force_offloading in the environment. */
static bool open_dropped_in(struct run *run)
{
    const bool is_open = open_luge(run);
    if (is_open && tasks[run->problem.task].suits_cpu && !run->devices)
        luge_context_set(run->binding.context, "LUGE_MIN_SIZE", "auto");
    if (needs_context(run))
        return is_open;
    close_luge(run);
    return run_bind(run, lapack_bind(luge_library(), &run->problem)) && is_open;
}

static bool call_dropped_in(struct run *run)
{
    if (needs_context(run))
        return call_luge(run);
    const int info = binding_run(&run->binding, &run->problem);
    time_of_last_call = clock_seconds();
    return info == 0 || run_stop(run, VERDICT_FAILED, "INFO is %d", info);
}

static void close_dropped_in(struct run *run)
{
    if (needs_context(run))
        close_luge(run);
    else
        free(run->binding.context);
}

const struct implementation luge_as_dropped_in = {"luge", .is_luge = true, .open = open_dropped_in,
                                                  .call = call_dropped_in,
                                                  .close = close_dropped_in};

/* Programs do not hand a lone ?getc2 over as a batch. */
bool open_luge_batch(struct run *run)
{
    const bool is_lone = run->problem.task == TASK_GETC2 && run->problem.count == 1;
    return open_context(run, is_lone ? luge_calls : luge_batch_calls, MAY_FORWARD);
}

/* The first call is logged to a file in memory to learn its route, unless the log is the user's.
 * The run's state is that file until the route has been read. */
static bool open_logged_batch(struct run *run)
{
    static int file = -1; /* stays open, since luge adds a summary at exit */
    start_engine_for_routing();
    if (!open_luge_batch(run))
        return false;
    if (file < 0)
        file = memfd_create("luge-log", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (!getenv("LUGE_LOG") && !strstr(run->variant, "LUGE_LOG") && access(path, W_OK) == 0 &&
        ftruncate(file, 0) == 0 && luge_context_set(run->binding.context, "LUGE_LOG", path) == 0)
        run->state = &file;
    return true;
}

static bool read_route(struct run *run)
{
    const int *file = run->state;
    if (!file)
        return true;
    char line[LINE_SIZE] = "";
    const char *key = pread(*file, line, sizeof line - 1, 0) > 0 ? strstr(line, " route=") : NULL;
    if (key)
        sscanf(key, " route=%15[a-z-]", run->route);
    run_close(run);
    return open_luge_batch(run);
}

const struct implementation luge_batch = {"luge",
                                          .is_luge = true,
                                          .open = open_logged_batch,
                                          .call = call_luge,
                                          .after_call = read_route,
                                          .close = close_luge};
