#include "testing/unit/engine/batch_problem.h"

#include "device/batch.h"
#include "plan/batch_plan.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/ratios.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/unblocked.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FLAW_ODDS = 5 };

static bool wants_one_at_a_time;

/* The linker puts this in the place of the cost model, which only large members would fail. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool __wrap_batch_suits_pipeline(const struct call *, int64_t count);
bool __wrap_batch_suits_pipeline(const struct call *batch, int64_t count)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
{
    (void)count;
    return batch_fits_warps(batch) || !wants_one_at_a_time;
}

static struct view matrix_of(const struct batch_problem *problem, int64_t k)
{
    const int64_t cols = problem->recipe.cols;
    return view_cols(problem->matrices, k * cols, (k + 1) * cols);
}

static bool has_col_pivots(const struct batch_recipe *recipe)
{
    return recipe->pivoting != PIVOTING_PARTIAL;
}

static bool reads_factors(const struct batch_recipe *recipe)
{
    return recipe->routine == ROUTINE_GETRI || recipe->routine == ROUTINE_GETRS;
}

static void open_stocks(struct batch_problem *problem)
{
    const struct batch_recipe *recipe = &problem->recipe;
    const struct scalar *type = problem->matrices.type, *integer = &scalars[PRECISION_S];
    const int64_t order = min64(recipe->rows, recipe->cols);
    const struct {
        bool exists;
        const struct scalar *type;
        int64_t rows, cols;
    } shape[STOCKS] = {
        [STOCK_A] = {true, type, recipe->rows, recipe->cols},
        [STOCK_B] = {recipe->routine == ROUTINE_GETRS, type, recipe->rows, recipe->sides},
        [STOCK_ROWS] = {recipe->routine != ROUTINE_GEINV, integer, order, 1},
        [STOCK_COLS] = {has_col_pivots(recipe), integer, order, 1},
        [STOCK_INFO] = {true, integer, 1, 1},
        [STOCK_INVERSE] = {recipe->has_inverse, type, recipe->rows, recipe->cols},
    };
    for (int s = 0; s < STOCKS; s++)
        if (shape[s].exists)
            stock_open(&problem->stock[s], recipe->placing[s], shape[s].type, shape[s].rows,
                       shape[s].cols, recipe->count);
}

static void fill_at_random(struct view a, uint64_t *random)
{
    const struct view values =
        family_matrix(FAMILY_RANDOM, a.type, a.rows, a.cols, random_bits(random));
    matrix_copy(a, values);
    matrix_free(values);
}

/* Any column pivots will do for a solve: A Q is then factored with row pivots alone. */
static void factor_input(struct batch_problem *problem, int64_t k, uint64_t *random)
{
    const struct view a = stock_member(&problem->stock[STOCK_A], COPY_INPUT, k);
    if (has_col_pivots(&problem->recipe)) {
        int32_t *cols = stock_integers(&problem->stock[STOCK_COLS], COPY_INPUT, k);
        for (int64_t j = 0; j < a.cols; j++)
            cols[j] = (int32_t)random_integer(random, j + 1, a.cols);
        matrix_swap_rows(view_transposed(a), cols, a.cols);
    }
    unblocked_lu(a, stock_integers(&problem->stock[STOCK_ROWS], COPY_INPUT, k));
}

static int32_t spoil_a_pivot(struct batch_problem *problem, int64_t k, uint64_t *random)
{
    const bool by_columns = has_col_pivots(&problem->recipe) && random_integer(random, 0, 1);
    const int64_t order = problem->recipe.rows, i = random_integer(random, 0, order - 1);
    stock_integers(&problem->stock[by_columns ? STOCK_COLS : STOCK_ROWS], COPY_INPUT, k)[i] =
        (int32_t)(random_integer(random, 0, 1) ? i : order + 1);
    return MEMBER_BAD_PIVOTS;
}

/* Full pivoting leaves a zero column for last, if it reaches it. */
static int32_t make_singular(const struct batch_recipe *recipe, struct view a, uint64_t *random)
{
    const int64_t j = random_integer(random, 0, min64(a.rows, a.cols) - 1);
    matrix_fill(view_cols(a, j, j + 1), 0);
    if (has_col_pivots(recipe))
        return a.cols <= a.rows ? (int32_t)a.cols : 0;
    return (int32_t)j + 1;
}

