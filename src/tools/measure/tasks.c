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

static void triangles(struct view a, struct view b)
{
    fill_triangles(a);
    fill_random(b, SEED_B);
}

/* The check needs the second copy. */
static void triangles_twice(struct view a, struct view b)
{
    fill_triangles(a);
    fill_triangles(b);
}

/* Every way from A to its inverse counts 2 n^3 flops, so that rates compare as times do. */
const struct task_row tasks[TASK_COUNT] = {
    [TASK_GETRF] = {"getrf", FOR_DENSE | FOR_SIMULATOR | FOR_BATCH | FOR_OVERHEAD, 2.0 / 3, 0, 0,
                    general, .residual = lu_residual, .ratio = lu_ratio},
    [TASK_GETRF_FULL] = {"getrf_full", FOR_BATCH, 2.0 / 3, 0, 0, general, .has_col_pivots = true,
                         .is_native = true, .ratio = lu_ratio},
    [TASK_GETC2] = {"getc2", FOR_BATCH | FOR_OVERHEAD, 2.0 / 3, 0, 0, general,
                    .has_col_pivots = true, .residual = lu_residual, .ratio = lu_ratio},
    [TASK_GETRF_GETRI] = {"getrf+getri", FOR_DENSE | FOR_SIMULATOR, 2, 0, 0, general,
                          .residual = inverse_residual},
    [TASK_GEINV] = {"geinv", FOR_DENSE | FOR_SIMULATOR | FOR_BATCH, 2, 0, 0, general,
                    .is_native = true, .residual = inverse_residual, .ratio = inverse_ratio},
    [TASK_GETRI] = {"getri", FOR_BATCH | FOR_OVERHEAD, 4.0 / 3, 0, 0, general,
                    .prepared_by = &tasks[TASK_GETRF], .residual = inverse_residual,
                    .ratio = inverse_ratio},
    [TASK_GETRS] = {"getrs", FOR_BATCH | FOR_OVERHEAD, 0, 2, 0, general,
                    .prepared_by = &tasks[TASK_GETRF], .b_shape = B_NRHS_COLS, .keeps_a = true,
                    .residual = lu_solution_residual, .ratio = solution_ratio},
    [TASK_GESV] = {"gesv", FOR_DENSE | FOR_SIMULATOR | FOR_OVERHEAD, 2.0 / 3, 2, 0, general,
                   .b_shape = B_NRHS_COLS, .residual = lu_solution_residual},
    [TASK_GESV_IDENTITY] = {"gesv-identity", FOR_DENSE | FOR_SIMULATOR, 2, 0, 0,
                            general_and_identity, .b_shape = B_SQUARE,
                            .residual = lu_identity_residual},
    [TASK_GETRS_LARGE] = {"getrs", FOR_DENSE, 0, 2, 0, triangles, .b_shape = B_NRHS_COLS,
                          .keeps_a = true, .suits_cpu = true, .residual = substitution_residual},
    [TASK_LANGE] = {"lange", FOR_DENSE | FOR_OVERHEAD, 0, 0, 1, general, .keeps_a = true,
                    .has_value = true, .suits_cpu = true, .residual = value_residual},
    [TASK_GECON] = {"gecon", FOR_DENSE | FOR_OVERHEAD, 0, 0, 10, triangles, .keeps_a = true,
                    .has_value = true, .suits_cpu = true, .residual = value_residual},
    [TASK_TRCON] = {"trcon", FOR_DENSE | FOR_OVERHEAD, 0, 0, 5, triangles, .keeps_a = true,
                    .has_value = true, .suits_cpu = true, .residual = value_residual},
    [TASK_TRTRI] = {"trtri", FOR_DENSE | FOR_OVERHEAD, 1.0 / 3, 0, 0, triangles_twice,
                    .b_shape = B_SQUARE, .residual = trtri_residual},
    [TASK_TRTRS] = {"trtrs", FOR_DENSE | FOR_OVERHEAD, 0, 1, 0, triangles, .b_shape = B_NRHS_COLS,
                    .keeps_a = true, .suits_cpu = true, .residual = trsm_residual},
    [TASK_TRSM] = {"trsm", FOR_DENSE | FOR_OVERHEAD, 1, 0, 0, triangles, .b_shape = B_SQUARE,
                   .keeps_a = true, .residual = trsm_residual},
    [TASK_GEMM] = {"gemm", FOR_DENSE | FOR_OVERHEAD, 2, 0, 0, general, .b_shape = B_AND_C,
                   .keeps_a = true, .residual = gemm_residual},
    [TASK_SYRK] = {"syrk", FOR_DENSE | FOR_OVERHEAD, 1, 0, 0, general, .b_shape = B_SQUARE,
                   .keeps_a = true, .residual = rank_k_residual},
    [TASK_HERK] = {"herk", FOR_DENSE, 1, 0, 0, general, .b_shape = B_SQUARE, .keeps_a = true,
                   .is_complex = true, .residual = rank_k_residual},
};
