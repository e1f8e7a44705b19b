/* Random calls on random machines. Each must be right, and give the same bits under other
 * schedules and either way of passing panels, which is how a missing wait shows; and also with A
 * and B stored by rows. */
#include "model/rates.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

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
    const char *in_core, *out_of_core; /* the methods that it must reach, if any */
} kinds[] = {
    {"getrf", ROUTINE_GETRF, false, FAMILY_RANDOM, "lu", "lu"},
    {"getrs", ROUTINE_GETRS, false, FAMILY_RANDOM, "solve", "solve"},
    {"gesv", ROUTINE_GESV, false, FAMILY_RANDOM, "lu-solve", "lu-solve"},
    {"gesv with the identity", ROUTINE_GESV, true, FAMILY_RANDOM, "lu-identity", "lu-identity"},
    {"getri", ROUTINE_GETRI, false, FAMILY_RANDOM, "two-sweeps", "two-sweeps"},
    {"geinv", ROUTINE_GEINV, false, FAMILY_RANDOM, "gauss-jordan", "two-sweeps"},
    {"guarded geinv", ROUTINE_GEINV, false, FAMILY_SWEEP_KILLER, "two-sweeps", "two-sweeps"},
    {"gecon", ROUTINE_GECON, false, FAMILY_RANDOM, "estimate", "estimate-streamed"},
    {"trcon", ROUTINE_TRCON, false, FAMILY_RANDOM, "estimate", "estimate-streamed"},
    {"trtri", ROUTINE_TRTRI, false, FAMILY_RANDOM, "solve", "solve"},
    {"trtrs", ROUTINE_TRTRS, false, FAMILY_RANDOM, "solve", "solve"},
    {"trsm", ROUTINE_TRSM, false, FAMILY_RANDOM, "solve", "solve"},
    {"gemm", ROUTINE_GEMM, false, FAMILY_RANDOM, "tiles", "tiles"},
    {"syrk", ROUTINE_SYRK, false, FAMILY_RANDOM, "tiles", "tiles"},
    {"herk", ROUTINE_HERK, false, FAMILY_RANDOM, "tiles", "tiles"},
    {"potrf", ROUTINE_POTRF, false, FAMILY_RANDOM, "cholesky", "cholesky"},
    {"potrs", ROUTINE_POTRS, false, FAMILY_RANDOM, "solve", "solve"},
    {"posv", ROUTINE_POSV, false, FAMILY_RANDOM, "cholesky-solve", "cholesky-solve"},
    {"potri", ROUTINE_POTRI, false, FAMILY_RANDOM, "two-sweeps", "two-sweeps"},
    {"pocon", ROUTINE_POCON, false, FAMILY_RANDOM, "estimate", "estimate-streamed"},
    {"sytrf", ROUTINE_SYTRF, false, FAMILY_RANDOM, "bunch-kaufman", NULL},
    {"sytrs", ROUTINE_SYTRS, false, FAMILY_RANDOM, "solve", NULL},
    {"sysv", ROUTINE_SYSV, false, FAMILY_RANDOM, "bunch-kaufman-solve", NULL},
    {"sytri", ROUTINE_SYTRI, false, FAMILY_RANDOM, "two-sweeps", NULL},
    {"sycon", ROUTINE_SYCON, false, FAMILY_RANDOM, "estimate", NULL},
    {"hetrf", ROUTINE_HETRF, false, FAMILY_RANDOM, "bunch-kaufman", NULL},
    {"hetrs", ROUTINE_HETRS, false, FAMILY_RANDOM, "solve", NULL},
    {"hesv", ROUTINE_HESV, false, FAMILY_RANDOM, "bunch-kaufman-solve", NULL},
    {"hetri", ROUTINE_HETRI, false, FAMILY_RANDOM, "two-sweeps", NULL},
    {"hecon", ROUTINE_HECON, false, FAMILY_RANDOM, "estimate", NULL},
    {"complex sycon", ROUTINE_SYCON_COMPLEX, false, FAMILY_RANDOM, "estimate", NULL},
    {"lansy", ROUTINE_LANSY, false, FAMILY_RANDOM, "norm", NULL},
    {"lanhe", ROUTINE_LANHE, false, FAMILY_RANDOM, "norm", NULL},
};

