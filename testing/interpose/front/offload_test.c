/* The offload decision. Only clear cases are asserted, so that its constants can be calibrated. */
#include "model/offload.h"
#include "testing/support/tap.h"

#include <inttypes.h>
#include <sched.h>

static const struct scalar *const real = &scalars[PRECISION_D];
static const struct settings defaults;
static const struct offload_rates server = {16, 1, .device_flops = {5e13, 5e13, 5e13, 5e13}};

static struct call shaped(enum routine routine, int64_t m, int64_t n, int64_t nrhs)
{
    return call_shaped(routine, real, m, n, nrhs);
}

static bool goes(struct call call, const struct settings *settings,
                 const struct offload_rates *rates, double startup)
{
    return offload_is_worthwhile(&call, BASELINE_LOOP, settings, rates, startup);
}

static int64_t lu_threshold(const struct scalar *type, const struct offload_rates *rates,
                            double startup)
{
    return offload_threshold(ROUTINE_GETRF, type, 0, &defaults, rates, startup);
}

static void test_clear_cases(void)
{
    for (int routine = 0; routine <= ROUTINE_GEINV; routine++) {
        const char *name = routine_rows[routine].name;
        tap_check(!goes(shaped(routine, 200, 200, 200), &defaults, &server, 0),
                  "%s of order 200 stays on the CPU", name);
        tap_check(
            goes(shaped(routine, 16000, 16000, 16000), &defaults, &server, offload_startup_seconds),
            "%s of order 16000 pays for the start-up", name);
    }
    const struct offload_rates one_core = {1, 1, .device_flops = {5e13, 5e13, 5e13, 5e13}};
    tap_check(offload_threshold(ROUTINE_GETRS, &scalars[PRECISION_Z], 1, &defaults, &one_core, 0) ==
                  0,
              "one right-hand side is never worth a trip");
    tap_check(
        goes(shaped(ROUTINE_GESV, 16000, 16000, 1), &defaults, &server, offload_startup_seconds),
        "unless the matrix has to be factored too");
    tap_check(!goes(shaped(ROUTINE_GETRF, 10000000, 4, 0), &defaults, &one_core, 0),
              "a thin matrix stays on the CPU");
}

static void test_trends(void)
{
    const int64_t warm = lu_threshold(real, &server, 0);
    tap_check(goes(shaped(ROUTINE_GETRF, warm, warm, 0), &defaults, &server, 0) &&
                  !goes(shaped(ROUTINE_GETRF, warm - 1, warm - 1, 0), &defaults, &server, 0),
              "the threshold, %" PRId64 ", is where the decision turns", warm);
    tap_check(lu_threshold(real, &server, offload_startup_seconds) > warm,
              "a cold engine raises it");
    tap_check(lu_threshold(&scalars[PRECISION_Z], &server, 0) < warm, "complex numbers lower it");
    struct offload_rates other = server;
    other.cores = 2;
    tap_check(lu_threshold(real, &other, 0) < warm, "fewer cores lower it");
    other = server;
    other.device_flops[PRECISION_D] = 1e11;
    tap_check(lu_threshold(real, &other, 0) == 0 &&
                  lu_threshold(&scalars[PRECISION_S], &other, 0) > 0,
              "a GPU that is weak in double precision gets only single");
}

static void test_settings(void)
{
    struct settings settings = {.min_size = 1};
    tap_check(goes(shaped(ROUTINE_GESV, 1, 1, 0), &settings, &server, 9) &&
                  goes(shaped(ROUTINE_GETRS, 1, 1, 1), &settings, &server, 9),
              "LUGE_MIN_SIZE=1 sends everything");
    settings.min_size = 100;
    tap_check(goes(shaped(ROUTINE_GETRF, 100, 2, 0), &settings, &server, 9) &&
                  goes(shaped(ROUTINE_GETRF, 2, 100, 0), &settings, &server, 9) &&
                  !goes(shaped(ROUTINE_GETRF, 99, 99, 0), &settings, &server, 0),
              "LUGE_MIN_SIZE counts the longer side");
    settings.min_size = 50000;
    tap_check(offload_threshold(ROUTINE_GETRI, real, 0, &settings, &server, 0) == 50000,
              "it also holds back large calls");
    settings.devices.kind = DEVICES_NONE;
    tap_check(offload_threshold(ROUTINE_GETRI, real, 0, &settings, &server, 0) == 0,
              "LUGE_DEVICES=none sends nothing");
}

static void test_shortcut(void)
{
    const struct offload_rates one_core = {1, 1, .device_flops = {1e15, 1e15, 1e15, 1e15}};
    const int64_t sizes[] = {1, 2, DEFAULT_LEAST_ORDER - 1, DEFAULT_LEAST_ORDER, 5000, INT32_MAX};
    const int count = sizeof sizes / sizeof *sizes;
    bool agrees = is_tiny(offload_tiny_limits(ROUTINE_GETRF, &defaults), 2, 2);
    for (int least = -1; least < count; least++)
        for (int i = 0; i < count * count; i++) {
            const struct settings settings = {.min_size = least < 0 ? 0 : sizes[least]};
            const int64_t m = sizes[i / count], n = sizes[i % count];
            agrees &= !is_tiny(offload_tiny_limits(ROUTINE_GETRF, &settings), m, n) ||
                      !goes(shaped(ROUTINE_GETRF, m, n, 0), &settings, &one_core, 0);
        }
    tap_check(agrees, "the shortcut for tiny calls never overrules the decision");
}

