#include "tools/bench/overhead.h"

#include "os/clock.h"
#include "settings/settings.h"
#include "tools/bench/rivalry.h"
#include "tools/bench/table.h"
#include "tools/bench/with_luge.h"
#include "tools/bench/with_openblas.h"
#include "tools/message.h"
#include "tools/preload.h"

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

static const struct table_column columns[] = {
    {"cost", "cost", -16, 0},
    {"unit", "unit", -4, 0},
    {"without_luge", "without luge", 13, 3},
    {"with_luge", "with luge", 13, 3},
    {"added", "added", 13, 3},
    {"luge_speedup", "luge x", 7, 2},
    {0},
};

static double seconds_per_call(getrf_function *getrf)
{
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

/* OpenBLAS is the only LAPACK in this process, so it is the one that luge forwards to. */
static struct pair time_calls(void)
{
    char description[LINE_SIZE];
    if (!openblas_load(description, sizeof description))
        errx(EXIT_FAILURE, "OpenBLAS: %s", description);
    getrf_function *direct = lapack_in(openblas_library(), &scalars[PRECISION_D]).getrf;
    getrf_function *forwarding = lapack_in(luge_library(), &scalars[PRECISION_D]).getrf;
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

static void print_pair(struct table *table, const char *name, const char *unit, double scale,
                       struct pair seconds)
{
    table_text(table, name);
    table_text(table, unit);
    table_number(table, scale * seconds.without);
    table_number(table, scale * seconds.with);
    table_number(table, scale * (seconds.with - seconds.without));
    table_number(table, seconds.without / seconds.with);
}

static void print_sizes(struct table *table, enum lapack_name routine, const struct scalar *type,
                        const struct options *options)
{
    for (int s = 0; s < options->sizes.count; s++) {
        const int64_t n = options->sizes.item[s];
        char name[32];
        snprintf(name, sizeof name, "%c%s-%" PRId64, type->letter, lapack_name(routine), n);
        print_pair(table, name, "us", 1e6, time_rivals(routine, type, n, options));
    }
}

void report_overhead(const struct options *options)
{
    struct settings settings;
    settings_from_environment(&settings);
    if (settings.min_size == 1 || *settings.log)
        errx(EXIT_FAILURE, "--overhead times a million forwarded calls: unset %s",
             *settings.log ? "LUGE_LOG" : "LUGE_MIN_SIZE");

    const struct pair processes = time_processes(), calls = time_calls();
    struct table table = {columns, options->is_csv, 0};
    table_heading(&table);
    print_pair(&table, "forwarded-call", "ns", 1e9, calls);
    print_pair(&table, "process-start", "ms", 1e3, processes);

    if (options->sizes.count > 0)
        start_engine_for_routing();
    for (int p = 0; p < options->precisions.count; p++)
        for (int t = 0; t < options->tasks.count; t++)
            print_sizes(&table, (enum lapack_name)options->tasks.item[t],
                        &scalars[options->precisions.item[p]], options);
}
