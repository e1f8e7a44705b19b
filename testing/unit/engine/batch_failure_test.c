/* A failure at every operation and allocation of a batch, in turn; and batches that are refused. */
#include "testing/support/tap.h"
#include "testing/unit/engine/batch_problem.h"
#include "testing/unit/engine/leaks.h"

#include <inttypes.h>
#include <string.h>

/* The engine recovers from a failed allocation, so a run that succeeds is not yet the last. */
enum { SUCCESSES_AT_THE_END = 6, MAX_OPERATIONS = 5000 };

#define ON_GPU                                                                                     \
    {                                                                                              \
        PLACE_DEVICE, FORM_PACKED                                                                  \
    }

static const struct scenario {
    const char *name;
    struct batch_recipe recipe;
    int devices;
} scenarios[] = {
    {"getrf", {ROUTINE_GETRF, .count = 29, .rows = 5, .cols = 4}, 2},
    {"getc2 by table",
     {ROUTINE_GETRF, PIVOTING_GETC2, PRECISION_C, 17, 4, 4, .placing = {{.form = FORM_TABLE}}},
     1},
    {"getrs from factors on the card",
     {ROUTINE_GETRS, PIVOTING_FULL, PRECISION_D, 19, 5, 5, 2,
      .placing = {ON_GPU, {.form = FORM_PADDED}, ON_GPU}},
     2},
    {"getri out of place",
     {ROUTINE_GETRI, .count = 21, .rows = 4, .cols = 4, .has_inverse = true},
     3},
    {"geinv from pinned memory",
     {ROUTINE_GEINV, .count = 21, .rows = 4, .cols = 4, .placing = {{.at = PLACE_PINNED}}},
     2},
    {"geinv on the card",
     {ROUTINE_GEINV, .count = 15, .rows = 4, .cols = 4, .placing = {{PLACE_DEVICE, FORM_TABLE}}},
     1},
    {"getrf with INFO on the card",
     {ROUTINE_GETRF, .count = 15, .rows = 3, .cols = 4, .placing = {[STOCK_INFO] = ON_GPU}},
     1},
    {"large getrf", {ROUTINE_GETRF, .count = 2, .rows = 34, .cols = 33, .one_at_a_time = true}, 1},
    {"large getc2",
     {ROUTINE_GETRF, PIVOTING_GETC2, PRECISION_Z, 3, 33, 33, .one_at_a_time = true},
     2},
    {"large full pivoting on the card",
     {ROUTINE_GETRF, PIVOTING_FULL, PRECISION_D, 3, 33, 35, .one_at_a_time = true,
      .placing = {{PLACE_DEVICE, FORM_TABLE}}},
     1},
    {"large transposed getrs with column pivots",
     {ROUTINE_GETRS, PIVOTING_FULL, PRECISION_D, 2, 33, 33, 2, TRANSPOSE_PLAIN,
      .one_at_a_time = true},
     1},
    {"large getrs with column pivots and several blocks of sides",
     {ROUTINE_GETRS, PIVOTING_FULL, PRECISION_S, 2, 33, 33, 50, .one_at_a_time = true},
     1},
    {"large getrs on the card",
     {ROUTINE_GETRS, PIVOTING_FULL, PRECISION_S, 2, 33, 33, 2, TRANSPOSE_PLAIN,
      .one_at_a_time = true,
      .placing = {{PLACE_DEVICE, FORM_TABLE_ON_GPU}, ON_GPU, ON_GPU, ON_GPU, ON_GPU}},
     1},
    {"large getri out of place",
     {ROUTINE_GETRI, .count = 2, .rows = 33, .cols = 33, .has_inverse = true,
      .one_at_a_time = true},
     1},
};

struct tally {
    int64_t unstarted, partly_finished, committed;
};

static void run_failing_at(struct batch_problem *problem, struct rig *rig, int64_t count)
{
    rig_share_gpu(rig, 0);
    rig_arm_failure(rig, count);
    batch_problem_run(problem, rig);
    rig_disarm_failure(rig);
}

