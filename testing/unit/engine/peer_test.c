/* Links between devices that report success and deliver wrong data. */
#include "testing/support/tap.h"
#include "testing/unit/engine/problem.h"

enum { DEVICES = 3 };

enum fault { FAULT_NONE, FAULT_NOTHING_ARRIVES, FAULT_LAST_WORD_LOST, FAULT_SHIFTED, FAULT_COUNT };

static struct {
    const struct executor *executor;
    const struct queue_ops *real_ops;
    enum fault fault;
    int to, from;
    int receipts; /* over all links */
} links;

static void submit_over_bad_link(struct queue *queue, const struct op *op)
{
    const struct arena *source = &links.executor->arenas.device[links.from];
    struct op delivered = *op;
    links.receipts += op->kind == OP_RECEIVE;
    if (op->kind == OP_RECEIVE && links.fault != FAULT_NONE && queue->device == links.to &&
        (uintptr_t)op->a.data - (uintptr_t)source->memory < (uintptr_t)source->bytes) {
        const int64_t shift = links.fault == FAULT_SHIFTED;
        if (links.fault == FAULT_NOTHING_ARRIVES || op->c.rows == 1)
            return;
        delivered.c = view_rows(op->c, 0, op->c.rows - 1);
        delivered.a = view_rows(op->a, shift, op->a.rows - 1 + shift);
    }
    links.real_ops->submit(queue, &delivered);
}

static void check_link(struct rig *rig, enum fault fault, int to, int from)
{
    struct problem problem;
    problem_open(&problem, (struct recipe){ROUTINE_GESV, PRECISION_D, 40, 40, .sides = 17});
    executor_close(&rig->executor);
    rig_open(rig);
    links = (__typeof__(links)){
        &rig->executor, rig->executor.device[0].transfer->ops, fault, to, from, 0};
    struct queue_ops faulty = *links.real_ops;
    faulty.submit = submit_over_bad_link;
    for (int d = 0; d < DEVICES; d++) { /* a queue only waits for those with its own operations */
        const struct device *device = &rig->executor.device[d];
        device->transfer->ops = device->compute->ops = device->panel->ops = &faulty;
    }
    problem_run(&problem, rig);
    const bool first_is_solved = problem_is_solved(&problem);
    links.receipts = 0;
    problem_run(&problem, rig);
    tap_check(first_is_solved && problem_is_solved(&problem) &&
                  problem.outcome.devices == DEVICES &&
                  (links.receipts > 0) == (fault == FAULT_NONE),
              "%s: fault %d from device %d to %d: panels go %s", rig->name, fault, from, to,
              fault == FAULT_NONE ? "directly" : "through the host");
    executor_close(&rig->executor);
    problem_close(&problem);
}

static void suite(struct rig *rig)
{
    rig->settings = (struct settings){.block = 4, .threads = 2};
    rig_use_devices(rig, DEVICES);
    check_link(rig, FAULT_NONE, 1, 0);
    for (int link = 0; link < 2 * DEVICES; link++)
        check_link(rig, 1 + link % (FAULT_COUNT - 1), link / 2,
                   (link / 2 + 1 + link % 2) % DEVICES);
}

int main(void)
{
    run_on_rigs("peer links", suite);
    return tap_finish();
}
