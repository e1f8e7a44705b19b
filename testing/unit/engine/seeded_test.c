/* Random calls on random machines. Each must be right, and give the same bits under other
 * schedules and either way of passing panels, which is how a missing wait shows. */
#include "model/rates.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/problem.h"

#include <string.h>

enum { HOST_ROUNDS = 8, GPU_ROUNDS = 3, CALLS_PER_ROUND = 8, GPU_DEVICES = 4 };
enum { REPEATS = 3, GUARDED_REPEATS = 40 };

enum scale { SMALL, LARGE };
enum { PLACES = PLACE_DEVICE + 1 };

static const struct kind {
    const char *name;
    enum routine routine;
    bool b_is_identity;
    enum family family;
    const char *in_core, *out_of_core; /* the methods that it must reach */
} kinds[] = {
    {"getrf", ROUTINE_GETRF, false, FAMILY_RANDOM, "lu", "lu"},
    {"getrs", ROUTINE_GETRS, false, FAMILY_RANDOM, "solve", "solve"},
    {"gesv", ROUTINE_GESV, false, FAMILY_RANDOM, "lu-solve", "lu-solve"},
    {"gesv with the identity", ROUTINE_GESV, true, FAMILY_RANDOM, "lu-identity", "lu-identity"},
    {"getri", ROUTINE_GETRI, false, FAMILY_RANDOM, "two-sweeps", "two-sweeps"},
    {"geinv", ROUTINE_GEINV, false, FAMILY_RANDOM, "gauss-jordan", "two-sweeps"},
    {"guarded geinv", ROUTINE_GEINV, false, FAMILY_SWEEP_KILLER, "two-sweeps", "two-sweeps"},
};

struct tally {
    int failures, in_core, out_of_core;
};

/* Large ones have enough rows for LU to store some early, and for a second thread in a panel. */
static struct recipe draw_recipe(struct rig *rig, const struct kind *kind, enum scale size,
                                 enum memory_kind a_at)
{
    const int64_t devices = rig->settings.devices.count;
    const int64_t blocks = rig_draw(rig, 1, 6 + 3 * devices);
    rig->settings.block = size == LARGE ? rig_draw(rig, 20, 140) : rig_draw(rig, 1, 9);
    const int64_t n =
        size == LARGE ? rig_draw(rig, 270, 330)
                      : blocks * rig->settings.block - rig_draw(rig, 0, rig->settings.block - 1);
    struct recipe recipe = {
        .routine = kind->routine,
        .precision = (enum precision)rig_draw(rig, 0, PRECISION_COUNT - 1),
        .rows = n,
        .cols = n,
        .sides = rig_draw(rig, kind->routine == ROUTINE_GETRS, rig_draw(rig, 0, 1) ? 3 : n + 9),
        .trans = (enum trans)rig_draw(rig, 0, TRANSPOSE_CONJUGATE),
        .family = kind->family,
        .b_is_identity = kind->b_is_identity,
        .seed = random_bits(&rig->random),
    };
    if (!rig->is_gpu) {
        recipe.a_at = a_at;
        recipe.b_at = (enum memory_kind)rig_draw(rig, PLACE_HOST, PLACE_DEVICE);
        recipe.pivots_at = (enum memory_kind)rig_draw(rig, PLACE_HOST, PLACE_DEVICE);
    }
    if (kind->routine == ROUTINE_GETRF) {
        recipe.rows = rig_draw(rig, size == LARGE ? n : 1, 2 * n);
        recipe.cols = rig_draw(rig, size == LARGE ? n : 1, 2 * n);
    }
    if (kind->routine != ROUTINE_GETRS && kind->family == FAMILY_RANDOM &&
        rig_draw(rig, 0, 11) == 0)
        recipe.zero_column = rig_draw(rig, 1, min64(recipe.rows, recipe.cols));
    return recipe;
}

/* These may change the rounding, so they stay the same for all runs of a problem. */
static void draw_techniques(struct rig *rig)
{
    rig->settings.panel = (enum panel_place)rig_draw(rig, PANEL_AUTO, PANEL_GPU);
    const double fractions[] = {1, 1e-6, 0.04, random_uniform(&rig->random, 0, 1)};
    rig->settings.steal = (struct steal){rig_draw(rig, 0, 2) == 0, RIG_PICK(rig, fractions)};
    rig->settings.ablation = (struct ablation){0};
    rig->settings.ablation.no_look_ahead = rig_draw(rig, 0, 5) == 0;
    rig->settings.ablation.one_block_size = rig_draw(rig, 0, 5) == 0;
    rig->settings.ablation.no_merged_update = rig_draw(rig, 0, 5) == 0;
}

static void run_once(struct problem *problem, struct rig *rig)
{
    rig->settings.schedule = rig_draw(rig, 0, INT32_MAX);
    rig->settings.avoids_peers = !rig->settings.avoids_peers;
    problem_run(problem, rig);
}

static bool holds(struct problem *problem, struct rig *rig, int repeats)
{
    run_once(problem, rig);
    const int64_t cap = rig->settings.memory.bytes;
    bool right = problem_is_solved(problem);
    for (int d = 0;
         right && cap > 0 && problem->outcome.devices > 0 && d < rig->settings.devices.count; d++)
        right = rig->executor.arenas.device[d].bytes <= cap;
    problem_keep(problem);
    for (int repeat = 0; right && repeat < repeats; repeat++) {
        run_once(problem, rig);
        right = problem_is_as_kept(problem);
    }
    return right;
}