struct tally {
    int failures, calls[2], by_rows[2]; /* in core, and out of core */
};

/* Large ones have enough rows for LU to store some early, and for a second thread in a panel. */
static struct problem_spec draw_spec(struct fixture *fixture, const struct kind *kind,
                                     enum scale size, enum memory_kind a_at)
{
    const int64_t devices = fixture->settings.devices.count;
    const int64_t blocks = fixture_draw(fixture, 1, 6 + 3 * devices);
    fixture->settings.block =
        size == LARGE ? fixture_draw(fixture, 20, 140) : fixture_draw(fixture, 1, 9);
    const int64_t n = size == LARGE ? fixture_draw(fixture, 270, 330)
                                    : blocks * fixture->settings.block -
                                          fixture_draw(fixture, 0, fixture->settings.block - 1);
    struct problem_spec spec = {
        .routine = kind->routine,
        .precision = (enum precision)fixture_draw(fixture, 0, PRECISION_COUNT - 1),
        .m = n,
        .n = n,
        .nrhs = fixture_draw(fixture,
                             !is_output(kind->routine, OPERAND_A) &&
                                 test_rows[kind->routine].verify == verify_solution,
                             fixture_draw(fixture, 0, 1) ? 3 : n + 9),
        .trans = (enum trans)fixture_draw(fixture, 0, TRANSPOSE_CONJUGATE),
        .family = kind->family,
        .b_is_identity = kind->b_is_identity,
        .seed = random_bits(&fixture->random),
    };
    struct shape drawn = {spec.routine, .type = &scalars[spec.precision]};
    shape_draw_options(&drawn, &fixture->random);
    spec.precision = drawn.type->precision;
    spec.norm = drawn.norm;
    spec.options = drawn.options;
    if (!fixture->is_gpu) {
        spec.placement.memory[OPERAND_C] = fixture_draw(fixture, PLACE_HOST, PLACE_DEVICE);
        spec.placement.memory[OPERAND_A] = a_at;
        spec.placement.memory[OPERAND_B] = fixture_draw(fixture, PLACE_HOST, PLACE_DEVICE);
        spec.placement.memory[OPERAND_IPIV] = fixture_draw(fixture, PLACE_HOST, PLACE_DEVICE);
    }
    if (!is_square(kind->routine)) {
        spec.m = fixture_draw(fixture, size == LARGE ? n : 1, 2 * n);
        spec.n = fixture_draw(fixture, size == LARGE ? n : 1, 2 * n);
    }
    const bool tells_zeros = takes(kind->routine, "diag")
                                 ? !is_condition(kind->routine) && !takes(kind->routine, "side") &&
                                       spec.options.diag == DIAG_NON_UNIT
                                 : is_output(kind->routine, OPERAND_A);
    if (tells_zeros && kind->family == FAMILY_RANDOM && fixture_draw(fixture, 0, 11) == 0)
        spec.zero_column = fixture_draw(fixture, 1, min64(spec.m, spec.n));
    return spec;
}

/* These may change the rounding, so they stay the same for all runs of a problem. */
static void draw_techniques(struct fixture *fixture)
{
    fixture->settings.panel = (enum panel_place)fixture_draw(fixture, PANEL_AUTO, PANEL_GPU);
    const double fractions[] = {1, 1e-6, 0.04, random_uniform(&fixture->random, 0, 1)};
    fixture->settings.steal =
        (struct steal){fixture_draw(fixture, 0, 2) == 0, FIXTURE_PICK(fixture, fractions)};
    fixture->settings.ablation = (struct ablation){0};
    fixture->settings.ablation.no_look_ahead = fixture_draw(fixture, 0, 5) == 0;
    fixture->settings.ablation.one_block_size = fixture_draw(fixture, 0, 5) == 0;
    fixture->settings.ablation.no_merged_update = fixture_draw(fixture, 0, 5) == 0;
}

