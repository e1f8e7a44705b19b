#include "device/machine.h"

#include "cpu/blas/threaded.h"
#include "cpu/lapack/getrf_panel.h"
#include "os/clock.h"

#include <stdlib.h>

enum status machine_finish(const struct machine *machine)
{
    for (int d = 0; d < machine->devices; d++) {
        const struct device *device = &machine->device[d];
        for (int lane = 0; lane < LANE_COUNT; lane++)
            queue_finish(device->lane[lane]);
        if (device->copier)
            queue_finish(device->copier);
        queue_finish(device->panel);
        queue_finish(device->transfer);
        queue_finish(device->compute);
    }
    return machine->monitor->status;
}

struct cpu_queue {
    struct queue queue;
    struct engine_pool *pool;
    struct cpu_panel *panel;
};

static void submit(struct queue *queue, const struct op *op)
{
    const struct cpu_queue *cpu = (struct cpu_queue *)queue;
    if (op->kind == OP_GETF2) {
        const int64_t zero = cpu_panel_getrf(cpu->panel, op->c, op->swaps);
        if (zero > 0 && *op->info == 0)
            *op->info = (int32_t)(zero - 1 + op->swaps.origin);
    } else if (op->kind == OP_GEMM) {
        cpu_gemm(cpu->pool, queue->packing, op->alpha, op->a, op->b, op->beta, op->c);
    } else if (op->kind == OP_LASWP) {
        scan_laswp(cpu->pool, op->c, op->swaps);
    } else {
        assert(op->kind == OP_STAMP);
        *op->result = clock_seconds();
    }
}

/* Everything is done by the time it is submitted, so this queue has no fences of its own. */
static struct fence mark(struct queue *queue)
{
    (void)queue;
    return (struct fence){0};
}

static bool after(struct queue *queue, struct fence fence)
{
    (void)queue;
    (void)fence;
    return false;
}

struct queue *cpu_queue_open(struct engine_pool *pool, struct monitor *monitor)
{
    static const struct queue_ops ops = {.submit = submit, .mark = mark, .after = after};
    struct cpu_queue *cpu = malloc(sizeof *cpu);
    struct cpu_panel *panel = cpu ? cpu_panel_open(pool) : NULL;
    if (!panel) {
        free(cpu);
        return NULL;
    }
    *cpu = (struct cpu_queue){{&ops, monitor, .device = -1, .name = "team"}, pool, panel};
    return &cpu->queue;
}

void cpu_queue_close(struct queue *queue)
{
    if (queue)
        cpu_panel_close(((struct cpu_queue *)queue)->panel);
    free(queue);
}

struct dispatch {
    int devices;
    device_task *task;
    void *context;
};

static void run_own_devices(void *context, int member, int members)
{
    const struct dispatch *dispatch = context;
    for (int d = member; d < dispatch->devices; d += members)
        dispatch->task(dispatch->context, d);
}

void cpu_queue_for_each_device(const struct machine *machine, device_task *task, void *context)
{
    struct engine_pool *pool = ((struct cpu_queue *)machine->cpu)->pool;
    struct dispatch dispatch = {machine->devices, task, context};
    pool_run(pool, (int)min64(machine->devices, pool_team_limit(pool)), run_own_devices, &dispatch);
}
