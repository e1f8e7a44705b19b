#include "testing/unit/search/fake_gpu.h"

#include "engine/executor.h"
#include "testing/support/tap.h"
#include "tools/measure/gemm_search.h"

#include <math.h>
#include <stdlib.h>

enum { ORDER = 96, WIDTH = 32 };

/* A design's stages say what it does. */
enum { HONEST = 2, IDLE, SKIPS_A_TERM, SKIPS_RAGGED_ROW, DESIGNS = SKIPS_RAGGED_ROW - HONEST + 1 };

static struct node node;
static struct executor executor = EXECUTOR_ON(&node);
static const struct queue_ops *honest_ops;

static void submit_with_corners_cut(struct queue *queue, const struct op *given)
{
    const struct launch_shapes *shapes = &executor.handle->shapes[0][given->c.type->precision];
    const int trick = given->kind == OP_GEMM ? shapes->gemm[0][0].stages : 0;
    struct op op = *given;
    if (trick == SKIPS_A_TERM) {
        op.a = view_from_col(op.a, 1);
        op.b = view_from_row(op.b, 1);
    } else if (trick == SKIPS_RAGGED_ROW) {
        op.c = view_from_row(op.c, op.c.rows % 2);
        op.a = view_from_row(op.a, op.a.rows % 2);
    } else if (op.kind == OP_LACPY && shapes->copy_warps == 2) {
        op.c = view_from_row(op.c, 1);
        op.a = view_from_row(op.a, 1);
    } else if (op.kind == OP_LASWP && shapes->swap_cols == 1) {
        op.swaps.count--;
    }
    if (trick != IDLE && !(op.kind == OP_BATCH && shapes->batch_warps[0] == 1))
        honest_ops->submit(queue, &op);
}

static int list_gemms(struct backend_handle *handle, int device, const struct scalar *type,
                      struct gemm_design designs[MAX_GEMM_DESIGNS], int *pruned)
{
    (void)handle, (void)device, (void)type;
    *pruned = 0;
    for (int i = 0; i < DESIGNS; i++)
        designs[i] = (struct gemm_design){64, 64, 32, 32, 16, 16, 0, HONEST + i, 1};
    return DESIGNS;
}

/* The more it leaves out, the quicker. */
static double made_up_seconds(void *timed, bool is_careful)
{
    (void)is_careful;
    const int trick = ((struct timed_kernel *)timed)->design->stages;
    return trick == 0 ? 3 : trick == HONEST ? 2 : 1;
}

static void test_gemms(struct kernel_timer *kernel_timer)
{
    struct gemm_design design = {0};
    struct timed_kernel timed = timed_gemm(kernel_timer, ORDER, WIDTH, &design);
    int pruned = 0;
    struct parameter_search *search = gemm_search(&timed, &design, &pruned);
    search->measure.seconds = made_up_seconds;
    const struct rules rules = gemm_rules(search, INFINITY);
    const struct search_result result = parameter_search_run(search, &rules);
    tap_check(result.wrong == DESIGNS - 1 && design.stages == HONEST,
              "GEMMs that leave out all, a term or a ragged row lose to a slower, right one");
    free(search);
}

static void test_kernels(struct kernel_timer *kernel_timer, void *unused)
{
    (void)unused;
    static const char *const names[] = {"GEMM", "transpose", "row swap", "batch"};
    const struct launch_shapes cheating = {32, 2, 128, 1, .batch_warps = {1}};
    const struct launch_shapes honest = {64, 8, 64, 2, .batch_warps = {2, 2, 2, 2}};
    for (int kernel = KERNEL_TRANSPOSE; kernel <= KERNEL_BATCH; kernel++) {
        const struct piece piece = {(enum kernel)kernel, ORDER, WIDTH};
        tap_check(kernel_timer->is_right(kernel_timer, piece, &honest) &&
                      !kernel_timer->is_right(kernel_timer, piece, &cheating),
                  "a %s that leaves something out is told from a right one", names[kernel]);
    }
    test_gemms(kernel_timer);
}

void test_fake_gpu(void)
{
    static const struct settings settings = {
        {DEVICES_HOST, .count = 1}, .threads = 1, .is_untuned = true};
    if (!tap_check(executor_open(&executor, &settings), "a host device opens"))
        return;
    struct queue *queue = executor.device[0].compute;
    const struct handle_ops *honest_backend = executor.handle->ops;
    struct handle_ops backend_ops = *honest_backend;
    struct queue_ops queue_ops = *(honest_ops = queue->ops);
    backend_ops.list_gemms = list_gemms;
    queue_ops.submit = submit_with_corners_cut;
    executor.handle->ops = &backend_ops;
    queue->ops = &queue_ops;

    kernel_timer_lend(&executor, &scalars[PRECISION_S], settings.memory, ORDER, test_kernels, NULL);
    tap_check(executor.monitor.status == STATUS_OK, "the kernel timer did its work");

    queue->ops = honest_ops;
    executor.handle->ops = honest_backend;
    executor_close(&executor);
    topology_close(node.topology);
}
