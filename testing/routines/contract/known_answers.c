/* The examples whose factors are known, through every routine. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"

/* Frees B. */
static void check_gesv(const struct route *route, struct original example, struct view b)
{
    example.b = b;
    route_check_one(route, ROUTINE_GESV, example);
    matrix_free(b);
}

static void check_known(const struct route *route, const struct known *known,
                        const struct scalar *type, struct embedding embedding)
{
    const struct original example = example_embed(known, type, embedding);
    const int64_t n = example.a.rows;
    route_check_one(route, ROUTINE_GETRF, example);
    if (known->rows == known->cols)
        check_gesv(route, example, matrix_zero(type, n, 0));
    if (known->rows == known->cols && known->scaling == UNSCALED) {
        check_gesv(route, example, family_matrix(FAMILY_RANDOM, type, n, 2, 1));
        check_gesv(route, example, matrix_identity(type, n));
        route_check_one(route, ROUTINE_GETRI, example);
        route_check_one(route, ROUTINE_GEINV, example);
    }
    example_free(&example);
}

void test_known_answers(const struct route *route, struct embedding embedding)
{
    for (int i = 0; i < known_answer_count; i++) {
        /* Past the first block, cuBLAS has multiplied by a complex 1, and put NaN beside Inf. */
        const bool is_updated = known_answers[i].scaling == FIRST_INFINITE && embedding.first >= 8;
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (type->components == 2 ? !is_updated : !known_answers[i].only_complex)
                check_known(route, &known_answers[i], type, embedding);
        verdict("%s at rows %d + %d i: %s, %s", known_answers[i].name, embedding.first,
                embedding.stride, route_name(route), storage_name(&route->placement));
    }
}
