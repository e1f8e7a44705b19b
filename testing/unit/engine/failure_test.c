/* A failure at every operation and allocation of a call, in turn. */
#include "backend/host/backend.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <inttypes.h>
#include <string.h>

/* The first few are allocations, and the engine recovers from those by planning again. */
enum { MAX_ALLOCATIONS = MAX_DEVICES + 1, MAX_OPERATIONS = 20000 };

/* A call that is large enough to store rows early is too slow to fail at every operation: only
 * its last ones, around the stores, are all tried. */
enum { SMALL_ORDER = 100, LARGE_STRIDE = 9 };

/* Each also runs with the arrays on the device, and with one of the mixes, unless it is a variation
 * for the host alone. */
enum {
    OUT_OF_CORE = 1,
    RELAYED = 2,
    HOST_ONLY = 4,
    ALSO_BY_ROWS = 8,
    GUARDED = 16,
    ONLY_READS = 32
};

/* clang-format off */
static const struct scenario {
    const char *name;
    int flags, devices, block;
    enum panel_place panel;
    struct problem_spec spec;
    double steal;
} scenarios[] = {
    {"getrf", ALSO_BY_ROWS, 2, 4, .spec = {ROUTINE_GETRF, PRECISION_D, .m = 14, .n = 11}},
    {"getrf, storing early", 0, 1, 256, .spec = {ROUTINE_GETRF, PRECISION_S, .m = 260, .n = 258}},
    {"getrf out of core", OUT_OF_CORE | ALSO_BY_ROWS, 1, 8,
     .spec = {ROUTINE_GETRF, PRECISION_C, .m = 24, .n = 29}},
    {"getrs", ALSO_BY_ROWS, 2, 4,
     .spec = {ROUTINE_GETRS, PRECISION_Z, 10, 10, 6, .trans = TRANSPOSE_CONJUGATE}},
    {"gesv, relayed", RELAYED | ALSO_BY_ROWS, 2, 4, .spec = {ROUTINE_GESV, PRECISION_D, 10, 10, .nrhs = 5}},
    {"gesv with the identity out of core", OUT_OF_CORE | ALSO_BY_ROWS, 1, 8,
     .spec = {ROUTINE_GESV, PRECISION_Z, 24, 24, .b_is_identity = true}},
    {"getri", ALSO_BY_ROWS, 2, 4, .spec = {ROUTINE_GETRI, PRECISION_S, .m = 11, .n = 11}},
    {"geinv", 0, 3, 4, .spec = {ROUTINE_GEINV, PRECISION_D, .m = 11, .n = 11}},
    {"guarded geinv", GUARDED, 1, 12,
     .spec = {ROUTINE_GEINV, PRECISION_D, 24, 24, .family = FAMILY_SWEEP_KILLER}},
    {"geinv out of core", OUT_OF_CORE, 2, 8, .spec = {ROUTINE_GEINV, PRECISION_Z, .m = 26, .n = 26}},
    {"singular, tall getrf out of core with the devices' panels", OUT_OF_CORE | HOST_ONLY, 1, 4, PANEL_GPU,
     .spec = {ROUTINE_GETRF, PRECISION_D, 31, 24, .zero_column = 3}},
    {"singular geinv out of core", OUT_OF_CORE, 1, 8,
     .spec = {ROUTINE_GEINV, PRECISION_S, 26, 26, .zero_column = 25}},
    {"singular gesv", HOST_ONLY, 1, 4, PANEL_GPU,
     .spec = {ROUTINE_GESV, PRECISION_S, 12, 12, 2, .zero_column = 10}},
    {"gesv out of core", OUT_OF_CORE | HOST_ONLY | ALSO_BY_ROWS, 1, 8, PANEL_CPU,
     .spec = {ROUTINE_GESV, PRECISION_D, 24, 24, .nrhs = 20}},
    {"conjugate getrs out of core", OUT_OF_CORE | HOST_ONLY | ALSO_BY_ROWS, 1, 8,
     .spec = {ROUTINE_GETRS, PRECISION_C, 16, 16, 40, .trans = TRANSPOSE_CONJUGATE}},
    {"getrf out of core, shared with the CPU", OUT_OF_CORE | HOST_ONLY, 1, 4, PANEL_GPU,
     .spec = {ROUTINE_GETRF, PRECISION_D, .m = 24, .n = 24}, .steal = 0.5},
    {"geinv, shared with the CPU", HOST_ONLY, 2, 4, PANEL_CPU,
     .spec = {ROUTINE_GEINV, PRECISION_C, .m = 16, .n = 16}, .steal = 0.5},
    {"gesv with the identity", HOST_ONLY | ALSO_BY_ROWS, 1, 4,
     .spec = {ROUTINE_GESV, PRECISION_C, 9, 9, .b_is_identity = true}},
    {"getri out of core", OUT_OF_CORE | HOST_ONLY | ALSO_BY_ROWS, 1, 8,
     .spec = {ROUTINE_GETRI, PRECISION_D, .m = 24, .n = 24}},
    {"gecon", ONLY_READS, 2, 4, .spec = {ROUTINE_GECON, PRECISION_D, .m = 6, .n = 6}},
    {"trcon", ONLY_READS, 1, 4, .spec = {ROUTINE_TRCON, PRECISION_C, 6, 6, .norm = NORM_INFINITY}},
    {"trtri out of core", OUT_OF_CORE | ALSO_BY_ROWS, 1, 8,
     .spec = {ROUTINE_TRTRI, PRECISION_D, 26, 26, .options.diag = DIAG_UNIT}},
    {"trtrs", ALSO_BY_ROWS, 2, 4, .spec = {ROUTINE_TRTRS, PRECISION_S, 10, 10, .nrhs = 6}},
    {"trsm out of core", OUT_OF_CORE, 1, 8,
     .spec = {ROUTINE_TRSM, PRECISION_Z, 30, 10, .trans = TRANSPOSE_CONJUGATE, .options.side = SIDE_RIGHT}},
    {"gemm", 0, 2, 4, .spec = {ROUTINE_GEMM, PRECISION_D, 9, 20, .nrhs = 14}},
    {"gemm with beta = 0", HOST_ONLY, 1, 4,
     .spec = {ROUTINE_GEMM, PRECISION_S, 9, 10, 7, .options = {.has_scalars = true, .alpha = 2}}},
    {"herk", 0, 2, 4, .spec = {ROUTINE_HERK, PRECISION_C, 20, 20, 6, .options.uplo = UPLO_LOWER}},
    {"potrf", ALSO_BY_ROWS, 2, 4, .spec = {ROUTINE_POTRF, PRECISION_D, 18, 18, .options.uplo = UPLO_LOWER}},
    {"potrf out of core, not definite", OUT_OF_CORE, 1, 8, .spec = {ROUTINE_POTRF, PRECISION_S, 26, 26, .zero_column = 20}},
    {"posv out of core", OUT_OF_CORE, 1, 8, .spec = {ROUTINE_POSV, PRECISION_Z, 24, 24, .nrhs = 3}},
    {"potri out of core", OUT_OF_CORE, 1, 8, .spec = {ROUTINE_POTRI, PRECISION_C, .m = 24, .n = 24}},
    {"hesv", ALSO_BY_ROWS, 1, 4, .spec = {ROUTINE_HESV, PRECISION_Z, 10, 10, .nrhs = 3}},
    {"sytri", 0, 1, 4, .spec = {ROUTINE_SYTRI, PRECISION_D, 10, 10, .options.uplo = UPLO_LOWER}},
    {"sycon", ONLY_READS, 1, 4, .spec = {ROUTINE_SYCON, PRECISION_S, .m = 6, .n = 6}},
};
/* clang-format on */

