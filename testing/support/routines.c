#include "testing/support/routines.h"

#include "testing/support/blas_like.h"
#include "testing/support/random.h"
#include "testing/support/reference.h"
#include "testing/support/symmetric.h"

#include <string.h>

static void pose_lu(const struct arrays *given, int64_t k, uint64_t *seed)
{
    (void)seed;
    reference(ROUTINE_GETRF, given, k);
}

static void pose_lu_alone(const struct arrays *given, int64_t k, uint64_t *seed)
{
    struct arrays with_pivots = *given;
    with_pivots.of[OPERAND_IPIV].view = matrix_zero(integer_type(WIDTH_32), given->shape.n, 1);
    pose_lu(&with_pivots, k, seed);
    matrix_free(with_pivots.of[OPERAND_IPIV].view);
}

/* A solve cannot tell how the columns were chosen. In some orders a nearly singular matrix rounds
 * to singular factors, which leave a solve without an answer, so another order is drawn. */
static void pose_full_lu(const struct arrays *given, int64_t k, uint64_t *seed)
{
    enum { MOST_DRAWS = 8 };
    const struct view lu = member_view(given, OPERAND_A, k), a = matrix_clone(lu);
    int32_t *jpiv = member_integers(given, OPERAND_JPIV, k);
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        matrix_copy(lu, a);
        for (int64_t j = 0; j < a.cols; j++)
            jpiv[j] = (int32_t)random_integer(seed, j + 1, a.cols);
        matrix_swap_rows(view_transposed(lu), jpiv, a.cols);
        if (reference(ROUTINE_GETRF, given, k) == 0)
            break;
    }
    matrix_free(a);
}

enum { NATIVE = 1 << ENTRY_NATIVE, LAPACK = 1 << ENTRY_LAPACK, BATCH = 1 << ENTRY_BATCH };
enum { A = 1 << OPERAND_A, B = 1 << OPERAND_B, C = 1 << OPERAND_C, RESULT = 1 << OPERAND_RESULT };
enum { IPIV = 1 << OPERAND_IPIV, JPIV = 1 << OPERAND_JPIV };

#define PO .structure = STRUCTURE_DEFINITE
#define SY .structure = STRUCTURE_SYMMETRIC
#define HE .structure = STRUCTURE_HERMITIAN, .is_complex = true

