#include "backend/sim/simulator.h"

#include "backend/sim/event_loop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct simulator {
    struct event_loop loop; /* first, so that a queue finds the rest */
    struct machine machine;
    char *addresses;
    size_t bytes;

    /* The time of the thread that feeds the queues. The event loop catches up when that looks at
     * it. */
    double driver;
};

static struct simulator *simulator_of(struct queue *queue)
{
    return (struct simulator *)((struct timed_queue *)queue)->loop;
}

static enum role role_of(const struct queue *queue)
{
    return ((const struct timed_queue *)queue)->role;
}

static struct fence mark(struct queue *queue)
{
    return (struct fence){queue, ((struct deferred_queue *)queue)->added};
}

static bool passed(struct fence fence)
{
    struct simulator *simulator = simulator_of(fence.queue);
    event_loop_run_until(&simulator->loop, simulator->driver);
    return deferred_queue_passed(fence);
}

static void wait_for(struct fence fence)
{
    struct simulator *simulator = simulator_of(fence.queue);
    if (passed(fence))
        return;
    event_loop_run_past(&simulator->loop, fence);
    simulator->driver = simulator->loop.now;
    if (role_of(fence.queue) != ROLE_CPU)
        simulator->driver += simulator->loop.scenario.rates->wake;
}

static void issue(struct queue *queue, struct entry entry)
{
    struct simulator *simulator = simulator_of(queue);
    const bool calls_gpu = role_of(queue) != ROLE_LANE && role_of(queue) != ROLE_CPU;
    if (calls_gpu && entry.op.kind != OP_STAMP)
        simulator->driver += simulator->loop.scenario.rates->launch;
    entry.issued = simulator->driver;
    if (!deferred_queue_add((struct deferred_queue *)queue, entry))
        monitor_lacks_memory(queue->monitor);
}

static void charge_for_lane(struct deferred_queue *lane)
{
    struct simulator *simulator = simulator_of(&lane->queue);
    const struct scenario *scenario = &simulator->loop.scenario;
    event_loop_run_until(&simulator->loop, simulator->driver);
    if (lane->first && lane->first->awaited.queue && !scenario->is_resident)
        simulator->driver += scenario->rates->held_launch;
}

static void submit(struct queue *queue, const struct op *op)
{
    if (role_of(queue) == ROLE_LANE && op->kind != OP_STAMP)
        charge_for_lane((struct deferred_queue *)queue);
    issue(queue, (struct entry){.op = *op});
    if (role_of(queue) == ROLE_CPU)
        wait_for(mark(queue));
}

/* As on a real machine, the CPU waits for nothing by itself, and a GPU not for a lane. */
static bool after(struct queue *queue, struct fence fence)
{
    if (role_of(queue) == ROLE_CPU ||
        (role_of(fence.queue) == ROLE_LANE && role_of(queue) != ROLE_LANE))
        return false;
    if (fence.queue != queue && !deferred_queue_passed(fence))
        issue(queue, (struct entry){.awaited = fence});
    return true;
}

/* The driver takes device 0, and a worker each of the others once it is free. */
static void for_each_device(const struct machine *machine, device_task *task, void *context)
{
    struct simulator *simulator = simulator_of(machine->cpu);
    event_loop_run_until(&simulator->loop, simulator->driver);
    const double begin = simulator->driver, delay = event_loop_team_delay(&simulator->loop);
    const int members = (int)min64(machine->devices, simulator->loop.scenario.server.cores);
    double end = begin;
    for (int member = 0; member < members; member++) {
        simulator->driver = member == 0 ? begin : begin + delay;
        for (int d = member; d < machine->devices; d += members)
            task(context, d);
        end = fmax(end, simulator->driver);
    }
    simulator->driver = end;
}

static struct queue *add_queue(struct simulator *simulator, int device, enum role role,
                               const char *name)
{
    static const struct queue_ops ops = {submit, mark, after, passed, .wait = wait_for};
    struct event_loop *loop = &simulator->loop;
    struct timed_queue *queue = &loop->queue[loop->queues++];
    *queue = (struct timed_queue){
        .deferred_queue.queue = {&ops, simulator->machine.monitor, device, name,
                                 .trsm_rows = loop->scenario.rates->trsm_rows},
        .loop = loop,
        .role = role,
        .last_end = -INFINITY};
    return &queue->deferred_queue.queue;
}

static void add_queues(struct simulator *simulator)
{
    static const char *const lane_names[LANE_COUNT] = {
        [LANE_PANELS] = "simulated panels in",
        [LANE_OUT] = "simulated out",
        [LANE_IN] = "simulated in",
    };
    struct machine *machine = &simulator->machine;
    for (int d = 0; d < machine->devices; d++) {
        struct device *device = &machine->device[d];
        device->compute = add_queue(simulator, d, ROLE_COMPUTE, "simulated compute");
        device->panel = add_queue(simulator, d, ROLE_PANEL, "simulated panel");
        device->transfer = add_queue(simulator, d, ROLE_TRANSFER, "simulated transfer");
        device->copier = add_queue(simulator, d, ROLE_COPIER, "simulated copier");
        for (int lane = 0; lane < LANE_COUNT; lane++)
            device->lane[lane] = add_queue(simulator, d, ROLE_LANE, lane_names[lane]);
    }
    machine->cpu = add_queue(simulator, -1, ROLE_CPU, "simulated team");
}

struct simulator *simulator_open(struct monitor *monitor, const struct scenario *scenario,
                                 int devices, int64_t bytes)
{
    struct simulator *simulator = calloc(1, sizeof *simulator);
    if (!simulator)
        return NULL;
    simulator->bytes = (size_t)bytes * (size_t)(devices + 1);
    simulator->addresses =
        mmap(NULL, simulator->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (simulator->addresses == MAP_FAILED) {
        free(simulator);
        return NULL;
    }
    struct event_loop *loop = &simulator->loop;
    loop->scenario = *scenario;
    loop->devices = devices;
    loop->bytes_each = bytes;
    loop->memory = simulator_addresses(simulator, 0);
    simulator->machine =
        (struct machine){monitor, devices, .peers = scenario->server.peer_link != PEER_NONE,
                         .for_each_device = for_each_device};
    add_queues(simulator);
    return simulator;
}

void simulator_close(struct simulator *simulator)
{
    for (int q = 0; q < simulator->loop.queues; q++)
        while (simulator->loop.queue[q].deferred_queue.first)
            deferred_queue_remove_first(&simulator->loop.queue[q].deferred_queue);
    munmap(simulator->addresses, simulator->bytes);
    free(simulator);
}

const struct machine *simulator_machine(const struct simulator *simulator)
{
    return &simulator->machine;
}

char *simulator_addresses(const struct simulator *simulator, int device)
{
    return simulator->addresses + (device + 1) * simulator->loop.bytes_each;
}

void simulator_set_origin(struct simulator *simulator, double seconds)
{
    simulator->loop.origin = seconds;
}

void simulator_read(struct simulator *simulator, struct prediction *prediction)
{
    event_loop_run_until(&simulator->loop, simulator->driver);
    prediction->seconds = simulator->driver;
    memcpy(prediction->spent, simulator->loop.spent, sizeof prediction->spent);
}