static const struct places {
    const char *name;
    enum memory_kind a, others;
} on_host = {"host memory", PLACE_HOST, PLACE_HOST},
  by_rows = {"by rows in host memory", PLACE_HOST, PLACE_HOST},
  resident = {"device memory", PLACE_DEVICE, PLACE_DEVICE},
  mixes[] = {{"pinned memory", PLACE_PINNED, PLACE_PINNED},
             {"mixed memory", PLACE_PINNED, PLACE_DEVICE}};

struct tally {
    int64_t recovered, untouched, restored, lost;
};

/* After a failure the host's arrays are as they were, so that the CPU can take the call. Only those
 * on the device may be lost, and then the outcome says so. */
static bool is_truthful(struct fixture *fixture, struct tally *tally)
{
    const struct outcome *outcome = &fixture->outcome;
    if (outcome->status == STATUS_OK) {
        tally->recovered++;
        return fixture_is_as_kept(fixture);
    }
    if (outcome->status != STATUS_DEVICE_FAILED || outcome->detail[0] == '\0')
        return false;
    if (!outcome->committed) {
        ++*(fixture->executor.undo.is_written ? &tally->restored : &tally->untouched);
        return fixture_is_untouched(fixture);
    }
    tally->lost++;
    return call_gpu(&fixture->call) >= 0 && fixture_is_truthful(fixture);
}

