#include "testing/unit/search/fake_calls.h"

#include "os/clock.h"
#include "plan/plan.h"
#include "testing/support/tap.h"
#include "tools/tune/groups.h"

#include <math.h>
#include <stdlib.h>

static const double CPU_FLOPS = 20e9, AMPLE_SECONDS = 1e4;

static struct tuner tuner;
static double residual;

/* No array is read or written, so the CPU's LAPACK takes no time and always wins. */
void __wrap_problem_reset(const struct problem *problem)
{
    (void)problem;
}

double __wrap_residual_ratio(const struct problem *problem, enum inverse_side side, int64_t round)
{
    (void)problem, (void)side, (void)round;
    return residual;
}

int __wrap_binding_call(const struct call_binding *binding, int index,
                        const struct problem *problem)
{
    (void)binding, (void)index, (void)problem;
    return 0;
}

/* The plan is the real one, but the CPU does only half of what was measured. */
static void time_with_slow_cpu(const struct settings *settings, struct timed_call *timed)
{
    const double flops = timed->tuning->gpu[PRECISION_S].gemm_flops;
    const struct candidate gpu = {INT64_C(1) << 34, flops, 1 << 16, timed->tuning};
    struct plan plan;
    if (!plan_make(&plan, &timed->call, settings, &gpu, 1))
        abort();
    timed->outcome = (struct outcome){.devices = 1, .steal = plan.steal};
    timed->seconds =
        call_flops(&timed->call) * fmax((1 - plan.steal) / flops, plan.steal / (CPU_FLOPS / 2));
}

static void start_tuner(void (*time_call)(const struct settings *, struct timed_call *),
                        double gpu_flops)
{
    static const struct tune_options options;
    static struct tuning_entries engine;
    engine.time_call = time_call;
    residual = 0;
    tuner = (struct tuner){&options,
                           &engine,
                           {.devices.kind = DEVICES_AUTO, .threads = 16},
                           .node = {.devices = 1},
                           .progress = {clock_seconds(), AMPLE_SECONDS, .has_bar = false},
                           .buffer = tuner.buffer,
                           .type = &scalars[PRECISION_S],
                           .deadline = clock_seconds() + AMPLE_SECONDS,
                           .quick_order = LEAST_CLASS_ORDER};
    current_gpu(&tuner)->gemm_flops = gpu_flops;
    current_node(&tuner)->cpu_gemm_flops = CPU_FLOPS;
    tuner.found = tuner.current;
}

static int steals_found(double least, double most)
{
    int count = 0;
    for (int kind = 0; kind < SWEEP_KINDS; kind++)
        for (int c = 0; c < ORDER_CLASSES; c++) {
            const struct steal steal = tuner.found.node[PRECISION_S].sweep[kind][0][c].steal;
            count += steal.is_fixed && least <= steal.fraction && steal.fraction <= most;
        }
    return count;
}

static void test_stealing(void)
{
    start_tuner(time_with_slow_cpu, CPU_FLOPS);
    tuner.largest_order = class_order(1);
    tune_stealing(&tuner);
    tap_check(steals_found(0.3, 0.36) == 2 * SWEEP_KINDS && steals_found(0, 1) == 2 * SWEEP_KINDS,
              "where the plan would steal half but a third is best, each class gets a third");

    start_tuner(time_with_slow_cpu, CPU_FLOPS);
    residual = INFINITY;
    tune_stealing(&tuner);
    tap_check(steals_found(0, 1) == 0, "no fraction is kept if its result is wrong");

    start_tuner(time_with_slow_cpu, 15 * CPU_FLOPS);
    tune_stealing(&tuner);
    tap_check(steals_found(0, 1) == 0, "nor if the plan steals nothing");
}

static int threshold_after_losses(double gpu_flops)
{
    start_tuner(time_with_slow_cpu, gpu_flops);
    tune_offloading(&tuner);
    return tuner.found.node[PRECISION_S].offload_factor;
}

static void test_thresholds(void)
{
    tap_check(threshold_after_losses(2 * CPU_FLOPS) > 8192,
              "a fast GPU that lost at every order gets the calls above them");
    tap_check(threshold_after_losses(CPU_FLOPS / 2) == 0, "a slow one is promised none");
}

static int slow_timings_of_stored;

/* What was found is always slower than built in. */
static void time_with_noise(const struct settings *settings, struct timed_call *timed)
{
    (void)settings;
    const bool is_slow = timed->tuning == &tuner.found ||
                         (timed->tuning == &tuner.before && slow_timings_of_stored-- > 0);
    timed->outcome = (struct outcome){.devices = 1};
    timed->seconds = is_slow ? 1.1 : 1;
}

static bool keeps_stored(int slow_timings, double budget)
{
    start_tuner(time_with_noise, CPU_FLOPS);
    tuner.progress.seconds = budget;
    tuner.deadline = clock_seconds();
    tuner.stored.gpu[PRECISION_S].leaf = 16;
    tuner.before = tuner.stored;
    slow_timings_of_stored = slow_timings;
    return confirm_tuning(&tuner) && tuner.found.gpu[PRECISION_S].leaf == 16;
}

static void test_confirming(void)
{
    tap_check(keeps_stored(1, AMPLE_SECONDS) && keeps_stored(1, 0),
              "one slow timing does not cost the stored tuning, with or without time for more");
    tap_check(!keeps_stored(INT32_MAX, AMPLE_SECONDS), "a second slow timing does");
}

static int64_t gaining_depth;

static double emulated_seconds(struct kernel_timer *timer, struct piece piece,
                               const struct launch_shapes *shapes, double least_seconds)
{
    (void)timer, (void)least_seconds;
    const bool is_emulated = shapes->emulation_size > 0 && piece.width >= shapes->emulation_size;
    return !is_emulated ? 1e-4 : piece.width >= gaining_depth ? 3e-5 : 0.9e-4;
}

static bool is_always_right(struct kernel_timer *timer, struct piece piece,
                            const struct launch_shapes *shapes)
{
    (void)timer, (void)piece, (void)shapes;
    return true;
}

/* So no generated GEMM is searched. */
static double endless_work(struct kernel_timer *timer, struct piece piece)
{
    (void)timer, (void)piece;
    return INFINITY;
}

static int emulation_found(int64_t depth)
{
    start_tuner(NULL, 1e12);
    tuner.type = &scalars[PRECISION_D];
    gaining_depth = depth;
    tune_gemms(&tuner, &(struct kernel_timer){tuner.type, 4096, .seconds = emulated_seconds,
                                              .is_right = is_always_right, .amount = endless_work});
    return tuner.found.gpu[PRECISION_D].shapes.emulation_size;
}

void test_fake_calls(void)
{
    tap_check(emulation_found(512) == 512 && emulation_found(1) == 128 &&
                  emulation_found(2048) == 0,
              "FP64 is emulated from the least depth at which that gains much");
    test_stealing();
    test_thresholds();
    test_confirming();
    free(tuner.buffer.block);
}
