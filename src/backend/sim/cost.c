#include "backend/sim/event_loop.h"

#include <math.h>

/* As the lanes cut up any matrix worth simulating. */
static const double CHUNK_BYTES = 2 << 20;

static void demand(struct cost *cost, enum resource resource, int unit, double share)
{
    assert(cost->demands < MAX_DEMANDS);
    cost->demand[cost->demands++] = (struct demand){resource, unit, share};
}

static void demand_link(struct cost *cost, const struct scenario *scenario, int device,
                        enum op_kind direction, double bytes)
{
    const struct rates *rates = scenario->rates;
    const int link = device / scenario->server.gpus_per_link;
    const double rate = bytes / cost->seconds;
    demand(cost, direction == OP_UPLOAD ? RESOURCE_LINK_UP : RESOURCE_LINK_DOWN, link,
           rate / rates->price[direction].rate);
    demand(cost, RESOURCE_LINK_DUPLEX, link, rate / rates->duplex);
}

static void demand_memory(struct cost *cost, const struct scenario *scenario, double bytes)
{
    demand(cost, RESOURCE_MEMORY, 0, bytes / cost->seconds / scenario->server.memory_rate);
}

static double thread_rate(const struct op *op, const struct rates *rates)
{
    return op->kind == OP_UPLOAD ? rates->thread_in : rates->thread_out;
}

double chunk_seconds(const struct op *op, const struct rates *rates)
{
    return fmin(op_amount(op), CHUNK_BYTES) / thread_rate(op, rates);
}

/* Transfers on a busy lane overlap, so only the first waits for a chunk to get through. */
static struct cost cost_on_lane(const struct op *op, const struct situation *at,
                                const struct scenario *scenario)
{
    if (scenario->is_resident)
        return (struct cost){0};
    const struct rates *rates = scenario->rates;
    const double bytes = op_amount(op);
    const double rate = op->kind == OP_UPLOAD ? rates->stage_in : rates->stage_out;
    const double workers = fmax(1, scenario->server.cores - 1);
    struct cost cost = {.delay = at->was_idle ? chunk_seconds(op, rates) : 0,
                        .seconds = bytes / rate};
    demand_link(&cost, scenario, at->device, op->kind, bytes);
    demand_memory(&cost, scenario, STAGING_PASSES * bytes);
    demand(&cost, RESOURCE_CORES, 0, rate / thread_rate(op, rates) / workers);
    return cost;
}

static double leaf_seconds(const struct curve *curve, struct view leaf)
{
    return curve_at(curve, (double)leaf.rows) * (double)leaf.cols / RATED_LEAF_COLS;
}

double cpu_shortage(const struct scenario *scenario)
{
    return fmax(1, (double)scenario->rates->threads / scenario->server.cores);
}

static double team_seconds(const struct op *op, const struct rates *rates)
{
    if (op->kind == OP_GETF2)
        return leaf_seconds(&rates->cpu_leaf, op->c);
    if (op->kind == OP_GEMM)
        return op_amount(op) / rates->cpu_gemm;
    return (double)view_bytes(op->c) / rates->host_swaps;
}

static struct cost cost_on_cpu(const struct op *op, const struct situation *at,
                               const struct scenario *scenario)
{
    double bytes = (double)view_bytes(op->c);
    if (op->kind == OP_GEMM) /* its factors are packed, and then read again */
        bytes += 1.5 * (double)(view_bytes(op->a) + view_bytes(op->b));
    struct cost cost = {.delay = at->team_delay,
                        .seconds = team_seconds(op, scenario->rates) * cpu_shortage(scenario),
                        .is_urgent = true};
    demand(&cost, RESOURCE_CORES, 0, 1);
    demand_memory(&cost, scenario, 2 * bytes);
    return cost;
}

/* A copy engine takes turns among its queues, so no transfer is urgent. */
static struct cost cost_of_transfer(const struct op *op, const struct situation *at,
                                    const struct scenario *scenario)
{
    const struct price *price = &scenario->rates->price[op->kind];
    const double bytes = op_amount(op);
    struct cost cost = {.delay = price->latency, .seconds = bytes / price->rate};
    demand_link(&cost, scenario, at->device, op->kind, bytes);
    demand_memory(&cost, scenario, bytes);
    return cost;
}

static struct cost cost_of_receive(const struct op *op, const struct situation *at,
                                   const struct scenario *scenario)
{
    const struct price *up = &scenario->rates->price[OP_UPLOAD],
                       *down = &scenario->rates->price[OP_DOWNLOAD];
    const double bytes = op_amount(op);
    struct cost cost = {.delay = up->latency};
    if (scenario->server.peer_link == PEER_NVLINK) {
        cost.seconds = bytes / scenario->server.nvlink_rate;
        demand(&cost, RESOURCE_NVLINK, at->source, 1);
    } else {
        cost.seconds = bytes / fmin(up->rate, down->rate);
        demand_link(&cost, scenario, at->source, OP_DOWNLOAD, bytes);
        demand_link(&cost, scenario, at->device, OP_UPLOAD, bytes);
    }
    return cost;
}

/* A GEMM's blocks run for a time that grows with its depth, and are never interrupted. */
static double retirement(const struct rates *rates, int64_t depth)
{
    return rates->retirement * (double)depth / RATED_DEPTH;
}

static struct cost cost_of_kernel(const struct op *op, const struct situation *at,
                                  const struct rates *rates)
{
    const struct price *price = &rates->price[op->kind];
    struct cost cost = {.delay = price->latency + retirement(rates, at->gemm_depth),
                        .is_urgent = at->role != ROLE_COMPUTE};
    double share = 1;
    if (op->kind == OP_GETF2) {
        cost.seconds = leaf_seconds(&rates->gpu_leaf, op->c);
        share = fmin(1, (double)op->c.rows / rates->leaf_rows_per_gpu);
    } else if (op->kind == OP_GEMM) {
        cost.seconds = op_amount(op) / curve_at(&rates->gemm, (double)op->a.cols);
        cost.delay += retirement(rates, op->a.cols) / 2; /* its last wave is half empty */
    } else {
        cost.seconds = op_amount(op) / price->rate;
    }
    demand(&cost, RESOURCE_GPU, at->device, share);
    return cost;
}

struct cost cost_of(const struct op *op, const struct situation *at,
                    const struct scenario *scenario)
{
    if (at->role == ROLE_LANE)
        return cost_on_lane(op, at, scenario);
    if (at->role == ROLE_CPU)
        return cost_on_cpu(op, at, scenario);
    if (op->kind == OP_UPLOAD || op->kind == OP_DOWNLOAD)
        return cost_of_transfer(op, at, scenario);
    if (op->kind == OP_RECEIVE)
        return cost_of_receive(op, at, scenario);
    return cost_of_kernel(op, at, scenario->rates);
}
