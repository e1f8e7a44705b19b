#include "backend/sim/event_loop.h"

#include <math.h>

/* Less than this is a rounding error. */
static const double INSTANT = 1e-12;

static const struct op *first_op(const struct timed_queue *queue)
{
    return &queue->deferred_queue.first->op;
}

static const struct timed_queue *compute_queue(const struct event_loop *loop, int device)
{
    return &loop->queue[(ptrdiff_t)device * QUEUES_PER_DEVICE];
}

double event_loop_team_delay(const struct event_loop *loop)
{
    double delay = 0;
    for (const struct timed_queue *queue = loop->queue; queue < loop->queue + loop->queues; queue++)
        if (queue->role == ROLE_LANE && queue->is_running && !loop->scenario.is_resident)
            delay = fmax(delay, chunk_seconds(first_op(queue), loop->scenario.rates));
    return delay;
}

static int64_t running_gemm_depth(const struct timed_queue *compute)
{
    const bool runs_gemm = compute->is_running && first_op(compute)->kind == OP_GEMM;
    return runs_gemm ? first_op(compute)->a.cols : 0;
}

static void start(struct event_loop *loop, struct timed_queue *queue)
{
    const struct op *op = first_op(queue);
    struct situation at = {.role = queue->role,
                           .device = queue->deferred_queue.queue.device,
                           .was_idle = queue->last_end < loop->now};
    if (queue->role == ROLE_CPU)
        at.team_delay = event_loop_team_delay(loop);
    else
        at.gemm_depth = running_gemm_depth(compute_queue(loop, at.device));
    if (op->kind == OP_RECEIVE)
        at.source = (int)((op->a.data - loop->memory) / loop->bytes_each);
    queue->left = cost_of(op, &at, &loop->scenario);
    queue->is_running = true;
}

/* Does all that takes no time. True if any entry left the queue, which may release others. */
static bool settle_queue(struct event_loop *loop, struct timed_queue *queue)
{
    struct deferred_queue *deferred_queue = &queue->deferred_queue;
    const uint64_t done = deferred_queue->done;
    while (deferred_queue->first && deferred_queue_is_ready(deferred_queue) &&
           deferred_queue->first->issued <= loop->now + INSTANT) {
        if (first_op(queue)->kind == OP_STAMP) {
            *first_op(queue)->result = loop->origin + loop->now;
        } else {
            if (!queue->is_running)
                start(loop, queue);
            if (queue->left.delay > INSTANT || queue->left.seconds > INSTANT)
                break;
            queue->is_running = false;
            queue->last_end = loop->now;
        }
        deferred_queue_remove_first(deferred_queue);
    }
    return deferred_queue->done != done;
}

static void settle(struct event_loop *loop)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int q = 0; q < loop->queues; q++)
            changed |= settle_queue(loop, &loop->queue[q]);
    }
}

static bool is_delayed(const struct timed_queue *queue)
{
    return queue->left.delay > INSTANT;
}

/* Shares of each unit of each resource. */
struct loads {
    double of[RESOURCE_COUNT][MAX_DEVICES];
};

static void add_load(struct loads *loads, const struct cost *cost, double speed)
{
    for (const struct demand *want = cost->demand; want < cost->demand + cost->demands; want++)
        loads->of[want->resource][want->unit] += speed * want->share;
}

static void set_speed(struct timed_queue *queue, const struct loads *wanted,
                      const struct loads *taken)
{
    const struct cost *cost = &queue->left;
    double most = INFINITY;
    for (const struct demand *want = cost->demand; want < cost->demand + cost->demands; want++) {
        const double room = fmax(0, 1 - taken->of[want->resource][want->unit]);
        const double load = fmax(want->share, wanted->of[want->resource][want->unit]);
        if (room / load < most) {
            most = room / load;
            queue->pace = want->resource;
        }
    }
    queue->speed = is_delayed(queue) ? 0 : fmin(1, most);
}

