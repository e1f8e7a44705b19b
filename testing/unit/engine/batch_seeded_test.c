/* Random batches on random machines, with each series anywhere and in any form. Each must be right,
 * and give the same bits under another schedule. */
#include "device/batch.h"
#include "plan/batch_plan.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/batch_problem.h"

#include <string.h>

enum { ROUNDS = 4, BATCHES_PER_ROUND = 12, GPU_BATCHES_PER_ROUND = 6 };

/* A crowd is large enough to be cut into chunks without a cap, and to be packed by a team. */
enum scale { TINY, MEDIUM, ONE_AT_A_TIME, CROWD };
enum { CROWD_ORDER = 24, CROWD_BYTES = 1200 << 10 };

enum whereabouts { ALL_ON_HOST, ANYWHERE, ALL_ON_GPU };

static const struct kind {
    const char *name;
    enum routine routine;
    enum pivoting pivoting;
    bool has_inverse;
} kinds[] = {
    {"getrf", ROUTINE_GETRF, PIVOTING_PARTIAL, false},
    {"getrf with full pivoting", ROUTINE_GETRF, PIVOTING_FULL, false},
    {"getc2", ROUTINE_GETRF, PIVOTING_GETC2, false},
    {"getrs", ROUTINE_GETRS, PIVOTING_PARTIAL, false},
    {"getrs with column pivots", ROUTINE_GETRS, PIVOTING_FULL, false},
    {"getri", ROUTINE_GETRI, PIVOTING_PARTIAL, false},
    {"getri out of place", ROUTINE_GETRI, PIVOTING_PARTIAL, true},
    {"geinv", ROUTINE_GEINV, PIVOTING_PARTIAL, false},
};

struct tally {
    int failures, chunked, one_at_a_time;
};

static void draw_placings(struct rig *rig, struct batch_recipe *recipe, enum whereabouts where)
{
    for (int s = 0; s < STOCKS; s++) {
        const bool is_on_host =
            where == ALL_ON_HOST || (recipe->has_inverse && (s == STOCK_A || s == STOCK_INVERSE));
        struct placing *placing = &recipe->placing[s];
        placing->at = rig_draw(rig, PLACE_HOST, is_on_host ? PLACE_PINNED : PLACE_DEVICE);
        placing->form = rig_draw(rig, FORM_PACKED, FORM_TABLE_ON_GPU);
        if (where == ALL_ON_GPU && !is_on_host) {
            placing->at = PLACE_DEVICE;
            placing->form += placing->form == FORM_TABLE;
        }
        if (s == STOCK_INFO || (s != STOCK_A && s != STOCK_B && placing->at == PLACE_DEVICE))
            placing->form = FORM_PACKED; /* as every interface has them */
    }
}

static int64_t draw_order(struct rig *rig, enum scale size)
{
    if (size == CROWD)
        return CROWD_ORDER;
    return size == TINY ? rig_draw(rig, 1, 12) : rig_draw(rig, BATCH_WARP_ORDER + 1, 40);
}

static struct batch_recipe draw_recipe(struct rig *rig, const struct kind *kind, enum scale size)
{
    struct batch_recipe recipe = {kind->routine, kind->pivoting, .has_inverse = kind->has_inverse,
                                  .one_at_a_time = size == ONE_AT_A_TIME};
    recipe.precision = rig_draw(rig, 0, PRECISION_COUNT - 1);
    recipe.rows = recipe.cols = draw_order(rig, size);
    if (kind->routine == ROUTINE_GETRF && kind->pivoting != PIVOTING_GETC2)
        recipe.cols = draw_order(rig, size);
    recipe.sides = rig_draw(rig, 1, 4);
    recipe.trans = rig_draw(rig, 0, TRANSPOSE_CONJUGATE);
    recipe.count =
        size == CROWD
            ? CROWD_BYTES / (recipe.rows * recipe.cols * (int64_t)scalars[recipe.precision].size)
            : rig_draw(rig, 1, size == TINY ? 90 : 6);
    recipe.seed = random_bits(&rig->random);
    return recipe;
}