static void try_one(struct rig *rig, const struct kind *kind, enum scale size, bool capped,
                    enum memory_kind a_at, struct tally *tally)
{
    struct problem problem;
    problem_open(&problem, draw_recipe(rig, kind, size, a_at));
    draw_techniques(rig);
    rig->settings.memory.bytes = 0;
    if (capped)
        problem_cap_memory(&problem, rig, random_uniform(&rig->random, 0, 1));
    /* After the guard, LU's last stores race with the inversion only if a lane lags. */
    const bool is_guarded = kind->family == FAMILY_SWEEP_KILLER && !capped;
    const int repeats = is_guarded && problem.recipe.rows < 50 ? GUARDED_REPEATS : REPEATS;
    if (!holds(&problem, rig, size == LARGE || rig->is_gpu ? 1 : repeats) && tally->failures++ < 3)
        problem_describe(&problem, rig);

    const struct outcome *outcome = &problem.outcome;
    tally->in_core += outcome->slabs == 1 && strcmp(outcome->method, kind->in_core) == 0;
    tally->out_of_core += outcome->slabs > 1 && strcmp(outcome->method, kind->out_of_core) == 0;
    problem_close(&problem);
}

static const struct queue_ops *real_cpu_ops;
static double cpu_flops;

static void count_products(struct queue *queue, const struct op *op)
{
    cpu_flops += op->kind == OP_GEMM ? op_amount(op) : 0;
    real_cpu_ops->submit(queue, op);
}

/* Returns the part of the call's arithmetic that was in the CPU's products. */
static double run_counting(struct problem *problem, struct rig *rig)
{
    static struct queue_ops counting;
    rig_open(rig);
    real_cpu_ops = rig->executor.cpu->ops;
    counting = *real_cpu_ops;
    counting.submit = count_products;
    rig->executor.cpu->ops = &counting;
    cpu_flops = 0;
    run_once(problem, rig);
    if (rig->executor.cpu)
        rig->executor.cpu->ops = real_cpu_ops;
    return cpu_flops / call_flops(&problem->call);
}

/* Its tiles are large enough for three threads. Panels, solves and narrow updates are not shared,
 * which at this size is up to two thirds of the arithmetic. */
static void check_fixed_plan(struct rig *rig, int k, bool capped)
{
    const double fraction = 0.75;
    const int64_t n = rig->is_gpu ? 701 : 301;
    struct problem problem;
    problem_open(&problem, (struct recipe){kinds[k].routine, (k + capped) % PRECISION_COUNT, n, n,
                                           n, .b_is_identity = kinds[k].b_is_identity});
    rig->settings = (struct settings){
        .block = 40, .panel = k % 2 ? PANEL_CPU : PANEL_GPU, .steal = {true, fraction}};
    rig_use_devices(rig, capped ? 1 : 1 + k % 2);
    if (capped)
        problem_cap_memory(&problem, rig, 0.6);
    bool right = true;
    double part = 0;
    for (int threads = 1; right && threads <= 3; threads += 2) {
        rig->settings.threads = threads;
        part = run_counting(&problem, rig);
        right = threads == 1 ? problem_is_solved(&problem) : problem_is_as_kept(&problem);
        problem_keep(&problem);
    }
    if (!tap_check(right && problem.outcome.steal == fraction && part > fraction / 3 &&
                       part < 1.1 * fraction && (problem.outcome.slabs > 1) == capped,
                   "%s: %s %s core with the CPU doing %.0f%% has the same bits on any team",
                   rig->name, kinds[k].name, capped ? "out of" : "in", 100 * part))
        problem_describe(&problem, rig);
    problem_close(&problem);
}

static void check_fixed_plans(struct rig *rig)
{
    for (int k = 0; k < COUNT_OF(kinds) && kinds[k].family == FAMILY_RANDOM; k++) {
        check_fixed_plan(rig, k, false);
        if (kinds[k].routine == ROUTINE_GEINV)
            check_fixed_plan(rig, k, true);
    }
}

static void suite(struct rig *rig)
{
    /* A's place goes by turns, so that each runs with and without a cap on every machine. */
    const int places = rig->is_gpu ? 1 : PLACES;
    struct tally tally[COUNT_OF(kinds)] = {{0}};
    for (int round = 0; round < (rig->is_gpu ? GPU_ROUNDS : HOST_ROUNDS); round++) {
        rig_use_devices(rig, rig->is_gpu ? GPU_DEVICES : 1 + round);
        rig->settings.threads = rig->is_gpu ? 4 : rig_draw(rig, 1, 3);
        for (int k = 0; k < COUNT_OF(kinds); k++) {
            for (int call = 0; call < CALLS_PER_ROUND; call++)
                try_one(rig, &kinds[k], SMALL, call % 2, (round + call) % places, &tally[k]);
            if (rig->is_gpu || k == 0 || k == round % COUNT_OF(kinds))
                try_one(rig, &kinds[k], LARGE, round % 3 == 1, round / 2 % places, &tally[k]);
        }
    }
    for (int k = 0; k < COUNT_OF(kinds); k++)
        tap_check(tally[k].failures == 0 && tally[k].in_core > 0 && tally[k].out_of_core > 0,
                  "%s: %s (%d in core, %d out of core, %d wrong)", rig->name, kinds[k].name,
                  tally[k].in_core, tally[k].out_of_core, tally[k].failures);
    check_fixed_plans(rig);
}

int main(void)
{
    run_on_rigs("seeded calls", suite);
    return tap_finish();
}
