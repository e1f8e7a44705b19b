#include "testing/unit/search/fake_gpu.h"

#include "engine/node.h"
#include "testing/support/tap.h"
#include "tools/measure/gemm_search.h"

#include <math.h>
#include <stdlib.h>

enum { ORDER = 96, WIDTH = 32 };

/* A design's stages say what it does. */
enum { HONEST = 2, IDLE, SKIPS_A_TERM, SKIPS_RAGGED_ROW, DESIGNS = SKIPS_RAGGED_ROW - HONEST + 1 };

static struct node node;
static const struct queue_ops *honest_ops;

static void submit_with_corners_cut(struct queue *queue, const struct op *given)
{
    const struct launch_shapes *shapes = &node.backend->shapes[0][given->c.type->precision];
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

static int list_gemms(struct backend *backend, int device, const struct scalar *type,
                      struct gemm_design designs[MAX_GEMM_DESIGNS], int *pruned)
{
    (void)backend, (void)device, (void)type;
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
    if (!tap_check(node_open(&node, &settings), "a host device opens"))
        return;
    struct queue *queue = node.device[0].compute;
    const struct backend_ops *honest_backend = node.backend->ops;
    struct backend_ops backend_ops = *honest_backend;
    struct queue_ops queue_ops = *(honest_ops = queue->ops);
    backend_ops.list_gemms = list_gemms;
    queue_ops.submit = submit_with_corners_cut;
    node.backend->ops = &backend_ops;
    queue->ops = &queue_ops;

    kernel_timer_lend(&node, &scalars[PRECISION_S], settings.memory, ORDER, test_kernels, NULL);
    tap_check(node.monitor.status == STATUS_OK, "the kernel timer did its work");

    queue->ops = honest_ops;
    node.backend->ops = honest_backend;
    node_close(&node);
    topology_close(node.topology);
}