/* clang-format off */
const struct test_row test_rows[ROUTINE_COUNT] = {
    [ROUTINE_GETRF] = {"getrf", "m n a lda ipiv info", NATIVE | LAPACK | BATCH,
        .inputs = A, .outputs = A | IPIV, .verify = verify_lu},
    [ROUTINE_GETRI] = {"getri", "n a lda ipiv work lwork info", NATIVE | LAPACK | BATCH,
        .inputs = A | IPIV, .outputs = A, .pose = pose_lu, .verify = verify_inverse},
    [ROUTINE_GETRS] = {"getrs", "trans n nrhs a lda ipiv b ldb info", NATIVE | LAPACK | BATCH,
        .inputs = A | IPIV | B, .outputs = B, .pose = pose_lu, .verify = verify_solution},
    [ROUTINE_GESV] = {"gesv", "n nrhs a lda ipiv b ldb info", NATIVE | LAPACK,
        .inputs = A | B, .outputs = A | IPIV | B, .verify = verify_lu_and_solution},
    [ROUTINE_GEINV] = {"geinv", "n a lda info", NATIVE | BATCH,
        .inputs = A, .outputs = A, .verify = verify_inverse},
    [ROUTINE_GETRF_FULL] = {"getrf_full", "m n a lda ipiv jpiv info", BATCH,
        .inputs = A, .outputs = A | IPIV | JPIV, .verify = verify_lu},
    [ROUTINE_GETRS_FULL] = {"getrs_full", "trans n nrhs a lda ipiv jpiv b ldb info", BATCH,
        .inputs = A | IPIV | JPIV | B, .outputs = B, .pose = pose_full_lu, .verify = verify_solution},
    [ROUTINE_GETC2] = {"getc2", "n a lda ipiv jpiv info", NATIVE | LAPACK | BATCH,
        .inputs = A, .outputs = A | IPIV | JPIV, .verify = verify_lu, .trusts_arguments = true},
    [ROUTINE_LANGE] = {"lange", "norm m n a lda work result", NATIVE | LAPACK,
        .inputs = A, .outputs = RESULT, .verify = verify_norm, .trusts_arguments = true,
        .stays_on_cpu = true},
    [ROUTINE_GECON] = {"gecon", "norm n a lda anorm result work iwork info", NATIVE | LAPACK,
        .inputs = A, .outputs = RESULT, .pose = pose_lu_alone, .verify = verify_condition},
    [ROUTINE_TRCON] = {"trcon", "norm uplo diag n a lda result work iwork info", NATIVE | LAPACK,
        .inputs = A, .outputs = RESULT, .pose = pose_triangle, .verify = verify_condition},
    [ROUTINE_TRTRI] = {"trtri", "uplo diag n a lda info", NATIVE | LAPACK,
        .inputs = A, .outputs = A, .pose = pose_triangle, .verify = verify_triangular_inverse},
    [ROUTINE_TRTRS] = {"trtrs", "uplo trans diag n nrhs a lda b ldb info", NATIVE | LAPACK,
        .inputs = A | B, .outputs = B, .pose = pose_triangle, .verify = verify_triangular_solution},
    [ROUTINE_TRSM] = {"trsm", "side uplo trans diag m n alpha a lda b ldb", NATIVE | LAPACK,
        .inputs = A | B, .outputs = B, .pose = pose_blas, .verify = verify_triangular_solution},
    [ROUTINE_GEMM] = {"gemm", "trans transb m n k alpha a lda b ldb beta c ldc", NATIVE | LAPACK,
        .inputs = A | B | C, .outputs = C, .pose = pose_blas, .verify = verify_product},
    [ROUTINE_SYRK] = {"syrk", "uplo trans n k alpha a lda beta c ldc", NATIVE | LAPACK,
        .inputs = A | C, .outputs = C, .pose = pose_blas, .verify = verify_product},
    [ROUTINE_HERK] = {"herk", "uplo trans n k alpha a lda beta c ldc", NATIVE | LAPACK,
        .inputs = A | C, .outputs = C, .pose = pose_blas, .verify = verify_product, .is_complex = true},
    [ROUTINE_POTRF] = {"potrf", "uplo n a lda info", NATIVE | LAPACK | BATCH,
        .inputs = A, .outputs = A, .pose = pose_symmetric, .verify = verify_symmetric_factors, PO},
    [ROUTINE_POTRS] = {"potrs", "uplo n nrhs a lda b ldb info", NATIVE | LAPACK | BATCH,
        .inputs = A | B, .outputs = B, .pose = pose_factored, .verify = verify_solution, PO},
    [ROUTINE_POSV] = {"posv", "uplo n nrhs a lda b ldb info", NATIVE | LAPACK,
        .inputs = A | B, .outputs = A | B, .pose = pose_symmetric, .verify = verify_symmetric_system, PO},
    [ROUTINE_POTRI] = {"potri", "uplo n a lda info", NATIVE | LAPACK,
        .inputs = A, .outputs = A, .pose = pose_factored, .verify = verify_symmetric_inverse, PO},
    [ROUTINE_POCON] = {"pocon", "uplo n a lda anorm result work iwork info", NATIVE | LAPACK,
        .inputs = A, .outputs = RESULT, .pose = pose_factored, .verify = verify_condition, PO},
    [ROUTINE_SYTRF] = {"sytrf", "uplo n a lda ipiv work lwork info", NATIVE | LAPACK,
        .inputs = A, .outputs = A | IPIV, .pose = pose_symmetric, .verify = verify_symmetric_factors, SY},
    [ROUTINE_SYTRS] = {"sytrs", "uplo n nrhs a lda ipiv b ldb info", NATIVE | LAPACK,
        .inputs = A | IPIV | B, .outputs = B, .pose = pose_factored, .verify = verify_solution, SY},
    [ROUTINE_SYSV] = {"sysv", "uplo n nrhs a lda ipiv b ldb work lwork info", NATIVE | LAPACK,
        .inputs = A | B, .outputs = A | IPIV | B, .pose = pose_symmetric, .verify = verify_symmetric_system, SY},
    [ROUTINE_SYTRI] = {"sytri", "uplo n a lda ipiv work info", NATIVE | LAPACK,
        .inputs = A | IPIV, .outputs = A, .pose = pose_factored, .verify = verify_symmetric_inverse, SY},
    [ROUTINE_SYCON] = {"sycon", "uplo n a lda ipiv anorm result work iwork info", NATIVE | LAPACK,
        .inputs = A | IPIV, .outputs = RESULT, .pose = pose_factored, .verify = verify_condition, SY, .is_real = true},
    [ROUTINE_SYCON_COMPLEX] = {"sycon", "uplo n a lda ipiv anorm result work info", NATIVE | LAPACK,
        .inputs = A | IPIV, .outputs = RESULT, .pose = pose_factored, .verify = verify_condition, SY, .is_complex = true},
    [ROUTINE_LANSY] = {"lansy", "norm uplo n a lda work result", NATIVE | LAPACK,
        .inputs = A, .outputs = RESULT, .pose = pose_symmetric, .verify = verify_symmetric_norm, SY,
        .trusts_arguments = true, .stays_on_cpu = true},
    [ROUTINE_HETRF] = {"hetrf", "uplo n a lda ipiv work lwork info", NATIVE | LAPACK,
        .inputs = A, .outputs = A | IPIV, .pose = pose_symmetric, .verify = verify_symmetric_factors, HE},
    [ROUTINE_HETRS] = {"hetrs", "uplo n nrhs a lda ipiv b ldb info", NATIVE | LAPACK,
        .inputs = A | IPIV | B, .outputs = B, .pose = pose_factored, .verify = verify_solution, HE},
    [ROUTINE_HESV] = {"hesv", "uplo n nrhs a lda ipiv b ldb work lwork info", NATIVE | LAPACK,
        .inputs = A | B, .outputs = A | IPIV | B, .pose = pose_symmetric, .verify = verify_symmetric_system, HE},
    [ROUTINE_HETRI] = {"hetri", "uplo n a lda ipiv work info", NATIVE | LAPACK,
        .inputs = A | IPIV, .outputs = A, .pose = pose_factored, .verify = verify_symmetric_inverse, HE},
    [ROUTINE_HECON] = {"hecon", "uplo n a lda ipiv anorm result work info", NATIVE | LAPACK,
        .inputs = A | IPIV, .outputs = RESULT, .pose = pose_factored, .verify = verify_condition, HE},
    [ROUTINE_LANHE] = {"lanhe", "norm uplo n a lda work result", NATIVE | LAPACK,
        .inputs = A, .outputs = RESULT, .pose = pose_symmetric, .verify = verify_symmetric_norm, HE,
        .trusts_arguments = true, .stays_on_cpu = true},
};
/* clang-format on */

