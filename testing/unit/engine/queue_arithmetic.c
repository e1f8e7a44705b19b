/* Products and triangular solves. */
#include "testing/support/matrix.h"
#include "testing/unit/engine/queue_cases.h"

#include <complex.h>
#include <math.h>

void add_product(struct view c, double sign, struct view a, struct view b)
{
    for (int64_t j = 0; j < c.cols; j++) {
        for (int64_t p = 0; p < a.cols; p++) {
            const double complex factor = sign * matrix_get(b, p, j);
            for (int64_t i = 0; factor != 0 && i < c.rows; i++)
                matrix_set(c, i, j, matrix_get(c, i, j) + matrix_get(a, i, p) * factor);
        }
    }
}

bool product_agrees(struct stage *stage, int64_t m, int64_t n, int64_t k)
{
    /* A has more bits than TF32 keeps, yet no sum has more than single precision does. */
    const struct mirrored c = stage_matrix(stage, 0, m, n, 1000);
    const struct mirrored a = stage_matrix(stage, 0, m, k, 8000);
    const struct mirrored b = stage_matrix(stage, 0, k, n, 2);
    stage_send(stage);
    queue_gemm(stage->queue, c.actual, a.actual, b.actual);
    add_product(c.expected, -1, a.expected, b.expected);
    return stage_agrees(stage);
}

bool case_product(struct stage *stage, int number)
{
    static const int64_t sizes[PRODUCT_CASES][3] = {{0, 3, 2},   {3, 0, 2},    {3, 2, 0},
                                                    {1, 1, 1},   {1, 70, 9},   {70, 1, 9},
                                                    {9, 7, 270}, {32, 32, 32}, {53, 131, 5}};
    return product_agrees(stage, sizes[number][0], sizes[number][1], sizes[number][2]);
}

static bool is_read(enum triangle triangle, int64_t i, int64_t j)
{
    return i == j ? !triangle_is_unit(triangle) : (i > j) == triangle_is_lower(triangle);
}

/* Scales T, gives it a diagonal that divides exactly, and makes the rest the identity's. */
static void make_triangle(struct view t, enum triangle triangle, double scale)
{
    static const double complex diagonal[] = {2, -1, 1 + I, -4, 2 - 2 * I};
    for (int64_t j = 0; j < t.cols; j++) {
        for (int64_t i = 0; i < t.rows; i++) {
            const double complex entry =
                i == j ? diagonal[i % COUNT_OF(diagonal)] : matrix_get(t, i, j);
            matrix_set(t, i, j, is_read(triangle, i, j) ? scale * entry : i == j);
        }
    }
}

static void spoil_unread_part(struct view t, enum triangle triangle)
{
    for (int64_t j = 0; j < t.cols; j++)
        for (int64_t i = 0; i < t.rows; i++)
            if (!is_read(triangle, i, j))
                matrix_set(t, i, j, NAN);
}

struct system {
    enum triangle triangle;
    int64_t order, sides;
    bool from_right;
    double scale;
};

/* B is made from a known X, which substitution recovers exactly. An inverted triangle would not:
 * its entries grow exponentially. */
static bool solve_agrees(struct stage *stage, struct system system)
{
    const int64_t n = system.order;
    const struct mirrored t = stage_matrix(stage, 0, n, n, 2);
    const struct mirrored b = system.from_right ? stage_matrix(stage, 0, system.sides, n, 2)
                                                : stage_matrix(stage, 0, n, system.sides, 2);
    const struct view x = matrix_clone(b.expected);
    make_triangle(t.expected, system.triangle, system.scale);
    matrix_fill(b.expected, 0);
    if (system.from_right)
        add_product(view_transposed(b.expected), 1, view_transposed(t.expected),
                    view_transposed(x));
    else
        add_product(b.expected, 1, t.expected, x);
    spoil_unread_part(t.expected, system.triangle);
    stage_send(stage);

    (system.from_right ? queue_trsm_right : queue_trsm)(stage->queue, b.actual, t.actual,
                                                        system.triangle);
    matrix_copy(b.expected, x);
    matrix_free(x);
    return stage_agrees(stage);
}

static struct system numbered_system(const struct stage *stage, int number, bool from_right)
{
    const int64_t most = stage->queue->trsm_rows;
    const int64_t sizes[SOLVE_CASES / 4][2] = {{0, 3},        {3, 0},           {1, 1},
                                               {17, 67},      {most - 1, 1},    {most, 2},
                                               {most + 1, 3}, {2 * most + 5, 1}};
    return (struct system){number % 4, sizes[number / 4][0], sizes[number / 4][1], from_right, 1};
}

bool case_solve(struct stage *stage, int number)
{
    return solve_agrees(stage, numbered_system(stage, number, false));
}

bool case_solve_right(struct stage *stage, int number)
{
    return solve_agrees(stage, numbered_system(stage, number, true));
}

bool case_solve_subnormal(struct stage *stage, int number)
{
    const double tiny = stage->type->is_double ? 0x1p-1060 : 0x1p-140;
    return solve_agrees(stage, (struct system){number % 2 ? UPPER : LOWER,
                                               stage->queue->trsm_rows + 3, 1, number / 2, tiny});
}
