/* Links between devices that report success and deliver wrong data. */
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

enum { DEVICES = 3 };

enum fault { FAULT_NONE, FAULT_NOTHING_ARRIVES, FAULT_LAST_WORD_LOST, FAULT_SHIFTED, FAULT_COUNT };

static struct {
    const struct executor *executor;
    const struct queue_ops *real_ops;
    enum fault fault;
    int to, from;
    int receives; /* over all links */
} links;

static void submit_over_bad_link(struct queue *queue, const struct op *op)
{
    const struct arena *source = &links.executor->arenas.device[links.from];
    struct op delivered = *op;
    links.receives += op->kind == OP_RECEIVE;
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

static void check_link(struct fixture *fixture, enum fault fault, int to, int from)
{
    fixture_load(fixture, (struct problem_spec){ROUTINE_GESV, PRECISION_D, 40, 40, .nrhs = 17});
    executor_close(&fixture->executor);
    fixture_open(fixture);
    links = (__typeof__(links)){
        &fixture->executor, fixture->executor.device[0].transfer->ops, fault, to, from, 0};
    struct queue_ops faulty = *links.real_ops;
    faulty.submit = submit_over_bad_link;
    for (int d = 0; d < DEVICES; d++) { /* a queue only waits for those with its own operations */
        const struct device *device = &fixture->executor.device[d];
        device->transfer->ops = device->compute->ops = device->panel->ops = &faulty;
    }
    fixture_run(fixture);
    const bool first_is_solved = fixture_is_solved(fixture);
    links.receives = 0;
    fixture_run(fixture);
    tap_check(first_is_solved && fixture_is_solved(fixture) &&
                  fixture->outcome.devices == DEVICES &&
                  (links.receives > 0) == (fault == FAULT_NONE),
              "%s: fault %d from device %d to %d: panels go %s", fixture->name, fault, from, to,
              fault == FAULT_NONE ? "directly" : "through the host");
    executor_close(&fixture->executor);
}

static void suite(struct fixture *fixture)
{
    fixture->settings = (struct settings){.block = 4, .threads = 2};
    fixture_use_devices(fixture, DEVICES);
    check_link(fixture, FAULT_NONE, 1, 0);
    for (int link = 0; link < 2 * DEVICES; link++)
        check_link(fixture, 1 + link % (FAULT_COUNT - 1), link / 2,
                   (link / 2 + 1 + link % 2) % DEVICES);
}

int main(void)
{
    run_on_fixtures("peer links", suite);
    return tap_finish();
}
