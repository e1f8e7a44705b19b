/* Times a device's arithmetic and its links by themselves, which tells what makes a call slow. */
#include "engine/probe/tuning_entries.h"
#include "model/rates.h"
#include "tools/check/check.h"

/* For each row of the matrix. A GPU that has been idle needs the first to raise its clock. */
static const double GEMM_SECONDS = 30e-6, LINK_SECONDS = 5e-6;

/* A link carries so many columns of doubles. */
enum { LINK_COLS = 256 };

struct measurement {
    int64_t order;
    double gemm_flops;
    struct link_peaks links;
};

static void measure(struct kernel_timer *timer, void *context)
{
    struct measurement *found = context;
    const int64_t order = min64(found->order, timer->order);
    const struct piece gemm = {KERNEL_GEMM, order, min64(order, MOST_PIECE_WIDTH)};
    const struct launch_shapes shapes = plain_launch_shapes();
    found->gemm_flops = timer->amount(timer, gemm) /
                        timer->seconds(timer, gemm, &shapes, GEMM_SECONDS * (double)order);
    timer->measure_links(timer, LINK_SECONDS * (double)order, &found->links);
}

bool check_device(const struct subject *subject)
{
    struct measurement found = {.order = subject->order};
    char detail[STATUS_DETAIL_SIZE];
    report_step("dgemm in device memory");
    const enum status status = subject->engine->tuning->lend_kernel_timer(
        &subject->settings, &scalars[PRECISION_D], subject->order, measure, &found, detail);
    if (status != STATUS_OK)
        return report_status(status, detail);
    report_rate(found.gemm_flops, subject->node.device[0].flops[PRECISION_D], "GFLOP/s", -1);
    report_step("link from the host");
    report_rate(found.links.up[0], OFFLOAD_LINK_BYTES, "GB/s", -1);
    report_step("link to the host");
    report_rate(found.links.down[0], OFFLOAD_LINK_BYTES, "GB/s", -1);
    return true;
}

bool check_peer_link(const struct subject *subject, int to, int from)
{
    struct link_test test = {to, from,
                             .bytes = subject->order * LINK_COLS * (int64_t)sizeof(double)};
    char detail[STATUS_DETAIL_SIZE];
    report_step("link from device %d to %d", from, to);
    const enum status status =
        subject->engine->tuning->test_link(&subject->settings, &test, detail);
    if (status != STATUS_OK)
        return report_status(status, detail);
    if (!test.is_offered)
        return report_fault(FAULT_NOT_PEERS, "they are not peers, so panels go through the host");
    if (!test.is_right)
        return report_fault(FAULT_WRONG_DATA, "it delivers wrong data");
    report_rate(test.rate, OFFLOAD_LINK_BYTES, "GB/s", -1);
    return true;
}