static void run_once(struct batch_problem *problem, struct rig *rig)
{
    rig->settings.schedule = rig_draw(rig, 0, INT32_MAX);
    batch_problem_run(problem, rig);
}

static bool keeps_to_cap(const struct batch_problem *problem, const struct rig *rig)
{
    const int64_t cap = rig->settings.memory.bytes;
    bool keeps = cap == 0 || problem->outcome.device_bytes <= cap;
    for (int d = 0; cap > 0 && problem->outcome.device_bytes > 0 && d < rig->settings.devices.count;
         d++)
        if (node_may_use(&rig->node, d, call_gpu(&problem->batch)))
            keeps = keeps && rig->executor.arenas.device[d].bytes <= cap;
    return keeps;
}

static void try_one(struct rig *rig, const struct kind *kind, enum scale size,
                    enum whereabouts where, struct tally *tally)
{
    struct batch_recipe recipe = draw_recipe(rig, kind, size);
    draw_placings(rig, &recipe, where);
    struct batch_problem problem;
    batch_problem_open(&problem, recipe);
    rig->settings.memory.bytes = 0;
    if (size <= MEDIUM && rig_draw(rig, 0, 3) > 0) {
        const int64_t members = size == TINY ? rig_draw(rig, 1, 5) : 1;
        rig->settings.memory.bytes =
            batch_problem_cap(&problem, rig, members, (int)rig_draw(rig, 1, SLOTS_PER_DEVICE));
    }
    run_once(&problem, rig);
    bool right = batch_problem_is_solved(&problem) && keeps_to_cap(&problem, rig);
    if (right) {
        batch_problem_keep(&problem);
        run_once(&problem, rig);
        right = batch_problem_is_as_kept(&problem);
    }

    const char *method = problem.outcome.method;
    const bool was_side_by_side = strcmp(method, size == MEDIUM ? "block" : "warp") == 0;
    if (!(right && was_side_by_side == (size != ONE_AT_A_TIME)) && tally->failures++ < 3)
        batch_problem_describe(&problem, rig);
    tally->chunked += was_side_by_side && problem.outcome.slabs > 1;
    tally->one_at_a_time += size == ONE_AT_A_TIME && strcmp(method, "block") != 0;
    batch_problem_close(&problem);
}

static void suite(struct rig *rig)
{
    static const enum scale sizes[] = {TINY, ONE_AT_A_TIME, TINY, TINY, MEDIUM};
    struct tally tally[COUNT_OF(kinds)] = {{0}};
    rig->settings.block = 16;
    for (int round = 0; round < ROUNDS; round++) {
        rig_use_devices(rig, 1 + round);
        rig->settings.threads = 1 + (round + 1) % 3;
        if (!rig->is_gpu && round % 2 == 1)
            rig_share_gpu(rig, 0);
        for (int k = 0; k < COUNT_OF(kinds); k++) {
            for (int b = 0; b < (rig->is_gpu ? GPU_BATCHES_PER_ROUND : BATCHES_PER_ROUND); b++)
                try_one(rig, &kinds[k], sizes[b % COUNT_OF(sizes)], (b + round) % 3, &tally[k]);
            if (k % ROUNDS == round)
                try_one(rig, &kinds[k], CROWD, ALL_ON_HOST, &tally[k]);
        }
    }
    for (int k = 0; k < COUNT_OF(kinds); k++)
        tap_check(tally[k].failures == 0 && tally[k].chunked > 0 && tally[k].one_at_a_time > 0,
                  "%s: %s (%d in chunks, %d one at a time, %d wrong)", rig->name, kinds[k].name,
                  tally[k].chunked, tally[k].one_at_a_time, tally[k].failures);
}

int main(void)
{
    run_on_rigs("seeded batches", suite);
    return tap_finish();
}
