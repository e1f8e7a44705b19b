/* A failure at every operation and allocation of a call, in turn. */
#include "backend/host/backend.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/leaks.h"
#include "testing/unit/engine/problem.h"

#include <inttypes.h>
#include <string.h>

/* The first few are allocations, and the engine recovers from those by planning again. */
enum { MAX_ALLOCATIONS = MAX_DEVICES + 1, MAX_OPERATIONS = 20000 };

/* A call that is large enough to store rows early is too slow to fail at every operation: only
 * its last ones, around the stores, are all tried. */
enum { SMALL_ORDER = 100, LARGE_STRIDE = 9 };

static const struct scenario {
    const char *name;
    struct recipe recipe;
    int devices, block;
    bool out_of_core, avoids_peers;
    bool is_host_only; /* a variation that is run with arrays on the host alone */
    enum panel_place panel;
    double steal;
} scenarios[] = {
    {"getrf", {ROUTINE_GETRF, PRECISION_D, .rows = 14, .cols = 11}, 2, .block = 4},
    {"getrf, storing early",
     {ROUTINE_GETRF, PRECISION_S, .rows = 260, .cols = 258},
     1,
     .block = 256},
    {"getrf out of core",
     {ROUTINE_GETRF, PRECISION_C, .rows = 24, .cols = 29},
     1,
     8,
     .out_of_core = true},
    {"getrs", {ROUTINE_GETRS, PRECISION_Z, 10, 10, 6, .trans = TRANSPOSE_CONJUGATE}, 2, .block = 4},
    {"gesv, relayed", {ROUTINE_GESV, PRECISION_D, 10, 10, .sides = 5}, 2, 4, .avoids_peers = true},
    {"gesv with the identity out of core",
     {ROUTINE_GESV, PRECISION_Z, 24, 24, .b_is_identity = true},
     1,
     8,
     .out_of_core = true},
    {"getri", {ROUTINE_GETRI, PRECISION_S, .rows = 11, .cols = 11}, 2, .block = 4},
    {"geinv", {ROUTINE_GEINV, PRECISION_D, .rows = 11, .cols = 11}, 3, .block = 4},
    {"guarded geinv",
     {ROUTINE_GEINV, PRECISION_D, 24, 24, .family = FAMILY_SWEEP_KILLER},
     1,
     .block = 12},
    {"geinv out of core",
     {ROUTINE_GEINV, PRECISION_Z, .rows = 26, .cols = 26},
     2,
     8,
     .out_of_core = true},
    {"singular, tall getrf out of core with the devices' panels",
     {ROUTINE_GETRF, PRECISION_D, .rows = 31, .cols = 24, .zero_column = 3},
     1,
     4,
     true,
     .is_host_only = true,
     .panel = PANEL_GPU},
    {"singular geinv out of core",
     {ROUTINE_GEINV, PRECISION_S, 26, 26, .zero_column = 25},
     1,
     8,
     .out_of_core = true},
    {"singular gesv",
     {ROUTINE_GESV, PRECISION_S, 12, 12, 2, .zero_column = 10},
     1,
     4,
     .is_host_only = true,
     .panel = PANEL_GPU},
    {"gesv out of core",
     {ROUTINE_GESV, PRECISION_D, 24, 24, .sides = 20},
     1,
     8,
     true,
     .is_host_only = true,
     .panel = PANEL_CPU},
    {"conjugate getrs out of core",
     {ROUTINE_GETRS, PRECISION_C, 16, 16, 40, .trans = TRANSPOSE_CONJUGATE},
     1,
     8,
     true,
     .is_host_only = true},
    {"getrf out of core, shared with the CPU",
     {ROUTINE_GETRF, PRECISION_D, .rows = 24, .cols = 24},
     1,
     4,
     true,
     .is_host_only = true,
     .panel = PANEL_GPU,
     .steal = 0.5},
    {"geinv, shared with the CPU",
     {ROUTINE_GEINV, PRECISION_C, .rows = 16, .cols = 16},
     2,
     4,
     .is_host_only = true,
     .panel = PANEL_CPU,
     .steal = 0.5},
};

/* Each scenario also runs with one of these for A, B and the pivots, and with all on the device. */
static const struct places {
    const char *name;
    enum memory_kind a, b, pivots;
} on_host = {"host", PLACE_HOST, PLACE_HOST, PLACE_HOST},
  resident = {"device", PLACE_DEVICE, PLACE_DEVICE, PLACE_DEVICE},
  mixes[] = {{"pinned", PLACE_PINNED, PLACE_PINNED, PLACE_PINNED},
             {"mixed", PLACE_PINNED, PLACE_DEVICE, PLACE_DEVICE}};

struct tally {
    int64_t recovered, untouched, restored, lost;
};

