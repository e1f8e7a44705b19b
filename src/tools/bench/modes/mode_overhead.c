/* luge bench --overhead: what luge costs a program that it cannot help, per call and per process.
 */
#include "os/clock.h"
#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/modes/modes.h"
#include "tools/commands.h"
#include "tools/measure/lapack.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Many short turns, taken alternately, give both sides the same chance of a quiet moment. */
enum { TURNS = 200, CALLS_PER_TURN = 5000 };

static const struct column columns[] = {
    {"cost", "cost", -16, 0},
    {"unit", "unit", -4, 0},
    {"without_luge", "without luge", 13, 3},
    {"with_luge", "with luge", 13, 3},
    {"added", "added", 13, 3},
    {"luge_speedup", "luge x", 7, 2},
    {0},
};

static double seconds_per_getrf(void *function)
{
    getrf_function *getrf = function;
    const int one = 1;
    double a = 2;
    int pivot = 0, info = -1;
    const double start = clock_seconds();
    for (int call = 0; call < CALLS_PER_TURN; call++)
        getrf(&one, &one, &a, &one, &pivot, &info);
    const double seconds = clock_seconds() - start;
    if (a != 2 || pivot != 1 || info != 0)
        errx(EXIT_FAILURE, "dgetrf gave a wrong result");
    return seconds / CALLS_PER_TURN;
}

static double seconds_per_gemm(void *function)
{
    void (*gemm)(const char *, const char *, const int *, const int *, const int *, const double *,
                 const double *, const int *, const double *, const int *, const double *, double *,
                 const int *) = function;
    const int one = 1;
    const double two = 2, zero = 0;
    double c = 0;
    const double start = clock_seconds();
    for (int call = 0; call < CALLS_PER_TURN; call++)
        gemm("N", "N", &one, &one, &one, &two, &two, &one, &two, &one, &zero, &c, &one);
    const double seconds = clock_seconds() - start;
    if (c != two * two * two)
        errx(EXIT_FAILURE, "dgemm gave a wrong result");
    return seconds / CALLS_PER_TURN;
}

/* OpenBLAS is the only LAPACK in this process, so it is the one that luge forwards to. */
static struct pair time_calls(const char *name, double (*seconds_per_call)(void *function))
{
    char description[LINE_SIZE];
    if (!openblas_load(description, sizeof description))
        errx(EXIT_FAILURE, "OpenBLAS: %s", description);
    void *direct = symbol_in(openblas_library(), name),
         *forwarding = symbol_in(luge_library(), name);
    struct pair best = {INFINITY, INFINITY};
    for (int turn = 0; turn < TURNS; turn++) {
        best.without = fmin(best.without, seconds_per_call(direct));
        best.with = fmin(best.with, seconds_per_call(forwarding));
    }
    return best;
}

static double seconds_per_process(void)
{
    char name[] = "true", *arguments[] = {name, NULL};
    pid_t child = 0;
    int status = 0;
    const double start = clock_seconds();
    errno = posix_spawnp(&child, name, NULL, NULL, arguments, environ);
    if (errno != 0 || waitpid(child, &status, 0) < 0)
        err(EXIT_FAILURE, "cannot run '%s'", name);
    if (status != 0)
        errx(EXIT_FAILURE, "'%s' failed", name);
    return clock_seconds() - start;
}

static struct pair time_processes(void)
{
    struct pair best = {INFINITY, INFINITY};
    for (int turn = 0; turn < TURNS; turn++) {
        unsetenv("LD_PRELOAD");
        best.without = fmin(best.without, seconds_per_process());
        if (!preload_luge())
            exit(EXIT_FAILURE);
        best.with = fmin(best.with, seconds_per_process());
    }
    return best;
}

static void print_pair(struct report *report, const char *name, const char *unit, double scale,
                       struct pair seconds)
{
    report_text(report, name);
    report_text(report, unit);
    report_number(report, scale * seconds.without);
    report_number(report, scale * seconds.with);
    report_number(report, scale * (seconds.with - seconds.without));
    report_number(report, seconds.without / seconds.with);
}

void mode_overhead(struct bench *bench)
{
    struct settings settings;
    settings_from_environment(&settings);
    if (settings.min_size == 1 || *settings.log)
        errx(EXIT_FAILURE, "--overhead times a million forwarded calls: unset %s",
             *settings.log ? "LUGE_LOG" : "LUGE_MIN_SIZE");

    const struct pair processes = time_processes(),
                      calls = time_calls("dgetrf_", seconds_per_getrf);
    report_heading(&bench->report, columns);
    print_pair(&bench->report, "forwarded-call", "ns", 1e9, calls);
    print_pair(&bench->report, "forwarded-gemm", "ns", 1e9, time_calls("dgemm_", seconds_per_gemm));
    print_pair(&bench->report, "process-start", "ms", 1e3, processes);

    for (int64_t number = 0; number < problem_count(&bench->options); number++) {
        const struct problem problem = problem_numbered(&bench->options, number);
        char name[32];
        snprintf(name, sizeof name, "%c%s-%" PRId64, problem.a.type->letter,
                 tasks[problem.task].name, problem.a.rows);
        start_engine_for_routing();
        print_pair(&bench->report, name, "us", 1e6, paired_timing(&problem, &bench->options));
    }
}
