/* gemm and trsm. */
#include "cpu/blas/threaded.h"
#include "testing/support/matrix.h"
#include "testing/unit/engine/queue_cases.h"

#include <complex.h>
#include <math.h>

void plain_gemm(double complex alpha, struct view a, struct view b, struct view c)
{
    for (int64_t j = 0; j < c.cols; j++) {
        for (int64_t p = 0; p < a.cols; p++) {
            const double complex factor = alpha * matrix_get(b, p, j);
            for (int64_t i = 0; factor != 0 && i < c.rows; i++)
                matrix_set(c, i, j, matrix_get(c, i, j) + matrix_get(a, i, p) * factor);
        }
    }
}

/* A copy of the factor's twin as the GEMM should read it. */
static struct view as_read(struct view a, bool conjugates)
{
    const struct view copy = matrix_clone(a);
    for (int64_t j = 0; conjugates && j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            matrix_set(copy, i, j, conj(matrix_get(a, i, j)));
    return copy;
}

static void expect_gemm(struct gemm_case gemm, struct view a, struct view b, struct view c)
{
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t i = 0; i < c.rows; i++)
            matrix_set(c, i, j, gemm.beta == 0 ? 0 : gemm.beta * matrix_get(c, i, j));
    const struct view left = as_read(a, gemm.conjugates_a), right = as_read(b, gemm.conjugates_b);
    if (gemm.alpha != 0)
        plain_gemm(gemm.alpha, left, right, c);
    matrix_free(left);
    matrix_free(right);
}

static struct view conjugated_if(bool conjugates, struct view a)
{
    return conjugates ? view_adjoint(view_transposed(a)) : a;
}

bool gemm_agrees(struct stage *stage, struct gemm_case gemm)
{
    /* A has more bits than TF32 keeps, yet no sum has more than single precision does. */
    const int place = gemm.on_cpu ? IN_PAGEABLE : 0;
    const struct mirrored c = stage_matrix(stage, place, gemm.m, gemm.n, 1000);
    const struct mirrored a = stage_matrix(stage, place, gemm.m, gemm.k, 8000);
    const struct mirrored b = stage_matrix(stage, place, gemm.k, gemm.n, 2);
    if (gemm.beta == 0)
        matrix_fill(c.expected, NAN);
    if (gemm.alpha == 0) {
        matrix_fill(a.expected, NAN);
        matrix_fill(b.expected, NAN);
    }
    stage_send(stage);

    struct queue *queue = gemm.on_cpu ? stage->fixture->executor.cpu : stage->queue;
    if (gemm.on_cpu)
        queue->packing = stage_take(stage, place, cpu_gemm_scratch_bytes(c.actual, gemm.k));
    queue_gemm(queue, gemm.alpha, conjugated_if(gemm.conjugates_a, a.actual),
               conjugated_if(gemm.conjugates_b, b.actual), gemm.beta, c.actual);
    queue->packing = NULL;
    expect_gemm(gemm, a.expected, b.expected, c.expected);
    return stage_agrees(stage);
}

static bool numbered_gemm_agrees(struct stage *stage, int number, bool on_cpu)
{
    static const int64_t sizes[GEMM_SHAPES][3] = {{0, 3, 2},   {3, 0, 2},    {3, 2, 0},
                                                  {1, 1, 1},   {1, 70, 9},   {70, 1, 9},
                                                  {9, 7, 270}, {32, 32, 32}, {53, 131, 5}};
    static const double complex alpha_beta[GEMM_SCALARS][2] = {
        {-1, 1}, {1, 1}, {-1, 0}, {-1, -2 + I}, {0.5 - I, 3 * I - 1}, {0, 1}, {0, 0}, {0, 2 - I}};
    const int64_t *size = sizes[number % GEMM_SHAPES];
    const double complex *by = alpha_beta[number / GEMM_SHAPES % GEMM_SCALARS];
    const bool is_real = stage->type->components == 1;

    /* Bit 0 is A's and bit 1 B's. Only a factor that is not in C's layout may be conjugated. */
    const unsigned conjugates = (unsigned)number / GEMM_SHAPES / GEMM_SCALARS;
    const unsigned transposed = (stage->layouts & 1 ? ~stage->layouts : stage->layouts) >> 1;
    if (conjugates & ~transposed)
        return true;
    return gemm_agrees(stage,
                       (struct gemm_case){size[0], size[1], size[2], is_real ? creal(by[0]) : by[0],
                                          is_real ? creal(by[1]) : by[1], conjugates & 1,
                                          conjugates & 2, on_cpu});
}