static bool is_intact(struct view now, struct view input, enum memory_kind place)
{
    return place == PLACE_DEVICE || matrix_same_bits(now, input);
}

/* After a failure the host's arrays are as they were, so that the CPU can take the call. Only those
 * on the device may be lost, and then the outcome says so. */
static bool is_truthful(const struct problem *problem, const struct rig *rig, struct tally *tally)
{
    const struct outcome *outcome = &problem->outcome;
    if (outcome->status == STATUS_OK) {
        tally->recovered++;
        return problem_is_as_kept(problem);
    }
    if (outcome->status != STATUS_DEVICE_FAILED || outcome->detail[0] == '\0')
        return false;
    if (!outcome->committed) {
        ++*(rig->executor.undo.is_written ? &tally->restored : &tally->untouched);
        return problem_is_untouched(problem);
    }
    tally->lost++;
    return call_gpu(&problem->call) >= 0 &&
           is_intact(problem->work.a, problem->input.a, problem->recipe.a_at) &&
           is_intact(problem->work.b, problem->input.b, problem->recipe.b_at);
}

static void run_failing_at(struct problem *problem, struct rig *rig, int64_t count)
{
    rig_arm_failure(rig, count);
    problem_run(problem, rig);
    rig_disarm_failure(rig);
}

static bool survives_every_failure(struct problem *problem, struct rig *rig, struct tally *tally)
{
    int64_t stride = problem->recipe.rows > SMALL_ORDER ? LARGE_STRIDE : 1;
    for (int64_t count = 1; count<MAX_OPERATIONS; count += count> 1 ? stride : 1) {
        run_failing_at(problem, rig, count);
        const bool failed = problem->outcome.status != STATUS_OK;
        bool right = is_truthful(problem, rig, tally);
        if (right && failed) {
            problem_run(problem, rig);
            right = problem_is_as_kept(problem);
        }
        if (!right) {
            tap_note("with a failure at operation %" PRId64, count);
            return false;
        }
        if (failed || count <= MAX_ALLOCATIONS)
            continue;
        if (stride == 1)
            return true;
        count -= 2 * stride;
        stride = 1;
    }
    return false;
}

static void check_scenario(struct rig *rig, const struct scenario *scenario,
                           const struct places *places)
{
    struct recipe recipe = scenario->recipe;
    recipe.a_at = places->a;
    recipe.b_at = places->b;
    recipe.pivots_at = places->pivots;
    struct problem problem;
    problem_open(&problem, recipe);
    rig->settings = (struct settings){.block = scenario->block,
                                      .panel = scenario->panel,
                                      .steal = {true, scenario->steal},
                                      .threads = 2,
                                      .avoids_peers = scenario->avoids_peers};
    rig_use_devices(rig, scenario->devices);
    if (scenario->out_of_core)
        problem_cap_memory(&problem, rig, 0);
    problem_run(&problem, rig);
    problem_keep(&problem);

    struct tally tally = {0};
    const int64_t blocks = blocks_held_at_rest(rig);
    const bool right = problem_is_solved(&problem) &&
                       (problem.outcome.slabs > 1) == scenario->out_of_core &&
                       !problem.outcome.guard == (scenario->recipe.family != FAMILY_SWEEP_KILLER) &&
                       survives_every_failure(&problem, rig, &tally);
    const int64_t leaked = blocks_held_at_rest(rig) - blocks;
    /* The copies of a small call in core may all be under way before the first has landed. */
    const bool writes = scenario->out_of_core || places != &on_host;
    if (!tap_check(right && leaked == 0 && tally.recovered > 1 && tally.untouched > 0 &&
                       (tally.restored + tally.lost > 0 || !writes),
                   "%s, %s memory: %" PRId64 " recovered, %" PRId64 " untouched, %" PRId64
                   " restored, %" PRId64 " lost on the device, %" PRId64 " blocks leaked",
                   scenario->name, places->name, tally.recovered, tally.untouched, tally.restored,
                   tally.lost, leaked))
        problem_describe(&problem, rig);
    problem_close(&problem);
}

static int64_t nothing_available(struct backend_handle *handle, int device)
{
    (void)handle;
    (void)device;
    return 0;
}

static void check_full_gpu(struct rig *rig)
{
    struct problem problem;
    problem_open(&problem, (struct recipe){ROUTINE_GETRF, PRECISION_D, .rows = 8, .cols = 8});
    rig->settings = (struct settings){.block = 4, .threads = 2};
    rig_use_devices(rig, 1);
    problem_run(&problem, rig); /* whose memory the next call uses */

    struct handle_ops full = *rig->executor.handle->ops;
    full.available_bytes = nothing_available;
    rig->executor.handle->ops = &full;
    host_backend_fail_at(rig->executor.handle, 2);
    problem_run(&problem, rig);
    tap_check(problem.outcome.status == STATUS_NO_MEMORY &&
                  strstr(problem.outcome.detail, "injected") && problem_is_untouched(&problem),
              "a failure on a full card counts as a shortage");
    executor_close(&rig->executor);
    problem_close(&problem);
}

