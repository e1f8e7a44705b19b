/* The solves, condition numbers and symmetric norms that run on luge's threads. An argument names
 * the only routine to test. */
#include "cpu/lapack/algorithms.h"
#include "testing/support/expect.h"
#include "testing/support/placement.h"
#include "testing/support/problem.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"

#include <string.h>

enum { CASES = 24, MOST_COLUMNS = 5 };

static const struct {
    enum routine routine;
    cpu_algorithm *run;
} routines[] = {{ROUTINE_GETRS, solve_on_threads},
                {ROUTINE_TRTRS, trsm_on_threads},
                {ROUTINE_TRSM, trsm_on_threads},
                {ROUTINE_GECON, condition_on_threads},
                {ROUTINE_TRCON, condition_on_threads},
                {ROUTINE_POTRS, solve_on_threads},
                {ROUTINE_POCON, condition_on_threads},
                {ROUTINE_SYTRS, solve_on_threads},
                {ROUTINE_HETRS, solve_on_threads},
                {ROUTINE_SYCON, condition_on_threads},
                {ROUTINE_SYCON_COMPLEX, condition_on_threads},
                {ROUTINE_HECON, condition_on_threads},
                {ROUTINE_LANSY, lange_on_threads},
                {ROUTINE_LANHE, lange_on_threads}};

static struct arrays result_on(int threads, cpu_algorithm *run, const struct problem *problem,
                               enum storage storage, int *most_used)
{
    struct placed placed = {0};
    struct placement placement = {.guard = GUARD_PADDED};
    placement_store(&placement, storage);
    place_arrays(&placed, &problem->given, &placement);
    const struct call call = arrays_as_call(&placed.seen, false);
    const struct cpu_result outcome = run(&call, threads);
    expect(1 <= outcome.threads && outcome.threads <= threads, "ran on %d threads",
           outcome.threads);
    *most_used = (int)max64(*most_used, outcome.threads);
    const struct arrays result = placed_result(&placed);
    *member_integers(&result, OPERAND_INFO, 0) = (int32_t)outcome.info;
    placed_free(&placed);
    return result;
}

/* Either side of a block's height, and enough blocks for three threads. */
static struct problem draw_problem(enum routine routine, int index, uint64_t *state)
{
    static const int64_t orders[] = {1, 3, 63, 65, 130, 451};
    const int64_t n = orders[index / PRECISION_COUNT],
                  cols = random_integer(state, 1, MOST_COLUMNS);
    struct shape shape = {routine,
                          &scalars[index % PRECISION_COUNT],
                          n,
                          n,
                          1,
                          cols,
                          .trans = (enum trans)random_integer(state, 0, TRANSPOSE_CONJUGATE)};
    shape_draw_options(&shape, state);
    if (!is_square(routine))
        *(shape.options.side == SIDE_LEFT ? &shape.n : &shape.m) = cols;
    const struct original original = family_original(FAMILY_RANDOM, shape, random_bits(state));
    if (takes(routine, "diag") && index % 7 == 0)
        matrix_set(original.a, shape.m / 2, shape.n / 2, 0);
    return problem_from(shape, &original, 1, random_bits(state));
}

int main(int argc, char **argv)
{
    matrix_use_one_thread();
    uint64_t state = next_seed();
    for (int r = 0; r < COUNT_OF(routines); r++) {
        if (argc > 1 && strcmp(argv[1], test_rows[routines[r].routine].name) != 0)
            continue;
        int most_used = 0;
        for (int i = 0; i < 2 * CASES; i++) {
            const enum storage storage = i < CASES ? STORED_GUARDED : STORED_BY_ROWS;
            const struct problem problem = draw_problem(routines[r].routine, i % CASES, &state);
            expect_about_shape(&problem.given.shape, i < CASES ? "by columns" : "by rows",
                               "threads");
            const struct arrays alone =
                result_on(1, routines[r].run, &problem, storage, &most_used);
            const struct arrays shared =
                result_on(3, routines[r].run, &problem, storage, &most_used);
            problem_verify(&problem, &shared, false);
            expect(!arrays_difference(&alone, &shared), "threads change the result");
            arrays_free(&alone);
            arrays_free(&shared);
            problem_free(&problem);
        }
        expect(most_used == 3, "at most %d threads took part", most_used);
        verdict("%s is right, and alike on 1 and 3 threads", test_rows[routines[r].routine].name);
    }
    return tap_finish();
}