static void make_member(struct batch_problem *problem, int64_t k, uint64_t *random)
{
    const struct batch_recipe *recipe = &problem->recipe;
    const struct view matrix = matrix_of(problem, k);
    const bool is_flawed = recipe->cols > 1 && random_integer(random, 1, FLAW_ODDS) == 1;
    const bool has_bad_pivot = is_flawed && reads_factors(recipe) &&
                               (recipe->routine == ROUTINE_GETRS || random_integer(random, 0, 1));
    fill_at_random(matrix, random);
    if (is_flawed && !has_bad_pivot)
        problem->info[k] = make_singular(recipe, matrix, random);
    matrix_copy(stock_member(&problem->stock[STOCK_A], COPY_INPUT, k), matrix);
    if (reads_factors(recipe))
        factor_input(problem, k, random);
    if (has_bad_pivot)
        problem->info[k] = spoil_a_pivot(problem, k, random);
    if (recipe->routine == ROUTINE_GETRS)
        fill_at_random(stock_member(&problem->stock[STOCK_B], COPY_INPUT, k), random);
}

void batch_problem_open(struct batch_problem *problem, struct batch_recipe recipe)
{
    *problem = (struct batch_problem){
        recipe, matrix_zero(&scalars[recipe.precision], recipe.rows, recipe.cols * recipe.count),
        .info = allocate(recipe.count, sizeof(int32_t))};
    open_stocks(problem);
    for (int64_t k = 0; k < recipe.count; k++)
        make_member(problem, k, &recipe.seed);
}

void batch_problem_close(struct batch_problem *problem)
{
    matrix_free(problem->matrices);
    free(problem->info);
    for (int s = 0; s < STOCKS; s++)
        stock_close(&problem->stock[s]);
}

static void lend(struct batch_problem *problem, struct rig *rig)
{
    const struct batch_recipe *recipe = &problem->recipe;
    struct stock *stock = problem->stock;
    if (rig->is_gpu)
        rig_open(rig);
    enum routine routine = recipe->routine;
    if (recipe->pivoting == PIVOTING_FULL)
        routine = routine == ROUTINE_GETRF ? ROUTINE_GETRF_FULL : ROUTINE_GETRS_FULL;
    else if (recipe->pivoting == PIVOTING_GETC2)
        routine = ROUTINE_GETC2;
    struct call *batch = &problem->batch;
    *batch =
        call_shaped(routine, problem->matrices.type, recipe->rows, recipe->cols, recipe->sides);
    batch->trans = recipe->routine == ROUTINE_GETRS ? recipe->trans : TRANSPOSE_NONE;
    if (recipe->has_inverse)
        call_add_operand(batch, OPERAND_C);
    call_make_batch(batch, recipe->count);
    struct operand *const operands[STOCKS] = {&batch->a,    &batch->b,    &batch->ipiv,
                                              &batch->jpiv, &batch->info, &batch->c};
    for (int s = 0; s < STOCKS; s++)
        stock_lend(&stock[s], rig, operands[s]);
}

static void take_back(struct batch_problem *problem, struct rig *rig)
{
    for (int s = 0; s < STOCKS; s++)
        stock_take_back(&problem->stock[s], rig);
}

void batch_problem_run(struct batch_problem *problem, struct rig *rig)
{
    lend(problem, rig);
    wants_one_at_a_time = problem->recipe.one_at_a_time;
    if (!run_batch_directly(&problem->batch, &rig->settings, &problem->outcome))
        run_batch(&rig->executor, &problem->batch, &rig->settings, &problem->outcome);
    take_back(problem, rig);
}

int64_t batch_problem_cap(struct batch_problem *problem, struct rig *rig, int64_t members,
                          int slots)
{
    lend(problem, rig);
    const int64_t member_bytes = slot_layout_of(&problem->batch, 1).member_bytes;
    take_back(problem, rig);
    return slots * (members * member_bytes + SLOT_SLACK_BYTES);
}

static bool has_right_factors(const struct batch_problem *problem, int64_t k)
{
    const struct stock *stock = problem->stock;
    const struct view a = matrix_clone(matrix_of(problem, k));
    const int64_t order = min64(a.rows, a.cols);
    bool right = true;
    if (has_col_pivots(&problem->recipe)) {
        const int32_t *cols = stock_integers(&stock[STOCK_COLS], COPY_RESULT, k);
        right = pivots_in_range(cols, order, a.cols);
        matrix_swap_rows(view_transposed(a), cols, right ? order : 0);
    }
    right =
        right && ratio_of_factors(a, stock_member(&stock[STOCK_A], COPY_RESULT, k),
                                  stock_integers(&stock[STOCK_ROWS], COPY_RESULT, k)) < RATIO_LIMIT;
    matrix_free(a);
    return right;
}

static int result_stock(const struct batch_recipe *recipe)
{
    if (recipe->routine == ROUTINE_GETRS)
        return STOCK_B;
    return recipe->has_inverse ? STOCK_INVERSE : STOCK_A;
}