bool case_gemm(struct stage *stage, int number)
{
    return numbered_gemm_agrees(stage, number, false);
}

bool case_gemm_on_cpu(struct stage *stage, int number)
{
    return numbered_gemm_agrees(stage, number, true);
}

struct system {
    enum side side;
    enum uplo uplo;
    enum diag diag;
    int64_t order, nrhs;
    double scale;
};

static bool is_read(struct system system, int64_t i, int64_t j)
{
    return i == j ? system.diag == DIAG_NON_UNIT : (i > j) == (system.uplo == UPLO_LOWER);
}

/* Scales T, gives it a diagonal that divides exactly, and makes the rest the identity's. */
static void make_triangle(struct view t, struct system system)
{
    static const double complex diagonal[] = {2, -1, 1 + I, -4, 2 - 2 * I};
    for (int64_t j = 0; j < t.cols; j++) {
        for (int64_t i = 0; i < t.rows; i++) {
            const double complex entry =
                i == j ? diagonal[i % COUNT_OF(diagonal)] : matrix_get(t, i, j);
            matrix_set(t, i, j, is_read(system, i, j) ? system.scale * entry : i == j);
        }
    }
}

static void spoil_unread_part(struct view t, struct system system)
{
    for (int64_t j = 0; j < t.cols; j++)
        for (int64_t i = 0; i < t.rows; i++)
            if (!is_read(system, i, j))
                matrix_set(t, i, j, NAN);
}

/* B is made from a known X, which substitution recovers exactly. An inverted triangle would not:
 * its entries grow exponentially. */
static bool trsm_agrees(struct stage *stage, struct system system)
{
    const int64_t n = system.order;
    const struct mirrored t = stage_matrix(stage, 0, n, n, 2);
    const struct mirrored b = system.side == SIDE_RIGHT ? stage_matrix(stage, 0, system.nrhs, n, 2)
                                                        : stage_matrix(stage, 0, n, system.nrhs, 2);
    const struct view x = matrix_clone(b.expected);
    make_triangle(t.expected, system);
    matrix_fill(b.expected, 0);
    if (system.side == SIDE_RIGHT)
        plain_gemm(1, x, t.expected, b.expected);
    else
        plain_gemm(1, t.expected, x, b.expected);
    spoil_unread_part(t.expected, system);
    stage_send(stage);

    queue_trsm(stage->queue, system.side, system.uplo, system.diag, t.actual, b.actual);
    matrix_copy(b.expected, x);
    matrix_free(x);
    return stage_agrees(stage);
}

/* Bit 0 of the number is the side, bit 1 the triangle and bit 2 the diagonal. */
static struct system numbered_system(int number, int64_t order, int64_t nrhs, double scale)
{
    return (struct system){number & 1 ? SIDE_RIGHT : SIDE_LEFT,
                           number & 2 ? UPLO_UPPER : UPLO_LOWER,
                           number & 4 ? DIAG_UNIT : DIAG_NON_UNIT,
                           order,
                           nrhs,
                           scale};
}

bool case_trsm(struct stage *stage, int number)
{
    const int64_t most = stage->queue->trsm_rows;
    const int64_t sizes[TRSM_CASES / 8][2] = {{0, 3},        {3, 0},           {1, 1},
                                              {17, 67},      {most - 1, 1},    {most, 2},
                                              {most + 1, 3}, {2 * most + 5, 1}};
    return trsm_agrees(stage,
                       numbered_system(number, sizes[number / 8][0], sizes[number / 8][1], 1));
}

bool case_trsm_subnormal(struct stage *stage, int number)
{
    const double tiny = stage->type->is_double ? 0x1p-1060 : 0x1p-140;
    return trsm_agrees(stage, numbered_system(number, stage->queue->trsm_rows + 3, 1, tiny));
}
