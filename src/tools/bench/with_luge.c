#include "tools/bench/with_luge.h"

#include "luge.h"
#include "os/clock.h"
#include "tools/bench/with_lapack.h"
#include "tools/message.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The engine's two idle seconds, and time to free a large arena. */
#define RELEASE_SECONDS 2.25

/* Large enough to need a GEMM with a small LUGE_BLOCK, and too small to need much memory. */
enum { STARTING_ORDER = 64 };

static double time_of_last_call = -INFINITY;

static const char *const forced_to_one[] = {"LUGE_MIN_SIZE", "LUGE_STRICT"};
enum { FORCED_COUNT = sizeof forced_to_one / sizeof *forced_to_one };

static bool set_assignment(luge_context *context, char *name, enum routing routing)
{
    char *value = strchr(name, '=');
    if (!value) {
        warnx("expected NAME=VALUE, not '%s'", name);
        return false;
    }
    *value++ = '\0';
    const struct setting *setting = setting_named(name);
    if (!setting) {
        warnx("there is no setting '%s'; 'luge info' lists them", name);
        return false;
    }
    struct settings parsed = {0};
    if (!setting_parse(setting, value, &parsed)) {
        warnx("%s=%s: expected %s", name, value, setting->accepted);
        return false;
    }
    bool could_forward = parsed.devices.kind == DEVICES_NONE;
    for (int i = 0; i < FORCED_COUNT; i++)
        could_forward |= strcmp(setting->name, forced_to_one[i]) == 0;
    if (could_forward && routing == MUST_OFFLOAD) {
        warnx("cannot set %s=%s, as every timed call must be offloaded", name, value);
        return false;
    }
    return !context || luge_context_set(context, setting->name, value) == 0;
}

bool set_variant(luge_context *context, const char *variant, enum routing routing)
{
    static const char blanks[] = " \t\n";
    char *copy = allocated(strdup(variant)), *rest = NULL;
    char *word = strtok_r(copy, blanks, &rest);
    while (word && set_assignment(context, word, routing))
        word = strtok_r(NULL, blanks, &rest);
    const bool is_all_set = !word;
    free(copy);
    return is_all_set;
}

void start_engine_for_routing(void)
{
    luge_context *context = allocated(luge_context_create());
    double a = 2;
    int32_t pivot = 0;
    luge_context_set(context, "LUGE_MIN_SIZE", "1");
    luge_dgetrf(context, 1, 1, &a, 1, &pivot);
    luge_context_destroy(context);
}

enum device_kind devices_in_environment(void)
{
    struct settings parsed = {0};
    setting_parse(setting_named("LUGE_DEVICES"), getenv("LUGE_DEVICES"), &parsed);
    return parsed.devices.kind;
}

bool wait_for_idle_engine(void)
{
    const double seconds = time_of_last_call + RELEASE_SECONDS - clock_seconds();
    if (seconds > 0)
        usleep((useconds_t)(1e6 * seconds));
    return seconds > 0;
}

static int getrf(luge_context *context, struct view a, int32_t *pivots)
{
    void *data = a.data;
    switch (a.type->precision) {
    case PRECISION_S:
        return luge_sgetrf(context, a.rows, a.cols, data, a.ld, pivots);
    case PRECISION_D:
        return luge_dgetrf(context, a.rows, a.cols, data, a.ld, pivots);
    case PRECISION_C:
        return luge_cgetrf(context, a.rows, a.cols, data, a.ld, pivots);
    default:
        return luge_zgetrf(context, a.rows, a.cols, data, a.ld, pivots);
    }
}

static int getri(luge_context *context, struct view a, const int32_t *pivots)
{
    void *data = a.data;
    switch (a.type->precision) {
    case PRECISION_S:
        return luge_sgetri(context, a.rows, data, a.ld, pivots);
    case PRECISION_D:
        return luge_dgetri(context, a.rows, data, a.ld, pivots);
    case PRECISION_C:
        return luge_cgetri(context, a.rows, data, a.ld, pivots);
    default:
        return luge_zgetri(context, a.rows, data, a.ld, pivots);
    }
}

static int geinv(luge_context *context, struct view a)
{
    void *data = a.data;
    switch (a.type->precision) {
    case PRECISION_S:
        return luge_sgeinv(context, a.rows, data, a.ld);
    case PRECISION_D:
        return luge_dgeinv(context, a.rows, data, a.ld);
    case PRECISION_C:
        return luge_cgeinv(context, a.rows, data, a.ld);
    default:
        return luge_zgeinv(context, a.rows, data, a.ld);
    }
}

