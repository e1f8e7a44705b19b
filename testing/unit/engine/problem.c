#include "testing/unit/engine/problem.h"

#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/unblocked.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PADDING = 3, FILLER = 777 };

static bool reads_factors(const struct recipe *recipe)
{
    return recipe->routine == ROUTINE_GETRI || recipe->routine == ROUTINE_GETRS;
}

static bool has_b(const struct recipe *recipe)
{
    return recipe->routine == ROUTINE_GETRS || recipe->routine == ROUTINE_GESV;
}

static size_t pivot_bytes(struct arrays arrays)
{
    return (size_t)(min64(arrays.a.rows, arrays.a.cols) + PADDING) * sizeof(int32_t);
}

static struct view with_padding(struct view a)
{
    a.rows = a.ld;
    return a;
}

static struct view padding_of(struct view a)
{
    return view_from_row(with_padding(a), a.rows);
}

static struct view padded_matrix(const struct scalar *type, int64_t rows, int64_t cols)
{
    const struct view frame = matrix_zero(type, rows + PADDING, cols);
    matrix_fill(frame, FILLER);
    return view_rows(frame, 0, rows);
}

static struct arrays make_arrays(const struct recipe *recipe)
{
    const struct scalar *type = &scalars[recipe->precision];
    struct arrays arrays = {padded_matrix(type, recipe->rows, recipe->cols),
                            padded_matrix(type, recipe->rows, recipe->sides), NULL};
    arrays.pivots = allocate((int64_t)pivot_bytes(arrays), 1);
    return arrays;
}

static void free_arrays(struct arrays arrays)
{
    matrix_free(arrays.a);
    matrix_free(arrays.b);
    free(arrays.pivots);
}

static void copy_arrays(struct arrays to, struct arrays from)
{
    matrix_copy(with_padding(to.a), with_padding(from.a));
    matrix_copy(with_padding(to.b), with_padding(from.b));
    memcpy(to.pivots, from.pivots, pivot_bytes(from));
}

static bool same_pivots(struct arrays one, struct arrays other)
{
    return memcmp(one.pivots, other.pivots, pivot_bytes(one)) == 0;
}

static bool same_arrays(struct arrays one, struct arrays other)
{
    return matrix_same_bits(with_padding(one.a), with_padding(other.a)) &&
           matrix_same_bits(with_padding(one.b), with_padding(other.b)) && same_pivots(one, other);
}

static void make_b(struct view b, const struct recipe *recipe)
{
    const struct view values = recipe->b_is_identity ? matrix_identity(b.type, b.rows)
                                                     : family_matrix(FAMILY_RANDOM, b.type, b.rows,
                                                                     b.cols, recipe->seed + 1);
    matrix_copy(b, values);
    matrix_free(values);
}

void problem_open(struct problem *problem, struct recipe recipe)
{
    if (!has_b(&recipe))
        recipe.sides = 0;
    else if (recipe.b_is_identity)
        recipe.sides = recipe.rows;
    *problem = (struct problem){
        recipe,
        family_matrix(recipe.family, &scalars[recipe.precision], recipe.rows, recipe.cols,
                      recipe.seed),
        .input = make_arrays(&recipe),
        .work = make_arrays(&recipe),
        .kept = make_arrays(&recipe),
    };
    if (recipe.zero_column)
        matrix_fill(view_cols(problem->matrix, recipe.zero_column - 1, recipe.zero_column), 0);
    matrix_copy(problem->input.a, problem->matrix);
    if (reads_factors(&recipe))
        unblocked_lu(problem->input.a, problem->input.pivots);
    if (recipe.sides > 0)
        make_b(problem->input.b, &recipe);
    struct call *call = &problem->call;
    *call = call_of(recipe.routine, problem->work.a, problem->work.b, problem->work.pivots);
    call->trans = recipe.routine == ROUTINE_GETRS ? recipe.trans : TRANSPOSE_NONE;
    call->a.at.place = recipe.a_at;
    call->b.at.place = recipe.sides > 0 ? recipe.b_at : PLACE_HOST;
    call->ipiv.at.place = recipe.routine == ROUTINE_GEINV ? PLACE_HOST : recipe.pivots_at;
}

void problem_close(struct problem *problem)
{
    matrix_free(problem->matrix);
    free_arrays(problem->input);
    free_arrays(problem->work);
    free_arrays(problem->kept);
}

void problem_reset(struct problem *problem)
{
    copy_arrays(problem->work, problem->input);
}

void problem_run(struct problem *problem, struct rig *rig)
{
    problem_reset(problem);
    if (call_gpu(&problem->call) >= 0)
        rig_share_gpu(rig, call_gpu(&problem->call));
    run_call(&rig->executor, &problem->call, &rig->settings, &problem->outcome);
}

static bool has_right_factors(const struct problem *problem)
{
    return ratio_of_factors(problem->matrix, problem->work.a, problem->work.pivots) < RATIO_LIMIT;
}