static void run_once(struct fixture *fixture)
{
    fixture->settings.schedule = fixture_draw(fixture, 0, INT32_MAX);
    fixture->settings.avoids_peers = !fixture->settings.avoids_peers;
    fixture_run(fixture);
}

static bool holds(struct fixture *fixture, int repeats)
{
    run_once(fixture);
    const int64_t cap = fixture->settings.memory.bytes;
    bool right = fixture_is_solved(fixture);
    for (int d = 0;
         right && cap > 0 && fixture->outcome.devices > 0 && d < fixture->settings.devices.count;
         d++)
        right = fixture->executor.arenas.device[d].bytes <= cap;
    fixture_keep(fixture);
    for (int repeat = 0; right && repeat < repeats; repeat++) {
        run_once(fixture);
        right = fixture_is_as_kept(fixture);
    }
    return right;
}

/* As LAPACKE passes a program's matrices by rows. Returns whether this is such a call. */
static bool store_by_rows(struct fixture *fixture)
{
    struct placement *placement = &fixture->spec.placement;
    if (!has_entry(fixture->spec.routine, ENTRY_LAPACK) ||
        fixture->call.a.at.place == PLACE_DEVICE || fixture->call.b.at.place == PLACE_DEVICE ||
        fixture->call.c.at.place == PLACE_DEVICE)
        return false;
    placement->memory[OPERAND_A] = placement->memory[OPERAND_B] = PLACE_HOST;
    placement_store(placement, STORED_BY_ROWS);
    return true;
}

static void try_one(struct fixture *fixture, const struct kind *kind, enum scale size, bool capped,
                    enum memory_kind a_at, struct tally *tally)
{
    fixture_load(fixture, draw_spec(fixture, kind, size, a_at));
    draw_techniques(fixture);
    fixture->settings.memory.bytes = 0;
    if (capped)
        fixture_cap_memory(fixture, random_uniform(&fixture->random, 0, 1));
    /* After the guard, LU's last stores race with the inversion only if a lane lags. */
    const bool is_guarded = kind->family == FAMILY_SWEEP_KILLER && !capped;
    const int repeats = is_guarded && fixture->spec.m < 50 ? GUARDED_REPEATS : REPEATS;
    bool right = holds(fixture, size == LARGE || fixture->is_gpu ? 1 : repeats);
    const bool is_by_rows = right && store_by_rows(fixture);
    if (is_by_rows) {
        const bool sums_otherwise = takes(kind->routine, "k") || kind->routine == ROUTINE_TRCON ||
                                    test_rows[kind->routine].stays_on_cpu;
        run_once(fixture);
        right = sums_otherwise ? fixture_is_solved(fixture) : fixture_is_as_kept(fixture);
    }
    if (!right && tally->failures++ < 3)
        fixture_describe(fixture);

    const struct outcome *outcome = &fixture->outcome;
    const bool in_slabs = outcome->slabs > 1 || strstr(outcome->method, "streamed");
    const bool is_reached =
        (outcome->slabs > 0 || test_rows[kind->routine].stays_on_cpu) &&
        strcmp(outcome->method,
               in_slabs && kind->out_of_core ? kind->out_of_core : kind->in_core) == 0;
    tally->calls[in_slabs] += is_reached;
    tally->by_rows[in_slabs] += is_reached && is_by_rows;
}

static const struct queue_ops *real_cpu_ops;
static double cpu_flops;

static void count_products(struct queue *queue, const struct op *op)
{
    cpu_flops += op->kind == OP_GEMM ? op_amount(op) : 0;
    real_cpu_ops->submit(queue, op);
}

/* Returns the part of the call's arithmetic that was in the CPU's products. */
static double run_counting(struct fixture *fixture)
{
    static struct queue_ops counting;
    fixture_open(fixture);
    real_cpu_ops = fixture->executor.cpu->ops;
    counting = *real_cpu_ops;
    counting.submit = count_products;
    fixture->executor.cpu->ops = &counting;
    cpu_flops = 0;
    run_once(fixture);
    if (fixture->executor.cpu)
        fixture->executor.cpu->ops = real_cpu_ops;
    return cpu_flops / call_flops(&fixture->call);
}