static bool survives_every_failure(struct fixture *fixture, struct tally *tally)
{
    int64_t stride = fixture->spec.m > SMALL_ORDER ? LARGE_STRIDE : 1, schedules_left = 100;
    for (int64_t count = 1; count<MAX_OPERATIONS; count += count> 1 ? stride : 1) {
        /* Under most schedules, a short call has queued its writes before any operation runs. */
        do
            fixture_run_failing_at(fixture, count);
        while (fixture->outcome.committed && fixture->outcome.status != STATUS_OK &&
               tally->untouched == 0 && schedules_left-- > 0);
        const bool failed = fixture->outcome.status != STATUS_OK;
        bool right = is_truthful(fixture, tally);
        if (right && failed) {
            fixture_run(fixture);
            right = fixture_is_as_kept(fixture);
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

static void check_scenario(struct fixture *fixture, const struct scenario *scenario,
                           const struct places *places)
{
    const bool out_of_core = scenario->flags & OUT_OF_CORE;
    struct problem_spec spec = scenario->spec;
    spec.placement = placement_in(places->others);
    spec.placement.memory[OPERAND_A] = places->a;
    fixture_load(fixture, spec);
    fixture->settings = (struct settings){.block = scenario->block,
                                          .panel = scenario->panel,
                                          .steal = {true, scenario->steal},
                                          .threads = 2,
                                          .avoids_peers = scenario->flags & RELAYED};
    fixture_use_devices(fixture, scenario->devices);
    if (out_of_core)
        fixture_cap_memory(fixture, 0);
    fixture_run(fixture);
    fixture_keep(fixture);
    if (places == &by_rows) { /* the result that is kept is by columns */
        placement_store(&fixture->spec.placement, STORED_BY_ROWS);
        fixture_run(fixture);
    }

    struct tally tally = {0};
    const int64_t blocks = blocks_held_at_rest(fixture);
    const bool right =
        fixture_is_solved(fixture) && fixture_is_as_kept(fixture) &&
        (fixture->outcome.slabs > 1 || !out_of_core) &&
        (fixture->outcome.slabs == 1 || out_of_core || spec.routine == ROUTINE_HERK) &&
        !fixture->outcome.guard == !(scenario->flags & GUARDED) &&
        survives_every_failure(fixture, &tally);
    const int64_t leaked = blocks_held_at_rest(fixture) - blocks;
    /* The copies of a small call in core may all be under way before the first has landed. */
    const bool writes = !(scenario->flags & ONLY_READS) && (out_of_core || places->a != PLACE_HOST);
    if (!tap_check(right && leaked == 0 && tally.recovered > 1 && tally.untouched > 0 &&
                       (tally.restored + tally.lost > 0 || !writes),
                   "%s, %s: %" PRId64 " recovered, %" PRId64 " untouched, %" PRId64
                   " restored, %" PRId64 " lost on the device, %" PRId64 " blocks leaked",
                   scenario->name, places->name, tally.recovered, tally.untouched, tally.restored,
                   tally.lost, leaked))
        fixture_describe(fixture);
}

static int64_t nothing_available(struct backend_handle *handle, int device)
{
    (void)handle;
    (void)device;
    return 0;
}

static void check_full_gpu(struct fixture *fixture)
{
    fixture_load(fixture, (struct problem_spec){ROUTINE_GETRF, PRECISION_D, .m = 8, .n = 8});
    fixture->settings = (struct settings){.block = 4, .threads = 2};
    fixture_use_devices(fixture, 1);
    fixture_run(fixture); /* whose memory the next call uses */

    struct handle_ops full = *fixture->executor.handle->ops;
    full.available_bytes = nothing_available;
    fixture->executor.handle->ops = &full;
    host_backend_fail_at(fixture->executor.handle, 2);
    fixture_run(fixture);
    tap_check(fixture->outcome.status == STATUS_NO_MEMORY &&
                  strstr(fixture->outcome.detail, "injected") && fixture_is_untouched(fixture),
              "a failure on a full GPU counts as a shortage");
    executor_close(&fixture->executor);
}

static const struct queue_ops *real_cpu_ops;

static void stop_after_swaps(struct queue *queue, const struct op *op)
{
    real_cpu_ops->submit(queue, op);
    if (op->kind == OP_LASWP)
        monitor_fail(queue->monitor, STATUS_DEVICE_FAILED, "stopped");
}

/* exit() stops a call from another thread, so also between two of the CPU's own operations. */
static void check_stop_among_swaps(struct fixture *fixture)
{
    fixture_load(fixture, (struct problem_spec){ROUTINE_GETRF, PRECISION_D, .m = 32, .n = 32});
    fixture->settings = (struct settings){.block = 4, .threads = 2, .panel = PANEL_GPU};
    fixture_use_devices(fixture, 1);
    fixture_cap_memory(fixture, 0);
    fixture_open(fixture);

    real_cpu_ops = fixture->executor.cpu->ops;
    struct queue_ops stopping = *real_cpu_ops;
    stopping.submit = stop_after_swaps;
    fixture->executor.cpu->ops = &stopping;
    fixture_run(fixture);
    tap_check(fixture->outcome.status != STATUS_OK && fixture_is_untouched(fixture),
              "factors that got only some of their last swaps are taken back");
    executor_close(&fixture->executor);
}

static void check_too_little_memory(struct fixture *fixture, enum routine routine, int64_t cap)
{
    fixture_load(fixture, (struct problem_spec){routine, PRECISION_D, 200, 200, .nrhs = 2});
    fixture->settings = (struct settings){.memory.bytes = cap, .threads = 2};
    fixture_use_devices(fixture, 2);
    fixture_run(fixture);
    tap_check(fixture->outcome.status == STATUS_NO_MEMORY && !fixture->outcome.committed &&
                  fixture_is_untouched(fixture),
              "a cap that %s does not fit leaves the arrays untouched", test_rows[routine].name);
    fixture->settings.memory.bytes = 0;
    fixture_run(fixture);
    tap_check(fixture_is_solved(fixture), "and the next call works");
}

/* Host devices are a GPU each. */
static void check_gpus(struct fixture *fixture)
{
    fixture_load(fixture, (struct problem_spec){ROUTINE_GETRF, PRECISION_D, 30, 30,
                                                .placement.memory[OPERAND_A] = PLACE_DEVICE});
    fixture->settings = (struct settings){.block = 4, .threads = 2};
    fixture_use_devices(fixture, 3);
    executor_close(&fixture->executor);

    fixture->call.a.at.gpu = 3;
    run_call(&fixture->executor, &fixture->call, &fixture->settings, &fixture->outcome);
    tap_check(fixture->outcome.status != STATUS_OK && !fixture->outcome.committed &&
                  strstr(fixture->outcome.detail, "GPU 3") && fixture_is_untouched(fixture),
              "a matrix on a GPU that is not listed is refused");

    fixture_reset(fixture);
    fixture->call.a.at.gpu = 1;
    run_call(&fixture->executor, &fixture->call, &fixture->settings, &fixture->outcome);
    tap_check(fixture_is_solved(fixture) && fixture->outcome.devices == 1 &&
                  fixture->executor.arenas.device[1].bytes > 0,
              "one on a listed GPU is factored there alone");
}

static void check_bad_pivots(struct fixture *fixture, enum routine routine, int position)
{
    fixture_load(fixture, (struct problem_spec){routine, PRECISION_C, 9, 9, 2,
                                                .placement.memory[OPERAND_IPIV] = PLACE_DEVICE});
    member_integers(&fixture->problem.given, OPERAND_IPIV, 0)[8] = 10;
    fixture_run(fixture);
    tap_check(fixture->outcome.status == STATUS_OK && fixture->outcome.info == -position &&
                  fixture_is_untouched(fixture),
              "%s refuses a bad pivot on the device", test_rows[routine].name);
}

static void suite(struct fixture *fixture)
{
    for (int s = 0; s < COUNT_OF(scenarios); s++) {
        check_scenario(fixture, &scenarios[s], &on_host);
        if (scenarios[s].flags & ALSO_BY_ROWS)
            check_scenario(fixture, &scenarios[s], &by_rows);
        if (scenarios[s].flags & HOST_ONLY)
            continue;
        check_scenario(fixture, &scenarios[s], &resident);
        check_scenario(fixture, &scenarios[s], &mixes[s % COUNT_OF(mixes)]);
    }
    check_full_gpu(fixture);
    check_stop_among_swaps(fixture);
    check_gpus(fixture);
    check_bad_pivots(fixture, ROUTINE_GETRI, 4);
    check_bad_pivots(fixture, ROUTINE_GETRS, 6);
    check_bad_pivots(fixture, ROUTINE_SYTRS, 6);
    check_too_little_memory(fixture, ROUTINE_GESV, 4096);
    check_too_little_memory(fixture, ROUTINE_SYSV, INT64_C(200) * 200 * 7);
}

int main(void)
{
    run_on_host_fixture("injected failures", suite);
    return tap_finish();
}