static int gesv(luge_context *context, struct view a, int32_t *pivots, struct view b)
{
    void *a_data = a.data, *b_data = b.data;
    switch (a.type->precision) {
    case PRECISION_S:
        return luge_sgesv(context, a.rows, b.cols, a_data, a.ld, pivots, b_data, b.ld);
    case PRECISION_D:
        return luge_dgesv(context, a.rows, b.cols, a_data, a.ld, pivots, b_data, b.ld);
    case PRECISION_C:
        return luge_cgesv(context, a.rows, b.cols, a_data, a.ld, pivots, b_data, b.ld);
    default:
        return luge_zgesv(context, a.rows, b.cols, a_data, a.ld, pivots, b_data, b.ld);
    }
}

static int call_luge(luge_context *context, const struct problem *problem)
{
    if (problem->task == TASK_GEINV)
        return geinv(context, problem->a);
    if (!view_is_empty(problem->b))
        return gesv(context, problem->a, problem->pivots, problem->b);
    const int result = getrf(context, problem->a, problem->pivots);
    if (result != 0 || problem->task == TASK_GETRF)
        return result;
    return getri(context, problem->a, problem->pivots);
}

bool luge_worked(struct trial *trial, int result)
{
    return result == 0 ||
           trial_stop(trial, VERDICT_FAILED, "result %d: %s", result, luge_strerror(result));
}

bool solve_with_luge(struct trial *trial, luge_context *context, const struct problem *problem)
{
    const int result = call_luge(context, problem);
    time_of_last_call = clock_seconds();
    return luge_worked(trial, result);
}

/* A tiny call opens the devices, which is to luge what creating a handle is to cuSOLVER. */
static bool start_engine(struct trial *trial)
{
    const struct view a = trial->problem->a;
    struct problem tiny =
        problem_of(trial->problem->task, a.type, min64(a.rows, STARTING_ORDER), 1, 0);
    void *block = allocated(malloc(problem_bytes(&tiny)));
    problem_place(&tiny, block);
    problem_reset(&tiny);
    const bool worked = solve_with_luge(trial, trial->state, &tiny);
    free(block);
    return worked;
}

static bool open_luge(struct trial *trial)
{
    luge_context *context = trial->state = allocated(luge_context_create());
    bool is_set = !trial->devices || luge_context_set(context, "LUGE_DEVICES", trial->devices) == 0;
    for (int i = 0; i < FORCED_COUNT; i++)
        is_set = is_set && luge_context_set(context, forced_to_one[i], "1") == 0;
    if (!is_set || !set_variant(context, trial->variant, MUST_OFFLOAD))
        return trial_stop(trial, VERDICT_FAILED, "%s", luge_strerror(LUGE_ERROR_SETTING));
    return start_engine(trial);
}

static bool run_luge(struct trial *trial)
{
    return solve_with_luge(trial, trial->state, trial->problem);
}

static void close_luge(struct trial *trial)
{
    luge_context_destroy(trial->state);
}

const struct contender luge_from_malloc = {
    .name = "luge",
    .is_luge = true,
    .inverse_side = SMALL_XA_MINUS_I,
    .open = open_luge,
    .run = run_luge,
    .close = close_luge,
};

void force_offloading(void)
{
    for (int i = 0; i < FORCED_COUNT; i++)
        if (setenv(forced_to_one[i], "1", 1) != 0)
            err(EXIT_FAILURE, "cannot set %s", forced_to_one[i]);
}

void *luge_library(void)
{
    static void *library;
    Dl_info found;
    if (!library && dladdr(luge_version(), &found))
        library = dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        errx(EXIT_FAILURE, "cannot find libluge.so");
    return library;
}

static bool needs_context(const struct trial *trial)
{
    return trial->devices || *trial->variant || trial->problem->task == TASK_GEINV;
}

static bool open_dropped_in(struct trial *trial)
{
    const bool is_open = open_luge(trial);
    if (!needs_context(trial)) {
        close_luge(trial);
        open_lapack(trial, luge_library());
    }
    return is_open;
}

static bool run_dropped_in(struct trial *trial)
{
    const bool worked = (needs_context(trial) ? run_luge : run_lapack)(trial);
    time_of_last_call = clock_seconds();
    return worked;
}

static void close_dropped_in(struct trial *trial)
{
    (needs_context(trial) ? close_luge : close_lapack)(trial);
}

const struct contender luge_as_dropped_in = {
    .name = "luge",
    .is_luge = true,
    .inverse_side = SMALL_XA_MINUS_I,
    .open = open_dropped_in,
    .run = run_dropped_in,
    .close = close_dropped_in,
};
