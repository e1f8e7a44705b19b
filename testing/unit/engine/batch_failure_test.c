/* A failure at every operation and allocation of a batch, in turn; and batches that are refused. */
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <inttypes.h>
#include <string.h>

/* The engine recovers from a failed allocation, so a run that succeeds is not yet the last. */
enum { SUCCESSES_AT_THE_END = 6, MAX_OPERATIONS = 5000 };

#define ON_GPU(name) .memory[OPERAND_##name] = PLACE_DEVICE
#define STORED(name, how) .storage[OPERAND_##name] = STORED_##how

/* clang-format off */
static const struct scenario {
    const char *name;
    int devices;
    struct problem_spec spec;
} scenarios[] = {
    {"getrf", 2, {ROUTINE_GETRF, PRECISION_S, 5, 4, .count = 29}},
    {"getc2 by table", 1, {ROUTINE_GETC2, PRECISION_C, 4, 4, .count = 17, .placement = {STORED(A, TABLE)}}},
    {"getrs from factors on the GPU", 2, {ROUTINE_GETRS_FULL, PRECISION_D, 5, 5, 2, .count = 19,
     .placement = {ON_GPU(A), ON_GPU(IPIV), STORED(B, PITCHED)}}},
    {"getri out of place", 3, {ROUTINE_GETRI, PRECISION_S, 4, 4, .count = 21, .has_c = true}},
    {"geinv from pinned memory", 2, {ROUTINE_GEINV, PRECISION_S, 4, 4, .count = 21,
     .placement.memory[OPERAND_A] = PLACE_PINNED}},
    {"geinv on the GPU", 1, {ROUTINE_GEINV, PRECISION_S, 4, 4, .count = 15,
     .placement = {ON_GPU(A), STORED(A, TABLE)}}},
    {"getrf with INFO on the GPU", 1, {ROUTINE_GETRF, PRECISION_S, 3, 4, .count = 15,
     .placement = {ON_GPU(INFO)}}},
    {"large getrf", 1, {ROUTINE_GETRF, PRECISION_S, 34, 33, .count = 2, .one_at_a_time = true}},
    {"large getc2", 2, {ROUTINE_GETC2, PRECISION_Z, 33, 33, .count = 3, .one_at_a_time = true}},
    {"large full pivoting on the GPU", 1, {ROUTINE_GETRF_FULL, PRECISION_D, 33, 35, .count = 3,
     .one_at_a_time = true, .placement = {ON_GPU(A), STORED(A, TABLE)}}},
    {"large transposed getrs with column pivots", 1,
     {ROUTINE_GETRS_FULL, PRECISION_D, 33, 33, 2, TRANSPOSE_PLAIN, .count = 2, .one_at_a_time = true}},
    {"large getrs with column pivots and several blocks of B", 1,
     {ROUTINE_GETRS_FULL, PRECISION_S, 33, 33, 50, .count = 2, .one_at_a_time = true}},
    {"large getrs on the GPU", 1,
     {ROUTINE_GETRS_FULL, PRECISION_S, 33, 33, 2, TRANSPOSE_PLAIN, .count = 2, .one_at_a_time = true,
      .placement = {ON_GPU(A), ON_GPU(B), ON_GPU(IPIV), ON_GPU(JPIV), ON_GPU(INFO), STORED(A, TABLE),
                    .tables[OPERAND_A] = PLACE_DEVICE}}},
    {"large getri out of place", 1,
     {ROUTINE_GETRI, PRECISION_S, 33, 33, .count = 2, .has_c = true, .one_at_a_time = true}},
};
/* clang-format on */

struct tally {
    int64_t unstarted, partly_finished, committed;
};

static bool survives_every_failure(struct fixture *fixture, struct tally *tally)
{
    const struct outcome *outcome = &fixture->outcome;
    int successes = 0;
    for (int64_t count = 1; count < MAX_OPERATIONS && successes < SUCCESSES_AT_THE_END; count++) {
        fixture_run_failing_at(fixture, count);
        const bool failed = outcome->status != STATUS_OK;
        if (failed ? !outcome->detail[0] || !fixture_is_truthful(fixture)
                   : !fixture_is_solved(fixture)) {
            tap_note("with a failure at operation %" PRId64, count);
            return false;
        }
        successes = failed ? 0 : successes + 1;
        tally->unstarted += failed && outcome->finished == 0;
        tally->partly_finished += failed && outcome->finished > 0;
        tally->committed += failed && outcome->committed;
    }
    return successes == SUCCESSES_AT_THE_END;
}