/* Its tiles are large enough for three threads. Panels, solves and narrow updates are not shared,
 * which at this size is up to two thirds of the arithmetic. */
static void check_fixed_plan(struct fixture *fixture, int k, bool capped)
{
    const double fraction = 0.75;
    const int64_t n = fixture->is_gpu ? 701 : 301;
    fixture_load(fixture, (struct problem_spec){kinds[k].routine, (k + capped) % PRECISION_COUNT, n,
                                                n, n, .b_is_identity = kinds[k].b_is_identity});
    fixture->settings = (struct settings){
        .block = 40, .panel = k % 2 ? PANEL_CPU : PANEL_GPU, .steal = {true, fraction}};
    fixture_use_devices(fixture, capped ? 1 : 1 + k % 2);
    if (capped)
        fixture_cap_memory(fixture, 0.6);
    bool right = true;
    double part = 0;
    for (int threads = 1; right && threads <= 3; threads += 2) {
        fixture->settings.threads = threads;
        part = run_counting(fixture);
        right = threads == 1 ? fixture_is_solved(fixture) : fixture_is_as_kept(fixture);
        fixture_keep(fixture);
    }
    if (!tap_check(right && fixture->outcome.steal == fraction && part > fraction / 3 &&
                       part < 1.1 * fraction && (fixture->outcome.slabs > 1) == capped,
                   "%s: %s %s core with the CPU doing %.0f%% has the same bits on any team",
                   fixture->name, kinds[k].name, capped ? "out of" : "in", 100 * part))
        fixture_describe(fixture);
}

static void check_fixed_plans(struct fixture *fixture)
{
    for (int k = 0; k < COUNT_OF(kinds) && kinds[k].family == FAMILY_RANDOM; k++) {
        check_fixed_plan(fixture, k, false);
        if (kinds[k].routine == ROUTINE_GEINV)
            check_fixed_plan(fixture, k, true);
    }
}

static void report(const struct fixture *fixture, const struct kind *kind,
                   const struct tally *tally)
{
    const int *calls = tally->calls, *by_rows = tally->by_rows;
    const int *least = has_entry(kind->routine, ENTRY_LAPACK) ? by_rows : calls;
    tap_check(tally->failures == 0 && least[0] > 0 && (least[1] > 0) == (kind->out_of_core != NULL),
              "%s: %s (%d in core, %d out of core; %d and %d also by rows; %d wrong)",
              fixture->name, kind->name, calls[0], calls[1], by_rows[0], by_rows[1],
              tally->failures);
}

static void suite(struct fixture *fixture)
{
    /* A's place goes by turns, so that each runs with and without a cap on every machine. */
    const int places = fixture->is_gpu ? 1 : PLACES;
    struct tally tally[COUNT_OF(kinds)] = {{0}};
    for (int round = 0; round < (fixture->is_gpu ? GPU_ROUNDS : HOST_ROUNDS); round++) {
        fixture_use_devices(fixture, fixture->is_gpu ? GPU_DEVICES : 1 + round);
        fixture->settings.threads = fixture->is_gpu ? 4 : fixture_draw(fixture, 1, 3);
        for (int k = 0; k < COUNT_OF(kinds); k++) {
            for (int call = 0; call < CALLS_PER_ROUND; call++)
                try_one(fixture, &kinds[k], SMALL, call % 2, (round + call) % places, &tally[k]);
            if (fixture->is_gpu || k == 0 || k == round % COUNT_OF(kinds))
                try_one(fixture, &kinds[k], LARGE, round % 3 == 1, round / 2 % places, &tally[k]);
        }
    }
    for (int k = 0; k < COUNT_OF(kinds); k++)
        report(fixture, &kinds[k], &tally[k]);
    check_fixed_plans(fixture);
}

int main(void)
{
    run_on_fixtures("seeded calls", suite);
    return tap_finish();
}
