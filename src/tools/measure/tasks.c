/* A row for each routine that can be timed. */
#include "tools/measure/residual.h"

static void general(struct view a, struct view b)
{
    fill_random(a, SEED_A);
    fill_random(b, SEED_B);
}

static void general_and_identity(struct view a, struct view b)
{
    fill_random(a, SEED_A);
    fill_identity(b);
}

/* Every way from A to its inverse counts 2 n^3 flops, so that rates compare as times do. */
const struct task_row tasks[TASK_COUNT] = {
    [TASK_GETRF] = {"getrf", FOR_DENSE | FOR_BATCH | FOR_OVERHEAD, 2.0 / 3, 0, general,
                    .residual = lu_residual, .ratio = lu_ratio},
    [TASK_GETRF_FULL] = {"getrf_full", FOR_BATCH, 2.0 / 3, 0, general, .has_col_pivots = true,
                         .is_native = true, .ratio = lu_ratio},
    [TASK_GETC2] = {"getc2", FOR_BATCH | FOR_OVERHEAD, 2.0 / 3, 0, general, .has_col_pivots = true,
                    .residual = lu_residual, .ratio = lu_ratio},
    [TASK_GETRF_GETRI] = {"getrf+getri", FOR_DENSE, 2, 0, general, .residual = inverse_residual},
    [TASK_GEINV] = {"geinv", FOR_DENSE | FOR_BATCH, 2, 0, general, .is_native = true,
                    .residual = inverse_residual, .ratio = inverse_ratio},
    [TASK_GETRI] = {"getri", FOR_BATCH | FOR_OVERHEAD, 4.0 / 3, 0, general,
                    .prepared_by = &tasks[TASK_GETRF], .residual = inverse_residual,
                    .ratio = inverse_ratio},
    [TASK_GETRS] = {"getrs", FOR_BATCH | FOR_OVERHEAD, 0, 2, general,
                    .prepared_by = &tasks[TASK_GETRF], .b_shape = B_NRHS_COLS, .keeps_a = true,
                    .residual = lu_solution_residual, .ratio = solution_ratio},
    [TASK_GESV] = {"gesv", FOR_DENSE | FOR_OVERHEAD, 2.0 / 3, 2, general, .b_shape = B_NRHS_COLS,
                   .residual = lu_solution_residual},
    [TASK_GESV_IDENTITY] = {"gesv-identity", FOR_DENSE, 2, 0, general_and_identity,
                            .b_shape = B_SQUARE, .residual = lu_identity_residual},
};