static void check_scenario(struct fixture *fixture, const struct scenario *scenario)
{
    fixture_load(fixture, scenario->spec);
    fixture->settings = (struct settings){.block = 24, .threads = 2};
    fixture_use_devices(fixture, scenario->devices);
    if (!scenario->spec.one_at_a_time)
        fixture_cap_chunks(fixture, 2, 4);

    struct tally tally = {0};
    const int64_t blocks = blocks_held_at_rest(fixture);
    const bool right = survives_every_failure(fixture, &tally);
    const int64_t leaked = blocks_held_at_rest(fixture) - blocks;
    if (!tap_check(right && leaked == 0 && tally.partly_finished > 0 &&
                       (call_gpu(&fixture->call) >= 0 || tally.committed == 0),
                   "%s: %" PRId64 " unstarted, %" PRId64 " partly finished, %" PRId64
                   " loud, %" PRId64 " blocks leaked",
                   scenario->name, tally.unstarted, tally.partly_finished, tally.committed, leaked))
        fixture_describe(fixture);
}

static bool is_refused(struct fixture *fixture, enum status status, const char *cause)
{
    const struct outcome *outcome = &fixture->outcome;
    return outcome->status == status && !outcome->committed && outcome->finished == 0 &&
           strstr(outcome->detail, cause) && fixture_is_truthful(fixture);
}

static void check_caps_below_a_member(struct fixture *fixture)
{
    struct problem_spec spec = {ROUTINE_GETC2, PRECISION_D, 90, 90, .count = 2};
    fixture->settings = (struct settings){.memory.bytes = 40 << 10, .threads = 2};
    fixture_use_devices(fixture, 1);
    fixture_load(fixture, spec);
    fixture_run(fixture);
    tap_check(is_refused(fixture, STATUS_NO_MEMORY, "full pivoting"),
              "full pivoting is refused if no device holds a member");

    spec.routine = ROUTINE_GETRF;
    fixture_load(fixture, spec);
    fixture_run(fixture);
    tap_check(fixture_is_solved(fixture) && strcmp(fixture->outcome.method, "lu") == 0 &&
                  fixture->outcome.slabs > 1,
              "partial pivoting goes out of core");
}

/* Host devices are a GPU each. */
static void check_gpus(struct fixture *fixture)
{
    fixture_load(fixture, (struct problem_spec){ROUTINE_GETRF, .count = 40, .m = 4, .n = 4,
                                                .placement = {ON_GPU(A)}});
    fixture->settings = (struct settings){.threads = 2};
    fixture_use_devices(fixture, 3);
    fixture_cap_chunks(fixture, 1, 1);
    fixture_share_gpu(fixture, 1);
    fixture_run(fixture);
    tap_check(is_refused(fixture, STATUS_OTHER_GPU, "GPU 0"),
              "a batch on a GPU that is not listed is refused");

    fixture->node.backend->facts[2].gpu = 0;
    fixture_run(fixture);
    tap_check(fixture_is_solved(fixture) && fixture->outcome.devices == 1 &&
                  fixture->executor.arenas.device[2].bytes > 0,
              "one on a listed GPU runs there alone");
    executor_close(&fixture->executor);
}

static void check_inverse_on_gpu(struct fixture *fixture, enum operand_name name, const char *what)
{
    struct problem_spec spec = {ROUTINE_GETRI, .count = 3, .m = 4, .n = 4, .has_c = true};
    spec.placement.memory[name] = PLACE_DEVICE;
    fixture_load(fixture, spec);
    fixture_run(fixture);
    tap_check(is_refused(fixture, STATUS_NO_MEMORY, "in place"),
              "getri out of place is refused %s on the GPU", what);
}

static void check_empty_members(struct fixture *fixture, enum memory_kind info_at,
                                const char *where)
{
    int32_t info[] = {7, 7, 7, 7};
    struct call batch = call_shaped(ROUTINE_GETRF, &scalars[PRECISION_Z], 0, 0, 0);
    call_make_batch(&batch, 3);
    batch.info.view.data = (char *)info;
    batch.info.at.place = info_at;
    struct outcome outcome;
    run_batch(&fixture->executor, &batch, &fixture->settings, &outcome);
    tap_check(outcome.status == STATUS_OK && outcome.finished == 3 &&
                  memcmp(info, (int32_t[]){0, 0, 0, 7}, sizeof info) == 0,
              "empty members get their INFO %s", where);
}

static void suite(struct fixture *fixture)
{
    for (int s = 0; s < COUNT_OF(scenarios); s++)
        check_scenario(fixture, &scenarios[s]);
    check_caps_below_a_member(fixture);
    check_gpus(fixture);
    check_inverse_on_gpu(fixture, OPERAND_A, "from factors");
    check_inverse_on_gpu(fixture, OPERAND_C, "for inverses");
    check_empty_members(fixture, PLACE_HOST, "on the host");
    check_empty_members(fixture, PLACE_DEVICE, "on the GPU");
}

int main(void)
{
    run_on_host_fixture("injected failures in batches", suite);
    return tap_finish();
}
