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

static void definite(struct view a, struct view b)
{
    fill_symmetric(a, STRUCTURE_DEFINITE);
    fill_random(b, SEED_B);
}

static void symmetric(struct view a, struct view b)
{
    fill_symmetric(a, STRUCTURE_SYMMETRIC);
    fill_random(b, SEED_B);
}

static void hermitian(struct view a, struct view b)
{
    fill_symmetric(a, STRUCTURE_HERMITIAN);
    fill_random(b, SEED_B);
}

#define PO .structure = STRUCTURE_DEFINITE
#define SY .structure = STRUCTURE_SYMMETRIC
#define HE .structure = STRUCTURE_HERMITIAN, .is_complex = true
#define FROM_FACTORS .keeps_a = true, .is_given_factors = true, .suits_cpu = true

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
                          FROM_FACTORS, .residual = substitution_residual},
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
    [TASK_POTRF] = {"potrf", FOR_DENSE | FOR_BATCH | FOR_OVERHEAD, 1.0 / 3, 0, 0, definite, PO,
                    .residual = symmetric_factors_residual, .ratio = cholesky_ratio},
    [TASK_POTRF_UPPER] = {"potrf-upper", FOR_DENSE, 1.0 / 3, 0, 0, definite, PO, .is_upper = true,
                          .residual = symmetric_factors_residual},
    [TASK_POTRS] = {"potrs", FOR_BATCH, 0, 2, 0, definite, PO, .prepared_by = &tasks[TASK_POTRF],
                    .b_shape = B_NRHS_COLS, .keeps_a = true, .ratio = solution_ratio},
    [TASK_POTRS_LARGE] = {"potrs", FOR_DENSE, 0, 2, 0, triangles, PO, FROM_FACTORS,
                          .b_shape = B_NRHS_COLS, .residual = symmetric_solution_residual},
    [TASK_POSV] = {"posv", FOR_DENSE, 1.0 / 3, 2, 0, definite, PO, .b_shape = B_NRHS_COLS,
                   .residual = symmetric_system_residual},
    [TASK_POTRI] = {"potri", FOR_DENSE, 2.0 / 3, 0, 0, triangles, PO, .is_given_factors = true,
                    .residual = symmetric_inverse_residual},
    [TASK_POCON] = {"pocon", FOR_DENSE, 0, 0, 10, triangles, PO, FROM_FACTORS, .has_value = true,
                    .residual = value_residual},
    [TASK_SYTRF] = {"sytrf", FOR_DENSE, 1.0 / 3, 0, 0, symmetric, SY,
                    .residual = symmetric_factors_residual},
    [TASK_SYTRS] = {"sytrs", FOR_DENSE, 0, 2, 0, triangles, SY, FROM_FACTORS,
                    .b_shape = B_NRHS_COLS, .residual = symmetric_solution_residual},
    [TASK_SYSV] = {"sysv", FOR_DENSE, 1.0 / 3, 2, 0, symmetric, SY, .b_shape = B_NRHS_COLS,
                   .residual = symmetric_system_residual},
    [TASK_SYTRI] = {"sytri", FOR_DENSE, 2.0 / 3, 0, 0, triangles, SY, .is_given_factors = true,
                    .residual = symmetric_inverse_residual},
    [TASK_SYCON] = {"sycon", FOR_DENSE, 0, 0, 10, triangles, SY, FROM_FACTORS, .has_value = true,
                    .residual = value_residual},
    [TASK_LANSY] = {"lansy", FOR_DENSE, 0, 0, 1, general, SY, .keeps_a = true, .has_value = true,
                    .suits_cpu = true, .residual = value_residual},
    [TASK_HETRF] = {"hetrf", FOR_DENSE, 1.0 / 3, 0, 0, hermitian, HE,
                    .residual = symmetric_factors_residual},
    [TASK_HETRS] = {"hetrs", FOR_DENSE, 0, 2, 0, triangles, HE, FROM_FACTORS,
                    .b_shape = B_NRHS_COLS, .residual = symmetric_solution_residual},
    [TASK_HESV] = {"hesv", FOR_DENSE, 1.0 / 3, 2, 0, hermitian, HE, .b_shape = B_NRHS_COLS,
                   .residual = symmetric_system_residual},
    [TASK_HETRI] = {"hetri", FOR_DENSE, 2.0 / 3, 0, 0, triangles, HE, .is_given_factors = true,
                    .residual = symmetric_inverse_residual},
    [TASK_HECON] = {"hecon", FOR_DENSE, 0, 0, 10, triangles, HE, FROM_FACTORS, .has_value = true,
                    .residual = value_residual},
    [TASK_LANHE] = {"lanhe", FOR_DENSE, 0, 0, 1, general, HE, .keeps_a = true, .has_value = true,
                    .suits_cpu = true, .residual = value_residual},
};
