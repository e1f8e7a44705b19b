/* LU of a leaf on a device. */
#include "device/shapes.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/unit/engine/fixture.h"
#include "testing/unit/engine/queue_cases.h"

#include <math.h>

enum { MAGNITUDE = 1000, ORIGIN = 41, EARLIER_ZERO = 7, FEW_COLS = 3 };

/* More than a GPU holds in registers at a time. */
enum { SOME_COLS = 10 };

/* The swaps' partners and then first_zero, where the device writes them. */
static struct mirrored index_operand(struct stage *stage, int64_t count)
{
    const struct scalar *type = stage->type;
    stage->type = &scalars[PRECISION_S]; /* small integers read as distinct subnormals */
    const struct mirrored indices = stage_matrix(stage, 0, count + 1, 1, MAGNITUDE);
    stage->type = type;
    return indices;
}

static void factor_on_device(struct stage *stage, struct mirrored panel, int64_t left,
                             struct mirrored indices)
{
    int32_t *with = (int32_t *)indices.actual.data;
    const int64_t count = indices.actual.rows - 1;
    stage_send(stage);
    queue_getf2_in_panel(stage->queue, panel.actual, left,
                         (struct swaps){with, count, ORIGIN, false}, &with[count]);
}

static bool leaf_agrees(struct stage *stage, struct dims shape, enum leaf_kind kind)
{
    const int64_t left = fixture_draw(stage->fixture, 0, 2), end = left + shape.cols;
    const struct mirrored panel =
        stage_matrix(stage, 0, shape.rows, end + fixture_draw(stage->fixture, 0, 1), MAGNITUDE);
    const struct mirrored indices = index_operand(stage, shape.cols);
    const struct view leaf = view_cols(panel.expected, left, end);
    int32_t *pivots = (int32_t *)indices.expected.data, *first_zero = &pivots[shape.cols];
    *first_zero = fixture_draw(stage->fixture, 0, 3) ? 0 : EARLIER_ZERO;
    make_leaf(leaf, kind, &stage->fixture->random);
    factor_on_device(stage, panel, left, indices);

    const int64_t info = unblocked_lu(ROUTINE_GETRF, leaf, pivots, NULL);
    matrix_swap_rows(view_cols(panel.expected, 0, left), pivots, shape.cols);
    matrix_swap_rows(view_from_col(panel.expected, end), pivots, shape.cols);
    for (int64_t j = 0; j < shape.cols; j++)
        pivots[j] += ORIGIN - 1;
    if (info != 0 && *first_zero == 0)
        *first_zero = (int32_t)(info + ORIGIN - 1);
    return stage_agrees(stage);
}

static int64_t most_rows(const struct stage *stage)
{
    return stage->fixture->node.backend->facts[0].leaf_rows;
}

static struct dims widest_leaf(const struct stage *stage, int64_t rows, int64_t most_cols)
{
    const int64_t cols = leaf_cols(stage->type, rows, most_rows(stage));
    return (struct dims){rows, min64(min64(rows, cols), most_cols)};
}

/* The last is too tall for a cluster. */
bool case_leaf(struct stage *stage, int number)
{
    static const struct dims shapes[LEAF_CASES / LEAF_KINDS] = {
        {1, 1}, {9, 9}, {64, 64}, {50, 1}, {127, 17}, {250, 64}, {700, 31}, {16500, 64}};
    const struct dims shape = shapes[number / LEAF_KINDS];
    return leaf_agrees(stage, widest_leaf(stage, shape.rows, shape.cols), number % LEAF_KINDS);
}

/* On either side of each height at which an H200 changes kernels, and of the device's limit. */
bool case_tall_leaf(struct stage *stage, int number)
{
    const int64_t most = most_rows(stage);
    const int64_t heights[TALL_LEAF_CASES / 2] = {4096, 8192, 12288, 16384, 32768, most / 2, most};
    const int64_t rows = min64(most, heights[number / 2]) + number % 2;
    return leaf_agrees(stage, widest_leaf(stage, rows, rows < most / 2 ? 2 * SOME_COLS : SOME_COLS),
                       number % 2 ? LEAF_DENSE : LEAF_TIED);
}

/* As i?amax does, it keeps a NaN that is on the diagonal and passes over any other. */
bool case_leaf_with_nan(struct stage *stage, int number)
{
    const int64_t heights[] = {60, most_rows(stage) / 4, most_rows(stage) + 1};
    const int64_t rows = heights[number / 2];
    const struct dims shape = widest_leaf(stage, rows, FEW_COLS);
    const struct mirrored panel = stage_matrix(stage, 0, rows, shape.cols, MAGNITUDE);
    const struct mirrored indices = index_operand(stage, shape.cols);
    const bool starts_with_nan = number % 2;
    matrix_fill(view_rows(panel.expected, starts_with_nan ? 0 : 1, rows - 1), NAN);
    matrix_set(panel.expected, rows - 1, 0, 10 * MAGNITUDE);
    int32_t *pivots = (int32_t *)indices.expected.data;
    pivots[shape.cols] = 0;
    factor_on_device(stage, panel, 0, indices);

    queue_download(stage->queue, indices.expected, indices.actual);
    if (queue_finish(stage->queue) != STATUS_OK)
        return false;
    for (int64_t j = 0; j < shape.cols; j++)
        pivots[j] -= ORIGIN - 1;
    return pivots_in_range(pivots, shape.cols, rows) && pivots[0] == (starts_with_nan ? 1 : rows) &&
           pivots[shape.cols] == 0;
}
