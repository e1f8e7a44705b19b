/* Fences, staging lanes, and what a failure stops. */
#include "testing/support/matrix.h"
#include "testing/unit/engine/queue_cases.h"

enum { MAGNITUDE = 1000, HOPS = 12, LATER_MARKS = 2100 };

/* Keeps a GPU's queue busy for longer than it takes to feed another. */
static void delay(struct stage *stage, struct queue *queue)
{
    if (!stage->fixture->is_gpu)
        return;
    const int64_t rows = 1 << 18;
    char *memory = stage_take(stage, queue->device, rows * (int64_t)stage->type->size);
    char *pinned = stage_take(stage, IN_PINNED, rows * (int64_t)stage->type->size);
    queue_download(queue, view_of(stage->type, pinned, rows, 1, rows),
                   view_of(stage->type, memory, rows, 1, rows));
}

static struct queue *any_queue(struct stage *stage, int d)
{
    const struct device *device = &stage->fixture->executor.device[d];
    struct queue *const queues[] = {device->compute, device->panel, device->transfer};
    return queues[fixture_draw(stage->fixture, 0, 2)];
}

/* A column travels right, one place a hop, to and fro between the devices' queues. */
bool case_fences(struct stage *stage, int number)
{
    const struct mirrored on[] = {stage_matrix(stage, 0, 9, HOPS + 1, MAGNITUDE),
                                  stage_matrix(stage, 1, 9, HOPS + 1, MAGNITUDE)};
    stage_send(stage);
    struct fence fence = {0};
    const bool zero_has_passed = fence_passed(fence) && fence_wait(fence) == STATUS_OK;
    for (int hop = 1; hop <= HOPS; hop++) {
        const struct mirrored *to = &on[hop % 2], *from = &on[1 - hop % 2];
        struct queue *queue = any_queue(stage, to->place);
        if (hop == 1)
            delay(stage, queue);
        queue_after(queue, fence);
        if (hop % 3 == 0) { /* a queue that only waits passes the wait on */
            struct queue *other = any_queue(stage, to->place);
            queue_after(other, queue_mark(queue));
            queue = other;
        }
        queue_receive(queue, view_cols(to->actual, hop, hop + 1),
                      view_cols(from->actual, hop - 1, hop));
        fence = queue_mark(queue);
        matrix_copy(view_cols(to->expected, hop, hop + 1), view_cols(from->expected, hop - 1, hop));
    }
    if (number % 4 == 0)
        queue_after(stage->queue, fence);
    else if (number % 4 == 1)
        queue_after(stage->fixture->executor.cpu, fence);
    else if (number % 4 == 2)
        fence_wait(fence);
    else
        while (!fence_passed(fence))
            ;
    return stage_agrees(stage) && zero_has_passed && fence_passed(fence);
}

bool case_old_fence(struct stage *stage, int number)
{
    (void)number;
    const struct mirrored a = stage_matrix(stage, 0, 5, 5, MAGNITUDE);
    const struct mirrored b = stage_matrix(stage, 0, 5, 5, MAGNITUDE);
    const struct mirrored other = stage_matrix(stage, 0, 1, 1, MAGNITUDE);
    struct queue *queue = stage->fixture->executor.device[0].panel;
    stage_send(stage);
    queue_laset(queue, UPLO_GENERAL, 0, 0, a.actual);
    const struct fence old = queue_mark(queue);
    for (int i = 0; i < LATER_MARKS; i++) {
        queue_laset(queue, UPLO_GENERAL, 0, i, other.actual);
        queue_mark(queue);
    }
    queue_after(stage->queue, old);
    queue_lacpy(stage->queue, UPLO_GENERAL, a.actual, b.actual);
    queue_finish(stage->queue);
    queue_finish(queue);
    matrix_fill(a.expected, 0);
    matrix_fill(b.expected, 0);
    matrix_fill(other.expected, LATER_MARKS - 1);
    return stage_agrees(stage);
}