static bool has_right_solution(const struct problem *problem)
{
    const struct view x = problem->work.b, b = problem->input.b;
    if (problem->recipe.zero_column || x.cols == 0)
        return matrix_same_bits(x, b);
    return ratio_of_solution(problem->call.trans, problem->matrix, x, b) < RATIO_LIMIT;
}

static bool has_right_inverse(const struct problem *problem)
{
    if (!problem->recipe.zero_column)
        return ratio_of_inverse(problem->matrix, problem->work.a) < RATIO_LIMIT;
    return problem_is_untouched(problem);
}

static bool has_right_result(const struct problem *problem)
{
    const struct arrays work = problem->work, input = problem->input;
    switch (problem->recipe.routine) {
    case ROUTINE_GETRF:
        return has_right_factors(problem);
    case ROUTINE_GESV:
        return has_right_factors(problem) && has_right_solution(problem);
    case ROUTINE_GETRS:
        return has_right_solution(problem) && matrix_same_bits(work.a, input.a) &&
               same_pivots(work, input);
    default:
        return has_right_inverse(problem) && same_pivots(work, input);
    }
}

bool problem_is_solved(const struct problem *problem)
{
    const struct arrays work = problem->work, input = problem->input;
    const int64_t order = min64(work.a.rows, work.a.cols);
    return problem->outcome.status == STATUS_OK &&
           problem->outcome.info == problem->recipe.zero_column && work.pivots[order] == 0 &&
           matrix_same_bits(padding_of(work.a), padding_of(input.a)) &&
           matrix_same_bits(padding_of(work.b), padding_of(input.b)) && has_right_result(problem);
}

bool problem_is_untouched(const struct problem *problem)
{
    return same_arrays(problem->work, problem->input);
}

void problem_keep(struct problem *problem)
{
    copy_arrays(problem->kept, problem->work);
}

bool problem_is_as_kept(const struct problem *problem)
{
    return problem->outcome.status == STATUS_OK &&
           problem->outcome.info == problem->recipe.zero_column &&
           same_arrays(problem->work, problem->kept);
}

static bool fits(const struct problem *problem, const struct settings *settings, int64_t cap,
                 bool in_core)
{
    struct candidate candidate[MAX_DEVICES];
    for (int d = 0; d < settings->devices.count; d++)
        candidate[d] = (struct candidate){.bytes = cap, .flops = 1};
    struct plan plan;
    const struct layout *layout = &plan.layout;
    return plan_make(&plan, &problem->call, settings, candidate, settings->devices.count) &&
           (!in_core || (layout->a.slabs <= 1 && layout->b.slabs <= 1 && !layout->b_replaces_a));
}

static int64_t least_cap(const struct problem *problem, const struct settings *settings,
                         bool in_core)
{
    int64_t too_little = 0, enough = INT64_C(1) << 30;
    while (enough - too_little > 1) {
        const int64_t cap = (too_little + enough) / 2;
        *(fits(problem, settings, cap, in_core) ? &enough : &too_little) = cap;
    }
    return enough;
}

void problem_cap_memory(const struct problem *problem, struct rig *rig, double share)
{
    const int64_t least = least_cap(problem, &rig->settings, false);
    const int64_t most = least_cap(problem, &rig->settings, true);
    int64_t cap = least + (int64_t)(share * (double)(most - least));
    /* Staging buffers grow in steps with the cap, so one just above the least may not do. */
    while (!fits(problem, &rig->settings, cap, false))
        cap++;
    rig->settings.memory.bytes = cap;
}

void problem_describe(const struct problem *problem, const struct rig *rig)
{
    const struct recipe *recipe = &problem->recipe;
    const struct settings *settings = &rig->settings;
    const struct outcome *outcome = &problem->outcome;
    tap_note("%c%s on %s, %" PRId64 " x %" PRId64 ", %" PRId64 " sides, transposition %d, zero "
             "column %" PRId64,
             scalars[recipe->precision].letter, routine_rows[recipe->routine].name,
             family_name(recipe->family), recipe->rows, recipe->cols, recipe->sides,
             (int)problem->call.trans, recipe->zero_column);
    static const char *const places[] = {"host", "pinned", "device"};
    tap_note("A in %s, B in %s, pivots in %s memory", places[recipe->a_at], places[recipe->b_at],
             places[recipe->pivots_at]);
    tap_note("%d devices%s, %" PRId64 " threads, block %" PRId64 ", cap %" PRId64
             ", schedule %" PRId64,
             settings->devices.count, settings->avoids_peers ? " relayed" : "", settings->threads,
             settings->block, settings->memory.bytes, settings->schedule);
    tap_note("panel place %d, steal %g%s%s%s", (int)settings->panel, outcome->steal,
             settings->ablation.no_look_ahead ? ", no look-ahead" : "",
             settings->ablation.one_block_size ? ", one block size" : "",
             settings->ablation.no_merged_update ? ", no merged update" : "");
    tap_note("status %d%s, info %" PRId64 ", %s in %" PRId64 " slabs %s", (int)outcome->status,
             outcome->committed ? " committed" : "", outcome->info, outcome->method, outcome->slabs,
             outcome->detail);
}
