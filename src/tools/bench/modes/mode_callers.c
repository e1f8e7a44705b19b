/* luge bench --callers: the same calls from one thread, and from several at once. */
#include "os/clock.h"
#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/modes/modes.h"
#include "tools/measure/lapack.h"
#include "tools/measure/parallel.h"
#include "tools/measure/proc.h"
#include "tools/message.h"

#include <err.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS_PER_THREAD = 8 };

static const struct column columns[] = {
    {"routine", "routine", -12, 0},
    {"n", "n", 6, 0},
    {"calls", "calls", 6, 0},
    {"threads", "threads", 8, 0},
    {"one_thread_seconds", "one thread", 11, 4},
    {"seconds", "all threads", 12, 4},
    {"speedup", "x", 6, 2},
    {0},
};

struct calls {
    int64_t count;
    struct problem *problems; /* and after `count` of them, one that keeps the input */
    _Atomic int64_t next;
    atomic_int infos;
};

static void *make_calls(void *context)
{
    struct calls *calls = context;
    const struct call_binding lapack = lapack_bind(luge_library(), calls->problems);
    for (int64_t i; (i = calls->next++) < calls->count;)
        calls->infos |= binding_run(&lapack, &calls->problems[i]);
    free(lapack.context);
    return NULL;
}

static void copy_input(void *context, int64_t begin, int64_t end)
{
    const struct calls *calls = context;
    const struct problem *input = &calls->problems[calls->count];
    for (int64_t i = begin; i < end; i++)
        memcpy(calls->problems[i].a.data, input->a.data, (size_t)problem_bytes(input));
}

static double time_calls(struct calls *calls, int64_t threads)
{
    parallel_for(calls->count, 1, copy_input, calls);
    calls->next = 0;
    const double start = clock_seconds();
    const struct threads callers = threads_start(threads, make_calls, calls);
    if (callers.count < threads)
        errx(EXIT_FAILURE, "cannot start %" PRId64 " threads", threads);
    threads_join(callers);
    return clock_seconds() - start;
}

/* The checks take so long that the engine goes idle, so each timing has its own warm-up. */
static double seconds_on(struct calls *calls, int64_t threads)
{
    time_calls(calls, threads);
    const double seconds = time_calls(calls, threads);
    for (int64_t i = 0; i < calls->count; i++)
        if (calls->infos != 0 ||
            !(residual_ratio(&calls->problems[i], SMALL_XA_MINUS_I, i) < RESIDUAL_LIMIT))
            errx(EXIT_FAILURE, "a call from %" PRId64 " threads gave a wrong result", threads);
    return seconds;
}

static void time_problem(struct bench *bench, const struct problem *shape)
{
    const int64_t threads = bench->options.callers;
    struct calls calls = {.count = CALLS_PER_THREAD * threads};
    if ((double)(calls.count + 1) * problem_bytes(shape) > host_bytes_available()) {
        warnx("order %" PRId64 " does not fit in host memory", shape->a.rows);
        return;
    }
    calls.problems = allocated(calloc((size_t)calls.count + 1, sizeof *calls.problems));
    for (int64_t i = 0; i <= calls.count; i++) {
        calls.problems[i] = *shape;
        problem_allocate(&calls.problems[i]);
    }
    problem_reset(&calls.problems[calls.count]);
    lapack_prepare(luge_library(), &calls.problems[calls.count]);
    struct pair best = {INFINITY, INFINITY};
    for (int64_t turn = 0; turn < bench->options.repeats; turn++) {
        best.without = fmin(best.without, seconds_on(&calls, 1));
        best.with = fmin(best.with, seconds_on(&calls, threads));
    }
    for (int64_t i = 0; i <= calls.count; i++)
        free(calls.problems[i].a.data);
    free(calls.problems);

    char name[32];
    snprintf(name, sizeof name, "%c%s", shape->a.type->letter, tasks[shape->task].name);
    report_text(&bench->report, name);
    const double numbers[] = {(double)shape->a.rows, (double)calls.count, (double)threads,
                              best.without,          best.with,           best.without / best.with};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        report_number(&bench->report, numbers[i]);
}

void mode_callers(struct bench *bench)
{
    list_default(&bench->options.sizes, "2048", NULL);
    if (!force_offloading(NULL))
        exit(EXIT_FAILURE);
    report_heading(&bench->report, columns);
    for (int64_t number = 0; number < problem_count(&bench->options); number++) {
        const struct problem problem = problem_numbered(&bench->options, number);
        time_problem(bench, &problem);
    }
}
