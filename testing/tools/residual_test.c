/* The benchmark's check passes OpenBLAS's results, and fails them after any one injury. */
#include "testing/support/tap.h"
#include "tools/measure/lapack.h"
#include "tools/measure/residual.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The order spans two of the check's bands, the second of them short. */
enum { ORDER = 531, NRHS = 3, EXTRA_LD = 2, ROUNDS = 3 };

/* Far beyond rounding, yet for double precision too small to see in a printout. */
static void nudge(struct view a, int64_t row, int64_t col)
{
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        largest = fmax(largest, cabs(scalar_load(a.type, view_at(a, i, col))));
    const double complex direction = a.type->components == 2 ? I : 1;
    const double complex error = (a.type->is_double ? 1e-7 : 4) * largest * direction;
    scalar_store(a.type, view_at(a, row, col), scalar_load(a.type, view_at(a, row, col)) + error);
}

static void nudge_first(struct view a)
{
    nudge(a, 0, 0);
}

static void nudge_last(struct view a)
{
    nudge(a, a.rows - 1, a.cols - 1);
}

static void nudge_bottom_left(struct view a)
{
    nudge(a, a.rows - 1, 0);
}

static void nudge_top_right(struct view a)
{
    nudge(a, 0, a.cols - 1);
}

static void plant_nan(struct view a)
{
    scalar_store(a.type, view_at(a, a.cols / 2, a.cols / 2), NAN);
}

static void plant_infinity(struct view a)
{
    scalar_store(a.type, view_at(a, 1, 1), INFINITY);
}

/* Its square overflows, which must not make the error look small beside the norm. */
static void plant_huge(struct view a)
{
    scalar_store(a.type, view_at(a, 1, 1), a.type->is_double ? 1e200 : 1e30);
}

static void exchange_columns(struct view a)
{
    for (int64_t i = 0; i < a.rows; i++) {
        const double complex first = scalar_load(a.type, view_at(a, i, 0));
        memcpy(view_at(a, i, 0), view_at(a, i, a.cols - 1), a.type->size);
        scalar_store(a.type, view_at(a, i, a.cols - 1), first);
    }
}

static void clear(struct view a)
{
    memset(a.data, 0, padded_bytes(a));
}

static const struct {
    const char *name;
    void (*inflict)(struct view);
} injuries[] = {
    {"a wrong first element", nudge_first},
    {"a wrong last element", nudge_last},
    {"a wrong element at the bottom left", nudge_bottom_left},
    {"a wrong element at the top right", nudge_top_right},
    {"a NaN", plant_nan},
    {"an infinity", plant_infinity},
    {"a huge element", plant_huge},
    {"exchanged columns", exchange_columns},
    {"nothing but zeros", clear},
};

/* In one of the rounds, as in the benchmark. */
static bool is_refused(const struct problem *problem, enum inverse_side side, const char *injury)
{
    for (int round = 0; round < ROUNDS; round++)
        if (residual_ratio(problem, side, round) >= RESIDUAL_LIMIT)
            return true;
    tap_note("%s passes", injury);
    return false;
}

static bool refuses_injuries(const struct problem *problem, enum inverse_side side, struct view a)
{
    const struct task_row *row = &tasks[problem->task];
    const bool is_symmetric = row->structure && a.data == problem->a.data;
    const bool is_lower = is_symmetric && !row->is_upper;
    const bool is_upper = problem->task == TASK_TRTRI || row->residual == rank_k_residual ||
                          (is_symmetric && row->is_upper);
    void *intact = memcpy(allocated(malloc(padded_bytes(a))), a.data, padded_bytes(a));
    bool refuses_all = true;
    for (size_t i = 0; i < sizeof injuries / sizeof *injuries; i++) {
        if ((is_upper && injuries[i].inflict == nudge_bottom_left) ||
            (is_lower && injuries[i].inflict == nudge_top_right))
            continue;
        injuries[i].inflict(a);
        refuses_all &= is_refused(problem, side, injuries[i].name);
        memcpy(a.data, intact, padded_bytes(a));
    }
    free(intact);
    return refuses_all;
}