static bool survives_every_failure(struct batch_problem *problem, struct rig *rig,
                                   struct tally *tally)
{
    const struct outcome *outcome = &problem->outcome;
    int successes = 0;
    for (int64_t count = 1; count < MAX_OPERATIONS && successes < SUCCESSES_AT_THE_END; count++) {
        run_failing_at(problem, rig, count);
        const bool failed = outcome->status != STATUS_OK;
        if (failed ? !outcome->detail[0] || !batch_problem_is_truthful(problem)
                   : !batch_problem_is_solved(problem)) {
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

static void check_scenario(struct rig *rig, const struct scenario *scenario)
{
    struct batch_problem problem;
    batch_problem_open(&problem, scenario->recipe);
    rig->settings = (struct settings){.block = 24, .threads = 2};
    rig_use_devices(rig, scenario->devices);
    if (!scenario->recipe.one_at_a_time)
        rig->settings.memory.bytes = batch_problem_cap(&problem, rig, 2, 4);

    struct tally tally = {0};
    const int64_t blocks = blocks_held_at_rest(rig);
    const bool right = survives_every_failure(&problem, rig, &tally);
    const int64_t leaked = blocks_held_at_rest(rig) - blocks;
    if (!tap_check(right && leaked == 0 && tally.partly_finished > 0 &&
                       (call_gpu(&problem.batch) >= 0 || tally.committed == 0),
                   "%s: %" PRId64 " unstarted, %" PRId64 " partly finished, %" PRId64
                   " loud, %" PRId64 " blocks leaked",
                   scenario->name, tally.unstarted, tally.partly_finished, tally.committed, leaked))
        batch_problem_describe(&problem, rig);
    batch_problem_close(&problem);
}

static bool is_refused(const struct batch_problem *problem, const char *cause)
{
    const struct outcome *outcome = &problem->outcome;
    return outcome->status == STATUS_NO_MEMORY && !outcome->committed && outcome->finished == 0 &&
           strstr(outcome->detail, cause) && batch_problem_is_truthful(problem);
}

static void check_caps_below_a_member(struct rig *rig)
{
    struct batch_recipe recipe = {ROUTINE_GETRF,         PIVOTING_GETC2, PRECISION_D, 2, 90, 90,
                                  .one_at_a_time = false};
    struct batch_problem problem;
    rig->settings = (struct settings){.memory.bytes = 40 << 10, .threads = 2};
    rig_use_devices(rig, 1);
    batch_problem_open(&problem, recipe);
    batch_problem_run(&problem, rig);
    tap_check(is_refused(&problem, "full pivoting"),
              "full pivoting is refused if no device holds a member");
    batch_problem_close(&problem);

    recipe.pivoting = PIVOTING_PARTIAL;
    batch_problem_open(&problem, recipe);
    batch_problem_run(&problem, rig);
    tap_check(batch_problem_is_solved(&problem) && strcmp(problem.outcome.method, "lu") == 0 &&
                  problem.outcome.slabs > 1,
              "partial pivoting goes out of core");
    batch_problem_close(&problem);
}

/* Host devices are a GPU each. */
static void check_gpus(struct rig *rig)
{
    struct batch_problem problem;
    batch_problem_open(&problem, (struct batch_recipe){ROUTINE_GETRF, .count = 40, .rows = 4,
                                                       .cols = 4, .placing = {ON_GPU}});
    rig->settings = (struct settings){.threads = 2};
    rig_use_devices(rig, 3);
    rig->settings.memory.bytes = batch_problem_cap(&problem, rig, 1, 1);
    rig_share_gpu(rig, 1);
    batch_problem_run(&problem, rig);
    tap_check(is_refused(&problem, "GPU 0"), "a batch on a card that is not listed is refused");

    rig->node.backend->facts[2].gpu = 0;
    batch_problem_run(&problem, rig);
    tap_check(batch_problem_is_solved(&problem) && problem.outcome.devices == 1 &&
                  rig->executor.arenas.device[2].bytes > 0,
              "one on a listed card runs there alone");
    batch_problem_close(&problem);
    executor_close(&rig->executor);
}

static void check_inverse_on_gpu(struct rig *rig, int stock, const char *what)
{
    struct batch_recipe recipe = {ROUTINE_GETRI, .count = 3, .rows = 4, .cols = 4,
                                  .has_inverse = true};
    recipe.placing[stock].at = PLACE_DEVICE;
    struct batch_problem problem;
    batch_problem_open(&problem, recipe);
    batch_problem_run(&problem, rig);
    tap_check(is_refused(&problem, "in place"), "getri out of place is refused %s on the card",
              what);
    batch_problem_close(&problem);
}

static void check_empty_members(struct rig *rig, enum memory_kind info_at, const char *where)
{
    int32_t info[] = {7, 7, 7, 7};
    struct call batch = call_shaped(ROUTINE_GETRF, &scalars[PRECISION_Z], 0, 0, 0);
    call_make_batch(&batch, 3);
    batch.info.view.data = (char *)info;
    batch.info.at.place = info_at;
    struct outcome outcome;
    run_batch(&rig->executor, &batch, &rig->settings, &outcome);
    tap_check(outcome.status == STATUS_OK && outcome.finished == 3 &&
                  memcmp(info, (int32_t[]){0, 0, 0, 7}, sizeof info) == 0,
              "empty members get their INFO %s", where);
}

static void suite(struct rig *rig)
{
    for (int s = 0; s < COUNT_OF(scenarios); s++)
        check_scenario(rig, &scenarios[s]);
    check_caps_below_a_member(rig);
    check_gpus(rig);
    check_inverse_on_gpu(rig, STOCK_A, "from factors");
    check_inverse_on_gpu(rig, STOCK_INVERSE, "for inverses");
    check_empty_members(rig, PLACE_HOST, "on the host");
    check_empty_members(rig, PLACE_DEVICE, "on the card");
}

int main(void)
{
    run_on_host_rig("injected failures in batches", suite);
    return tap_finish();
}