static const struct queue_ops *real_cpu_ops;

static void stop_after_swaps(struct queue *queue, const struct op *op)
{
    real_cpu_ops->submit(queue, op);
    if (op->kind == OP_LASWP)
        monitor_fail(queue->monitor, STATUS_DEVICE_FAILED, "stopped");
}

/* exit() stops a call from another thread, so also between two of the CPU's own operations. */
static void check_stop_among_swaps(struct rig *rig)
{
    struct problem problem;
    problem_open(&problem, (struct recipe){ROUTINE_GETRF, PRECISION_D, .rows = 32, .cols = 32});
    rig->settings = (struct settings){.block = 4, .threads = 2, .panel = PANEL_GPU};
    rig_use_devices(rig, 1);
    problem_cap_memory(&problem, rig, 0);
    rig_open(rig);

    real_cpu_ops = rig->executor.cpu->ops;
    struct queue_ops stopping = *real_cpu_ops;
    stopping.submit = stop_after_swaps;
    rig->executor.cpu->ops = &stopping;
    problem_run(&problem, rig);
    tap_check(problem.outcome.status != STATUS_OK && problem_is_untouched(&problem),
              "factors that got only some of their last swaps are taken back");
    executor_close(&rig->executor);
    problem_close(&problem);
}

static void check_too_little_memory(struct rig *rig)
{
    struct problem problem;
    problem_open(&problem, (struct recipe){ROUTINE_GESV, PRECISION_D, 200, 200, .sides = 2});
    rig->settings = (struct settings){.memory.bytes = 4096, .threads = 2};
    rig_use_devices(rig, 2);
    problem_run(&problem, rig);
    tap_check(problem.outcome.status == STATUS_NO_MEMORY && !problem.outcome.committed &&
                  problem_is_untouched(&problem),
              "a cap that nothing fits leaves the arrays untouched");
    rig->settings.memory.bytes = 0;
    problem_run(&problem, rig);
    tap_check(problem_is_solved(&problem), "and the next call works");
    problem_close(&problem);
}

/* Host devices are a GPU each. */
static void check_gpus(struct rig *rig)
{
    struct problem problem;
    problem_open(&problem,
                 (struct recipe){ROUTINE_GETRF, PRECISION_D, 30, 30, .a_at = PLACE_DEVICE});
    rig->settings = (struct settings){.block = 4, .threads = 2};
    rig_use_devices(rig, 3);
    executor_close(&rig->executor);

    problem_reset(&problem);
    problem.call.a.at.gpu = 3;
    run_call(&rig->executor, &problem.call, &rig->settings, &problem.outcome);
    tap_check(problem.outcome.status != STATUS_OK && !problem.outcome.committed &&
                  strstr(problem.outcome.detail, "GPU 3") && problem_is_untouched(&problem),
              "a matrix on a card that is not listed is refused");

    problem.call.a.at.gpu = 1;
    run_call(&rig->executor, &problem.call, &rig->settings, &problem.outcome);
    tap_check(problem_is_solved(&problem) && problem.outcome.devices == 1 &&
                  rig->executor.arenas.device[1].bytes > 0,
              "one on a listed card is factored there alone");
    problem_close(&problem);
}

static void check_bad_pivots(struct rig *rig, enum routine routine, int position)
{
    struct problem problem;
    problem_open(&problem,
                 (struct recipe){routine, PRECISION_C, 9, 9, 2, .pivots_at = PLACE_DEVICE});
    problem.input.pivots[8] = 10;
    problem_run(&problem, rig);
    tap_check(problem.outcome.status == STATUS_OK && problem.outcome.info == -position &&
                  problem_is_untouched(&problem),
              "%s refuses a bad pivot on the device", routine_rows[routine].name);
    problem_close(&problem);
}

static void suite(struct rig *rig)
{
    for (int s = 0; s < COUNT_OF(scenarios); s++) {
        check_scenario(rig, &scenarios[s], &on_host);
        if (scenarios[s].is_host_only)
            continue;
        check_scenario(rig, &scenarios[s], &resident);
        check_scenario(rig, &scenarios[s], &mixes[s % COUNT_OF(mixes)]);
    }
    check_full_gpu(rig);
    check_stop_among_swaps(rig);
    check_gpus(rig);
    check_bad_pivots(rig, ROUTINE_GETRI, 4);
    check_bad_pivots(rig, ROUTINE_GETRS, 6);
    check_too_little_memory(rig);
}

int main(void)
{
    run_on_host_rig("injected failures", suite);
    return tap_finish();
}