static bool is_right(const struct batch_problem *problem, int64_t k)
{
    const struct stock *stock = &problem->stock[result_stock(&problem->recipe)];
    const struct view result = stock_member(stock, COPY_RESULT, k);
    if (*stock_integers(&problem->stock[STOCK_INFO], COPY_RESULT, k) != problem->info[k])
        return false;
    if (problem->recipe.routine == ROUTINE_GETRF)
        return has_right_factors(problem, k);
    if (problem->info[k] != 0)
        return true;
    if (problem->recipe.routine == ROUTINE_GETRS)
        return ratio_of_solution(problem->batch.trans, matrix_of(problem, k), result,
                                 stock_member(stock, COPY_INPUT, k)) < RATIO_LIMIT;
    return ratio_of_inverse(matrix_of(problem, k), result) < RATIO_LIMIT;
}

static bool is_written(const struct batch_problem *problem, int s, int64_t k)
{
    const struct batch_recipe *recipe = &problem->recipe;
    if (s == STOCK_INFO || recipe->routine == ROUTINE_GETRF)
        return true;
    return s == result_stock(recipe) && problem->info[k] == 0;
}

/* Of an unfinished member. The next inverse may hold a copy of its factors, which are intact. */
static bool may_be_spoilt(const struct batch_problem *problem, int s, int64_t k)
{
    const struct outcome *outcome = &problem->outcome;
    if (problem->recipe.one_at_a_time && k != outcome->finished)
        return false;
    if (problem->recipe.one_at_a_time && s == STOCK_INVERSE)
        return true;
    return outcome->committed && problem->recipe.placing[s].at == PLACE_DEVICE;
}

bool batch_problem_is_truthful(const struct batch_problem *problem)
{
    const int64_t count = problem->recipe.count, finished = problem->outcome.finished;
    bool right = finished >= 0 && finished <= count;
    for (int64_t k = 0; right && k < finished; k++)
        if (!(right = is_right(problem, k)))
            tap_note("member %" PRId64 " is wrong", k);

    bool *may_differ = allocate(count, sizeof(bool));
    for (int s = 0; right && s < STOCKS; s++) {
        for (int64_t k = 0; k < count; k++)
            may_differ[k] =
                is_written(problem, s, k) && (k < finished || may_be_spoilt(problem, s, k));
        if (!(right = stock_is_intact(&problem->stock[s], may_differ)))
            tap_note("series %d has changed where it must not", s);
    }
    free(may_differ);
    return right;
}

bool batch_problem_is_solved(const struct batch_problem *problem)
{
    return problem->outcome.status == STATUS_OK &&
           problem->outcome.finished == problem->recipe.count && batch_problem_is_truthful(problem);
}

void batch_problem_keep(struct batch_problem *problem)
{
    for (struct stock *stock = problem->stock; stock < problem->stock + STOCKS; stock++)
        if (stock->bytes > 0)
            memcpy(stock->copy[COPY_KEPT], stock->copy[COPY_RESULT], (size_t)stock->bytes);
}

bool batch_problem_is_as_kept(const struct batch_problem *problem)
{
    for (const struct stock *stock = problem->stock; stock < problem->stock + STOCKS; stock++)
        if (stock->bytes > 0 &&
            memcmp(stock->copy[COPY_KEPT], stock->copy[COPY_RESULT], (size_t)stock->bytes) != 0)
            return false;
    return problem->outcome.status == STATUS_OK &&
           problem->outcome.finished == problem->recipe.count;
}

void batch_problem_describe(const struct batch_problem *problem, const struct rig *rig)
{
    const struct batch_recipe *recipe = &problem->recipe;
    const struct outcome *outcome = &problem->outcome;
    tap_note("%" PRId64 " of %c%s, pivoting %d, %" PRId64 " x %" PRId64 ", %" PRId64
             " sides, transposition %d%s",
             recipe->count, scalars[recipe->precision].letter, routine_rows[recipe->routine].name,
             (int)recipe->pivoting, recipe->rows, recipe->cols, recipe->sides, (int)recipe->trans,
             recipe->one_at_a_time ? ", one at a time" : "");
    for (int s = 0; s < STOCKS; s++)
        if (problem->stock[s].bytes > 0)
            tap_note("series %d: place %d, form %d", s, (int)recipe->placing[s].at,
                     (int)recipe->placing[s].form);
    tap_note("%d devices, cap %" PRId64 ", schedule %" PRId64, rig->settings.devices.count,
             rig->settings.memory.bytes, rig->settings.schedule);
    tap_note("status %d%s, %" PRId64 " finished, %s in %" PRId64 " chunks %s", (int)outcome->status,
             outcome->committed ? " committed" : "", outcome->finished, outcome->method,
             outcome->slabs, outcome->detail);
}