bool has_entry(enum routine routine, enum entry entry)
{
    return test_rows[routine].entries >> entry & 1;
}

bool next_routine(enum routine *routine, enum entry entry)
{
    while (*routine < ROUTINE_COUNT && !has_entry(*routine, entry))
        ++*routine;
    return *routine < ROUTINE_COUNT;
}

bool is_input(enum routine routine, enum operand_name name)
{
    return test_rows[routine].inputs >> name & 1;
}

bool is_output(enum routine routine, enum operand_name name)
{
    return name == OPERAND_INFO || test_rows[routine].outputs >> name & 1;
}

bool has_operand(enum routine routine, enum operand_name name)
{
    return is_input(routine, name) || is_output(routine, name);
}

const struct scalar *scalar_type(const struct shape *shape, const char *argument)
{
    const bool is_real = test_rows[shape->routine].is_complex || strcmp(argument, "anorm") == 0;
    return is_real ? scalar_real(shape->type) : shape->type;
}

/* Not by sscanf, which changes errno under the tests that watch it. */
bool next_argument(const char **arguments, char name[ARGUMENT_SIZE])
{
    const size_t length = strcspn(*arguments, " ");
    assert(length < ARGUMENT_SIZE);
    memcpy(name, *arguments, length);
    name[length] = '\0';
    *arguments += length + ((*arguments)[length] == ' ');
    return length > 0;
}

int argument_position(enum routine routine, const char *name)
{
    char word[ARGUMENT_SIZE];
    const char *rest = test_rows[routine].arguments;
    for (int position = 1; next_argument(&rest, word); position++)
        if (strcmp(word, name) == 0)
            return position;
    return 0;
}