static void test_machine(void)
{
    const struct node_report node = {.devices = 3,
                                     .device = {{.ordinal = 0, .flops = {1, 2}},
                                                {.ordinal = 1, .flops = {4, 8}},
                                                {.ordinal = 0, .flops = {1, 2}}}};
    struct offload_rates rates = server;
    offload_rates_learn(&rates, &node);
    tap_check(rates.device_flops[0] == 5 && rates.device_flops[1] == 10,
              "GPUs add up, and logical devices do not");
    struct offload_rates first_only = server;
    first_only.device_flops[PRECISION_D] = rates.device_flops[PRECISION_D] / 2;
    const struct call indefinite = shaped(ROUTINE_SYTRF, 8, 8, 0);
    const double ratio = offload_device_seconds(&indefinite, &defaults, &rates) /
                         offload_device_seconds(&indefinite, &defaults, &first_only);
    tap_check(ratio > 0.99 && ratio < 1.01, "sytrf gains nothing from a second GPU");

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    tap_check(sched_setaffinity(0, sizeof one, &one) == 0 && offload_rates_assumed().cores == 1,
              "only the cores in the affinity mask count");
}

static void test_tuned(void)
{
    struct node_report node = {.devices = 1, .device = {{.flops = {5e13, 5e13}}}};
    struct offload_rates rates = server;
    bool is_obeyed = true;
    for (int order = 128; order < 100000; order *= 3) {
        node.offload.factor_from[PRECISION_D] = order;
        node.offload.invert_from[PRECISION_D] = order + 50;
        node.device[0].flops[PRECISION_D] = order % 9 ? 5e11 : 5e13;
        offload_rates_learn(&rates, &node);
        is_obeyed &= lu_threshold(real, &rates, 0) == order &&
                     offload_threshold(ROUTINE_GETRI, real, 0, &defaults, &rates, 0) == order + 50;
    }
    tap_check(is_obeyed, "tuned thresholds overrule the model, both ways");

    node.offload = (struct offload_tuning){.link_bytes = 5e9};
    offload_rates_learn(&rates, &node);
    tap_check(lu_threshold(real, &rates, 0) > lu_threshold(real, &server, 0),
              "a link that was measured as slow raises the threshold");
}

static struct call batch_of(enum routine routine, int64_t n, int64_t count)
{
    struct call batch = shaped(routine, n, n, 1);
    call_make_batch(&batch, count);
    return batch;
}

static bool batch_goes(struct call batch, const struct settings *settings, double startup)
{
    return offload_is_worthwhile(&batch, BASELINE_LOOP, settings, &server, startup);
}

static void test_batches(void)
{
    const struct call tiny = batch_of(ROUTINE_GETRF, 4, 1000000);
    const struct call full = batch_of(ROUTINE_GETRF_FULL, 256, 100000);
    tap_check(batch_goes(tiny, &defaults, 0) &&
                  !batch_goes(tiny, &defaults, offload_startup_seconds),
              "a million tiny members are worth a trip, but not the start-up");
    tap_check(!batch_goes(batch_of(ROUTINE_GETRF_FULL, 32, 10), &defaults, 0) &&
                  !batch_goes(batch_of(ROUTINE_GETRF, 4, 3000), &defaults, 0),
              "a few small ones are done sooner than they are sent");
    tap_check(batch_goes(full, &defaults, offload_startup_seconds) &&
                  batch_goes(batch_of(ROUTINE_GEINV, 16000, 2), &defaults, offload_startup_seconds),
              "many fully pivoted members pay for the start-up, and so do two huge ones");
    tap_check(!batch_goes(batch_of(ROUTINE_GETRS, 512, 10000), &defaults, 0),
              "one right-hand side each is not worth a trip");

    struct settings settings = {.threads = 1};
    tap_check(offload_saving(&full, BASELINE_LOOP, &settings, &server) >
                  offload_saving(&full, BASELINE_LOOP, &defaults, &server),
              "fewer threads make the devices save more");
    settings.min_size = 4;
    tap_check(batch_goes(tiny, &settings, 9), "LUGE_MIN_SIZE goes by a member's order");
    settings.min_size = 257;
    tap_check(!batch_goes(full, &settings, 0), "whatever the count");

    const struct call few = batch_of(ROUTINE_GETRF, 600, 2);
    const struct call few_full = batch_of(ROUTINE_GETRF_FULL, 600, 2);
    tap_check(batch_suits_lapack(&few, 16) && !batch_suits_lapack(&few, 2) &&
                  !batch_suits_lapack(&tiny, 16) && !batch_suits_lapack(&few_full, 16),
              "LAPACK gets large members that would leave threads idle, if it has the routine");
}

static void test_getc2(void)
{
    const int64_t warm = offload_threshold(ROUTINE_GETC2, real, 0, &defaults, &server, 0);
    const int64_t cold =
        offload_threshold(ROUTINE_GETC2, real, 0, &defaults, &server, offload_startup_seconds);
    tap_check(warm < cold && cold < 2048 && warm < lu_threshold(real, &server, 0),
              "getc2 goes from %" PRId64 ", sooner than getrf, or cold from %" PRId64, warm, cold);
    const int64_t complex_warm =
        offload_threshold(ROUTINE_GETC2, &scalars[PRECISION_Z], 0, &defaults, &server, 0);
    tap_check(
        is_tiny(offload_tiny_limits(ROUTINE_GETC2, &defaults), 8, 8) &&
            !is_tiny(offload_tiny_limits(ROUTINE_GETC2, &defaults), complex_warm, complex_warm) &&
            !is_tiny(offload_tiny_limits(ROUTINE_GETC2, &(struct settings){.min_size = 8}), 8, 8),
        "its shortcut for tiny calls does not overrule the decision");
}

int main(void)
{
    test_clear_cases();
    test_trends();
    test_settings();
    test_shortcut();
    test_batches();
    test_getc2();
    test_tuned();
    test_machine();
    return tap_finish();
}