static void serve(struct event_loop *loop, bool urgent, struct loads *taken)
{
    struct timed_queue *served[EVENT_LOOP_QUEUES];
    int count = 0;
    struct loads wanted = {0};
    for (int q = 0; q < loop->queues; q++) {
        struct timed_queue *queue = &loop->queue[q];
        if (queue->is_running && queue->left.is_urgent == urgent) {
            served[count++] = queue;
            add_load(&wanted, &queue->left, is_delayed(queue) ? 0 : 1);
        }
    }
    for (int s = 0; s < count; s++)
        set_speed(served[s], &wanted, taken);
    for (int s = 0; s < count; s++) {
        add_load(taken, &served[s]->left, served[s]->speed);
        /* A team's threads leave their chunks one by one, and then wait for the last. */
        if (served[s]->role == ROLE_CPU && is_delayed(served[s]))
            taken->of[RESOURCE_CORES][0] += 0.5;
    }
}

static double time_to_change(const struct event_loop *loop, const struct timed_queue *queue)
{
    const struct entry *first = queue->deferred_queue.first;
    if (!queue->is_running)
        return first && !first->awaited.queue ? first->issued - loop->now : INFINITY;
    if (is_delayed(queue))
        return queue->left.delay;
    return queue->speed > 0 ? queue->left.seconds / queue->speed : INFINITY;
}

/* Follows the waits to an operation that is running. Null if they end at the driver, at work. */
static const struct timed_queue *culprit_of(const struct timed_queue *queue, struct fence awaited)
{
    if (!queue->deferred_queue.first)
        queue = (const struct timed_queue *)awaited.queue;
    while (queue && !queue->is_running)
        queue = (const struct timed_queue *)queue->deferred_queue.first->awaited.queue;
    return queue;
}

static enum activity activity_of(const struct timed_queue *culprit, int device)
{
    switch (culprit->role) {
    case ROLE_COMPUTE:
        return culprit->deferred_queue.queue.device == device ? ACTIVITY_UPDATES
                                                              : ACTIVITY_IMBALANCE;
    case ROLE_PANEL:
        return ACTIVITY_PANELS;
    case ROLE_TRANSFER:
        return ACTIVITY_BROADCAST;
    case ROLE_LANE:
        return first_op(culprit)->kind == OP_UPLOAD ? ACTIVITY_UPLOAD : ACTIVITY_DOWNLOAD;
    default:
        return first_op(culprit)->kind == OP_GETF2 ? ACTIVITY_PANELS : ACTIVITY_HOST;
    }
}

static void account_for(struct event_loop *loop, double seconds, struct fence awaited)
{
    for (int d = 0; d < loop->devices; d++) {
        const struct timed_queue *culprit = culprit_of(compute_queue(loop, d), awaited);
        const enum activity activity = culprit ? activity_of(culprit, d) : ACTIVITY_HOST;
        loop->spent[activity][culprit ? culprit->pace : RESOURCE_CORES] += seconds / loop->devices;
    }
}

/* Moves the clock of a settled event loop to the next change, or by `seconds` if that is sooner. */
static void tick(struct event_loop *loop, double seconds, struct fence awaited)
{
    struct loads taken = {0};
    serve(loop, true, &taken);
    serve(loop, false, &taken);
    for (int q = 0; q < loop->queues; q++)
        seconds = fmin(seconds, time_to_change(loop, &loop->queue[q]));
    assert(seconds < INFINITY); /* fences only point back in time, so something can always run */

    account_for(loop, seconds, awaited);
    for (int q = 0; q < loop->queues; q++) {
        struct timed_queue *queue = &loop->queue[q];
        if (queue->is_running && is_delayed(queue))
            queue->left.delay -= seconds;
        else if (queue->is_running)
            queue->left.seconds -= seconds * queue->speed;
    }
    loop->now += seconds;
    settle(loop);
}

void event_loop_run_until(struct event_loop *loop, double time)
{
    settle(loop);
    while (loop->now + INSTANT < time)
        tick(loop, time - loop->now, (struct fence){0});
}

void event_loop_run_past(struct event_loop *loop, struct fence fence)
{
    settle(loop);
    while (!deferred_queue_passed(fence))
        tick(loop, INFINITY, fence);
}
