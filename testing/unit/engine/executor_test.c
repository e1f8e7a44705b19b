/* Two executors on one node, each with its driver thread, against the bits of calls made alone. */
#include "backend/host/backend.h"
#include "engine/run.h"
#include "linalg/algorithms.h"
#include "testing/support/tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 48, HANG_SECONDS = 120 };

struct arrays {
    double a[N * N], b[N * N];
    int32_t pivots[N];
};

static struct node node;
static struct job {
    struct executor executor;
    enum routine routine;
    struct settings settings;
    int calls;
    bool meets;         /* the other job, in mid-call */
    int64_t failing_at; /* the operation after that, or 0 */
    bool is_right;
    int side; /* of the executor that the engine chose */
    struct arrays input, work, expected;
} jobs[2] = {{EXECUTOR_ON(&node), .routine = ROUTINE_GESV},
             {EXECUTOR_ON(&node), .routine = ROUTINE_GEINV}};

static pthread_barrier_t meeting;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
device_algorithm __real_algorithm_run, __wrap_algorithm_run;
struct method __wrap_algorithm_run(struct workspace *work, const struct call *call)
{
    const struct job *job = &jobs[work->machine->monitor == &jobs[1].executor.monitor];
    if (job->meets)
        pthread_barrier_wait(&meeting);
    host_backend_fail_at(job->executor.handle, job->failing_at);
    return __real_algorithm_run(work, call);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void serve(struct executor *executor, void *context)
{
    struct job *job = context;
    const struct scalar *type = &scalars[PRECISION_D];
    struct arrays *work = &job->work;
    const struct call call = call_of(job->routine, view_of(type, work->a, N, N, N),
                                     view_of(type, work->b, N, N, N), work->pivots);
    struct outcome outcome;
    *work = job->input;
    job->settings.schedule++;
    executor_begin_trace(executor, &job->settings);
    run_call(executor, &call, &job->settings, &outcome);
    executor_end_trace(executor);
    job->is_right &= outcome.status == (job->failing_at ? STATUS_DEVICE_FAILED : STATUS_OK) &&
                     (job->failing_at || outcome.devices == job->settings.devices.count);
}

static void call_once(struct job *job)
{
    char detail[STATUS_DETAIL_SIZE];
    if (driver_run_on(&job->executor, serve, job, detail) != STATUS_OK)
        job->is_right = false;
}

static void *call_repeatedly(void *context)
{
    struct job *job = context;
    for (int c = 0; c < job->calls; c++) {
        call_once(job);
        const void *expected = job->failing_at ? &job->input : &job->expected;
        job->is_right &= memcmp((void *)&job->work, expected, sizeof job->work) == 0;
    }
    return NULL;
}

static bool are_both_right(int calls, bool meet)
{
    pthread_t thread[2];
    for (int j = 0; j < 2; j++) {
        jobs[j].calls = calls;
        jobs[j].meets = meet;
        if (pthread_create(&thread[j], NULL, call_repeatedly, &jobs[j]) != 0)
            abort();
    }
    for (int j = 0; j < 2; j++)
        pthread_join(thread[j], NULL);
    return jobs[0].is_right && jobs[1].is_right;
}

static void set_up(struct job *job, int devices, int threads)
{
    job->settings = (struct settings){{DEVICES_HOST, .count = devices},
                                      .block = 8,
                                      .threads = threads,
                                      .panel = job == jobs ? PANEL_CPU : PANEL_GPU,
                                      .is_untuned = true};
    unsigned seed = job->routine;
    for (int i = 0; i < N * N; i++) {
        job->input.a[i] = rand_r(&seed) / (double)RAND_MAX - 0.5;
        job->input.b[i] = rand_r(&seed) / (double)RAND_MAX - 0.5;
    }
    job->meets = false;
    job->is_right = true;
    call_once(job);
    job->expected = job->work;
}

static void check_timeline(void)
{
    char path[] = "/tmp/luge-executors-XXXXXX", line[256];
    FILE *file = fdopen(mkstemp(path), "r");
    for (int j = 0; j < 2; j++)
        memcpy(jobs[j].settings.trace, path, sizeof path);
    const bool are_right = are_both_right(2, true);
    int cpus = 0;
    while (file && fgets(line, sizeof line, file))
        cpus += strstr(line, "CPU of process") != NULL;
    tap_check(are_right && cpus == 2 && strcmp(line, "]\n") == 0, "each has tracks in a timeline");
    if (file)
        fclose(file);
    unlink(path);
}

/* Each call waits for the other, so they must be running at once. */
static void serve_beside(struct executor *executor, void *context)
{
    struct job *job = context;
    pthread_barrier_wait(&meeting);
    job->side = executor->side;
    serve(executor, job);
}

static void *call_beside(void *context)
{
    char detail[STATUS_DETAIL_SIZE];
    struct job *job = context;
    job->is_right &= driver_run_beside(2, serve_beside, job, detail) == STATUS_OK &&
                     memcmp((void *)&job->work, (void *)&job->expected, sizeof job->work) == 0;
    return NULL;
}

static void check_side_by_side(void)
{
    pthread_t thread[2];
    set_up(&jobs[0], 2, 8);
    set_up(&jobs[1], 2, 8);
    for (int j = 0; j < 2; j++)
        if (pthread_create(&thread[j], NULL, call_beside, &jobs[j]) != 0)
            abort();
    for (int j = 0; j < 2; j++)
        pthread_join(thread[j], NULL);
    tap_check(jobs[0].is_right && jobs[1].is_right && jobs[0].side + jobs[1].side == 1,
              "a call that finds another under way runs beside it, and gets the same bits");

    struct call call = call_shaped(ROUTINE_GETRF, &scalars[PRECISION_D], N, N, 0);
    struct settings capped = jobs[1].settings;
    capped.memory.bytes = 1 << 20;
    const int small = driver_calls_at_once(&call, &jobs[1].settings),
              under_cap = driver_calls_at_once(&call, &capped);
    call = call_shaped(ROUTINE_GETRF, call.type, 16384, 16384, 0);
    tap_check(small == 4 && under_cap == 1 && driver_calls_at_once(&call, &jobs[1].settings) == 1,
              "eight threads serve four calls at once, unless those are large or memory is capped");
}

int main(void)
{
    alarm(HANG_SECONDS);
    pthread_barrier_init(&meeting, NULL, 2);
    set_up(&jobs[0], 2, 2);
    set_up(&jobs[1], 2, 2);
    tap_check(are_both_right(4, true), "two calls at the same time get the bits of lone ones");
    for (int round = 0; round < 6; round++) {
        struct job *job = &jobs[round % 2];
        job->failing_at = 1 + 30 * round;
        tap_check(are_both_right(1, true), "executor %d fails at operation %d, and only it",
                  round % 2, (int)job->failing_at);
        job->failing_at = 0;
    }
    tap_check(are_both_right(2, true), "and then both work again");
    check_timeline();

    set_up(&jobs[0], 2, 2);
    set_up(&jobs[1], 3, 3);
    tap_check(are_both_right(8, false), "calls that need the node reopened wait for each other");
    check_side_by_side();
    return tap_finish();
}