static bool refuses_wrong_pivots(const struct problem *problem)
{
    int32_t *pivot = &problem->pivots[ORDER / 2];
    const int32_t right = *pivot, wrong[] = {right == ORDER ? ORDER - 1 : ORDER, 0, -1, ORDER + 1};
    bool refuses_all = true;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        *pivot = wrong[i];
        refuses_all &= is_refused(problem, SMALL_XA_MINUS_I, "a wrong pivot");
    }
    *pivot = right;
    return refuses_all;
}

static bool refuses_wrong_values(const struct problem *problem)
{
    const struct scalar *real = scalar_real(problem->a.type);
    const double right = creal(scalar_load(real, problem->value));
    const double wrong[] = {right * (1 + 1e4 * real->epsilon), 0, NAN, INFINITY};
    bool refuses_all = true;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        scalar_store(real, problem->value, wrong[i]);
        refuses_all &= is_refused(problem, SMALL_XA_MINUS_I, "a wrong value");
    }
    return refuses_all;
}

static bool solve_with_openblas(const struct problem *problem)
{
    const struct call_binding lapack = lapack_bind(openblas_library(), problem);
    const bool worked = lapack.count > 0 && binding_run(&lapack, problem) == 0;
    free(lapack.context);
    return worked;
}

static void test_result(const struct problem *problem, enum inverse_side side, const char *name)
{
    const char letter = problem->a.type->letter;
    const double ratio = residual_ratio(problem, side, 0);
    tap_note("ratio %g", ratio);
    tap_check((ratio > 0 || tasks[problem->task].has_value) && ratio < RESIDUAL_LIMIT / 10,
              "%c %s: a right result passes easily", letter, name);
    const struct task_row *row = &tasks[problem->task];
    const bool uses_lu = problem->task < TASK_GETRS_LARGE;
    if (uses_lu || !row->keeps_a)
        tap_check(refuses_injuries(problem, side, problem->a), "%c %s: a wrong A fails", letter,
                  name);
    if (!view_is_empty(problem->b))
        tap_check(refuses_injuries(problem, side,
                                   row->b_shape == B_AND_C ? problem_c(problem) : problem->b),
                  "%c %s: a wrong X fails", letter, name);
    if (row->has_value)
        tap_check(refuses_wrong_values(problem), "%c %s: a wrong value fails", letter, name);
    if ((uses_lu && row->residual != inverse_residual) ||
        (structure_is_indefinite(row->structure) && !row->keeps_a && !row->is_given_factors))
        tap_check(refuses_wrong_pivots(problem), "%c %s: a wrong pivot fails", letter, name);
}

static void test_task(enum task task, const struct scalar *type)
{
    struct problem problem = problem_of(task, type, ORDER, NRHS, EXTRA_LD);
    problem_allocate(&problem);
    problem_reset(&problem);
    lapack_prepare(openblas_library(), &problem);
    tap_check(is_refused(&problem, SMALL_XA_MINUS_I, "the input") && solve_with_openblas(&problem),
              "%c %s: the untouched input fails", type->letter, tasks[task].name);
    test_result(&problem, SMALL_XA_MINUS_I, tasks[task].name);

    if (task == TASK_GESV_IDENTITY) {
        const struct problem inverse = {.task = TASK_GEINV, .a = problem.b};
        test_result(&inverse, SMALL_AX_MINUS_I, "inverse by solving");
    }
    free(problem.a.data);
}

int main(void)
{
    char description[256];
    if (!tap_check(openblas_load(description, sizeof description), "OpenBLAS loads"))
        return tap_finish();
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        for (int task = 0; task < TASK_COUNT; task++)
            if (tasks[task].residual && (precision >= PRECISION_C || !tasks[task].is_complex))
                test_task(task, &scalars[precision]);
    return tap_finish();
}