/* Odd cases move a matrix in one chunk, even ones in about twenty, down to single elements. */
static struct dims prepare_lanes(struct stage *stage, int number)
{
    const struct dims shape = numbered_shape(number / 2);
    const int64_t elements = max64(1, shape.rows * shape.cols / (number % 2 ? 1 : 19));
    const int64_t bytes = elements * (int64_t)stage->type->size;
    staging_use_memory(stage->fixture->executor.staging, 0,
                       stage_take(stage, 0, STAGING_CHANNELS * bytes), bytes);
    return shape;
}

bool case_lane_round_trip(struct stage *stage, int number)
{
    const struct dims shape = prepare_lanes(stage, number);
    const struct mirrored source =
        stage_matrix(stage, IN_PAGEABLE, shape.rows, shape.cols, MAGNITUDE);
    const struct mirrored a = stage_matrix(stage, 0, shape.rows, shape.cols, MAGNITUDE);
    const struct mirrored result =
        stage_matrix(stage, IN_PAGEABLE, shape.rows, shape.cols, MAGNITUDE);
    struct queue *const *lane = stage->fixture->executor.device[0].lane;
    struct queue *in = lane[number % 3 ? LANE_IN : LANE_PANELS], *out = lane[LANE_OUT];
    stage_send(stage);

    delay(stage, stage->queue);
    queue_laset(stage->queue, UPLO_GENERAL, 0, 0, a.actual);
    queue_after(in, queue_mark(stage->queue));
    queue_upload(in, a.actual, source.actual);
    queue_after(stage->queue, queue_mark(in));
    delay(stage, stage->queue);
    queue_flip_signs(stage->queue, a.actual, SIGNS_NEGATE);
    queue_after(out, queue_mark(stage->queue));
    queue_download(out, result.actual, a.actual);
    queue_after(in, queue_mark(out));
    queue_upload(in, a.actual, source.actual);
    queue_finish(in);

    matrix_copy(a.expected, source.expected);
    for (int64_t i = 0; i < shape.rows; i++)
        for (int64_t j = 0; j < shape.cols; j++)
            matrix_set(result.expected, i, j, -matrix_get(source.expected, i, j));
    return stage_agrees(stage);
}

bool case_lane_scatter(struct stage *stage, int number)
{
    const struct dims shape = prepare_lanes(stage, number);
    const int64_t wider = shape.cols + 3;
    const struct mirrored from = stage_matrix(stage, 0, shape.rows, shape.cols, MAGNITUDE);
    const struct mirrored to = stage_matrix(stage, IN_PAGEABLE, shape.rows, wider, MAGNITUDE);
    struct queue *lane = stage->fixture->executor.device[0].lane[LANE_OUT];
    stage_send(stage);
    queue_scatter(lane, to.actual, scatter_plainly(stage, to.expected, from.expected), from.actual);
    queue_finish(lane);
    return stage_agrees(stage);
}

bool case_dropped_after_failure(struct stage *stage, int number)
{
    (void)number;
    const struct dims shape = prepare_lanes(stage, LANE_CASES - 2);
    const struct mirrored a = stage_matrix(stage, 0, shape.rows, shape.cols, MAGNITUDE);
    const struct mirrored home =
        stage_matrix(stage, IN_PAGEABLE, shape.rows, shape.cols, MAGNITUDE);
    struct executor *executor = &stage->fixture->executor;
    struct queue *lane = executor->device[0].lane[LANE_OUT];
    stage_send(stage);

    monitor_fail(&executor->monitor, STATUS_NO_MEMORY, "the first failure");
    monitor_fail(&executor->monitor, STATUS_DEVICE_FAILED, "a later one");
    queue_laset(stage->queue, UPLO_GENERAL, 0, 1, a.actual);
    queue_after(lane, queue_mark(stage->queue));
    queue_download(lane, home.actual, a.actual);
    const bool reported =
        queue_finish(lane) == STATUS_NO_MEMORY && queue_finish(stage->queue) == STATUS_NO_MEMORY;
    fixture_open(stage->fixture); /* clears the failure */
    return stage_agrees(stage) && reported;
}
