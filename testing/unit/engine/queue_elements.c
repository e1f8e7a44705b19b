/* Operations that move or change each element alone. */
#include "testing/support/matrix.h"
#include "testing/unit/engine/queue_cases.h"

#include <complex.h>
#include <math.h>

enum { MAGNITUDE = 1000 };

struct dims numbered_shape(int number)
{
    static const struct dims shapes[SHAPES] = {{0, 0},   {0, 5},   {5, 0},    {1, 1},
                                               {1, 70},  {70, 1},  {32, 32},  {33, 31},
                                               {17, 97}, {97, 65}, {1030, 3}, {2, 1030}};
    return shapes[number];
}

static struct mirrored shaped(struct stage *stage, int place, int shape)
{
    return stage_matrix(stage, place, numbered_shape(shape).rows, numbered_shape(shape).cols,
                        MAGNITUDE);
}

bool case_transfers(struct stage *stage, int shape)
{
    stage->layouts *= 0xf; /* all in one layout */
    const struct mirrored source = shaped(stage, IN_PINNED, shape);
    const struct mirrored far = shaped(stage, 1, shape), near = shaped(stage, 0, shape);
    const struct mirrored result = shaped(stage, IN_PINNED, shape);
    struct queue *peer = stage->fixture->executor.device[1].transfer;
    stage_send(stage);

    queue_upload(peer, far.actual, source.actual);
    queue_finish(peer);
    queue_receive(stage->queue, near.actual, far.actual);
    queue_download(stage->queue, result.actual, near.actual);
    matrix_copy(far.expected, source.expected);
    matrix_copy(near.expected, source.expected);
    matrix_copy(result.expected, source.expected);
    return stage_agrees(stage);
}

static enum uplo numbered_uplo(int number)
{
    static const enum uplo uplos[UPLO_CASES / SHAPES] = {UPLO_GENERAL, UPLO_UPPER, UPLO_LOWER};
    return uplos[number / SHAPES];
}

static bool is_within(enum uplo uplo, int64_t i, int64_t j)
{
    return uplo == UPLO_GENERAL || (uplo == UPLO_UPPER ? i <= j : i >= j);
}

bool case_lacpy(struct stage *stage, int number)
{
    const enum uplo uplo = numbered_uplo(number);
    const struct mirrored to = shaped(stage, 0, number % SHAPES),
                          from = shaped(stage, 0, number % SHAPES);
    stage_send(stage);
    queue_lacpy(stage->queue, uplo, from.actual, to.actual);
    for (int64_t i = 0; i < to.expected.rows; i++)
        for (int64_t j = 0; j < to.expected.cols; j++)
            if (is_within(uplo, i, j))
                matrix_set(to.expected, i, j, matrix_get(from.expected, i, j));
    return stage_agrees(stage);
}

int32_t *scatter_plainly(struct stage *stage, struct view to, struct view from)
{
    int32_t *columns =
        (int32_t *)stage_take(stage, IN_PAGEABLE, to.cols * (int64_t)sizeof(int32_t));
    for (int32_t j = 0; j < to.cols; j++) {
        const int64_t other = fixture_draw(stage->fixture, 0, j);
        columns[j] = columns[other];
        columns[other] = j;
    }
    for (int64_t j = 0; j < from.cols; j++)
        matrix_copy(view_cols(to, columns[j], columns[j] + 1), view_cols(from, j, j + 1));
    return columns;
}

bool case_copy_scattered(struct stage *stage, int shape)
{
    const struct mirrored from = shaped(stage, 0, shape);
    const int64_t rows = from.actual.rows, cols = from.actual.cols;
    const struct mirrored to = stage_matrix(stage, 0, rows, cols + 3, MAGNITUDE);
    stage_send(stage);
    const int32_t *columns = scatter_plainly(stage, to.expected, from.expected);
    queue_copy_scattered(stage->queue, to.actual, stage_indices(stage, columns, cols), from.actual);
    return stage_agrees(stage);
}

bool case_laset(struct stage *stage, int number)
{
    const enum uplo uplo = numbered_uplo(number);
    const struct mirrored filled = shaped(stage, 0, number % SHAPES),
                          cleared = shaped(stage, 0, number % SHAPES);
    matrix_fill(filled.expected, NAN); /* which multiplying by zero would not clear */
    stage_send(stage);
    const double complex alpha = number % 2 ? 0 : 5 - 2 * I, beta = -3 + I;
    queue_laset(stage->queue, uplo, alpha, beta, filled.actual);
    queue_laset(stage->queue, UPLO_LOWER, 0, 0,
                view_from_row(cleared.actual, min64(1, cleared.actual.rows)));
    for (int64_t i = 0; i < filled.expected.rows; i++) {
        for (int64_t j = 0; j < filled.expected.cols; j++) {
            if (is_within(uplo, i, j))
                matrix_set(filled.expected, i, j, i == j ? beta : alpha);
            if (i > j)
                matrix_set(cleared.expected, i, j, 0);
        }
    }
    return stage_agrees(stage);
}

bool case_flip_signs(struct stage *stage, int shape)
{
    const struct mirrored a = shaped(stage, 0, shape), b = shaped(stage, 0, shape);
    stage_send(stage);
    queue_flip_signs(stage->queue, a.actual, SIGNS_NEGATE);
    queue_flip_signs(stage->queue, b.actual, SIGNS_CONJUGATE);
    for (int64_t i = 0; i < a.expected.rows; i++) {
        for (int64_t j = 0; j < a.expected.cols; j++) {
            matrix_set(a.expected, i, j, -matrix_get(a.expected, i, j));
            matrix_set(b.expected, i, j, conj(matrix_get(b.expected, i, j)));
        }
    }
    return stage_agrees(stage);
}

static double norm_of(struct view a)
{
    double norm = 0;
    for (int64_t j = 0; j < a.cols; j++) {
        double sum = 0;
        for (int64_t i = 0; i < a.rows; i++)
            sum += fabs(creal(matrix_get(a, i, j))) + fabs(cimag(matrix_get(a, i, j)));
        norm = fmax(norm, sum);
    }
    return norm;
}

bool case_track_norm(struct stage *stage, int shape)
{
    enum { FROM_ZERO, FROM_ABOVE, FROM_NAN, MEETING_NAN, NORMS };
    stage->layouts *= 3;
    const struct mirrored a = shaped(stage, 0, shape), spoilt = shaped(stage, 0, shape);
    const bool empty = view_is_empty(a.expected);
    matrix_fill(a.expected_frame, 10 * MAGNITUDE); /* padding that would win */
    matrix_copy(a.expected, spoilt.expected);
    if (!empty)
        matrix_set(spoilt.expected, a.expected.rows / 2, a.expected.cols / 2, -NAN);
    stage->type = &scalars[PRECISION_D];
    const struct mirrored norms = stage_matrix(stage, 0, NORMS, 1, MAGNITUDE);
    double *expected = (double *)norms.expected.data, *actual = (double *)norms.actual.data;
    expected[FROM_ZERO] = expected[MEETING_NAN] = 0;
    expected[FROM_ABOVE] = 3.0 * MAGNITUDE * (double)a.expected.rows;
    expected[FROM_NAN] = NAN;
    stage_send(stage);

    for (int p = 0; p < NORMS; p++)
        queue_track_norm(stage->queue, &actual[p], p == MEETING_NAN ? spoilt.actual : a.actual);
    expected[FROM_ZERO] = norm_of(a.expected);
    expected[MEETING_NAN] = empty ? 0 : NAN;
    return stage_agrees(stage);
}
