#include "engine/probe/simulation.h"

#include "backend/sim/event_loop.h"
#include "backend/sim/simulator.h"
#include "device/trace.h"
#include "engine/node.h"
#include "linalg/algorithms.h"
#include "os/clock.h"

#include <math.h>
#include <stdlib.h>

/* As if the user had listed the server's GPUs, so that all are used. */
static bool make_plan(struct plan *plan, const struct call *call, const struct settings *asked,
                      const struct scenario *scenario, const struct tuning *tuning)
{
    const struct rates *rates = scenario->rates;
    struct settings settings = *asked;
    settings.devices = (struct device_list){DEVICES_CUDA, .count = scenario->server.gpus};
    struct candidate candidate[MAX_DEVICES];
    for (int d = 0; d < scenario->server.gpus; d++) {
        settings.devices.ordinal[d] = d;
        candidate[d] =
            (struct candidate){.bytes = memory_cap_bytes(settings.memory, rates->device_bytes),
                               .flops = curve_at(&rates->gemm, RATED_DEPTH),
                               .leaf_rows = LEAF_SPREAD * (int64_t)rates->leaf_rows_per_gpu,
                               .tuning = tuning};
    }
    return plan_make(plan, call, &settings, candidate, scenario->server.gpus);
}

static struct view packed_at(char *address, struct view a)
{
    return view_of(a.type, address, a.rows, a.cols, a.rows);
}

/* Pinned memory is real, as the host reads the pivots and an inverse's norms there. */
static bool play(struct simulator *simulator, const struct plan *plan, struct call call,
                 bool b_is_identity)
{
    const struct machine *machine = simulator_machine(simulator);
    char *memory[MAX_DEVICES];
    for (int d = 0; d < plan->devices; d++)
        memory[d] = simulator_addresses(simulator, d);
    call.a.view = packed_at(simulator_addresses(simulator, -1), call.a.view);
    call.b.view = packed_at(simulator_addresses(simulator, -1), call.b.view);
    char *pinned = calloc(1, (size_t)workspace_pinned_bytes(machine, plan, &call));
    if (!pinned)
        return false;

    struct workspace work;
    const bool is_open = workspace_open(&work, machine, plan, &call, memory, pinned);
    if (is_open) {
        for (int32_t i = 0; i < work.order; i++)
            work.pivots[i] = i + 1;
        work.b_is_identity = b_is_identity;
        work.is_simulated = true;
        algorithm_run(&work, &call);
    }
    workspace_close(&work);
    free(pinned);
    return is_open && machine->monitor->status == STATUS_OK;
}

struct prediction predict(const struct call *call, bool b_is_identity,
                          const struct settings *settings, const struct scenario *scenario,
                          struct trace *trace)
{
    struct prediction prediction = {.status = STATUS_NO_MEMORY};
    struct scenario staffed = *scenario;
    struct server *server = &staffed.server;
    if (settings->avoids_peers)
        server->peer_link = PEER_NONE;
    server->cores = settings->threads > 0 ? (int)min64(settings->threads, server->cores)
                                          : node_useful_threads(server->cores, server->gpus);

    /* The plan knows these two, as on a node that has been tuned. */
    const struct rates *rates = scenario->rates;
    const enum precision precision = call->type->precision;
    struct tuning tuning = {0};
    tuning.node[precision].cpu_gemm_flops = rates->cpu_gemm / cpu_shortage(&staffed);
    tuning.gpu[precision].leaf_column_seconds =
        rates->gpu_leaf.y[CURVE_POINTS / 2] / RATED_LEAF_COLS;

    struct plan plan;
    if (!make_plan(&plan, call, settings, scenario, &tuning))
        return prediction;
    prediction.devices = plan.devices;
    prediction.block = plan.block;
    prediction.slabs = layout_slabs(&plan.layout);
    prediction.steal = plan.steal;
    prediction.cpu_flops = plan.cpu_flops;
    prediction.gpu_flops = plan.devices * curve_at(&rates->gemm, (double)plan.block);

    struct monitor monitor = {.trace = trace};
    const int64_t host_bytes =
        max64(view_bytes(call->a.view), call->nrhs ? view_bytes(call->b.view) : 0);
    struct simulator *simulator =
        simulator_open(&monitor, &staffed, plan.devices, max64(plan.layout.bytes, host_bytes));
    if (!simulator)
        return prediction;
    const double origin = trace ? fmax(clock_seconds(), *trace_simulated_end(trace)) : 0;
    simulator_set_origin(simulator, origin);
    if (play(simulator, &plan, *call, b_is_identity)) {
        prediction.status = STATUS_OK;
        simulator_read(simulator, &prediction);
    }
    if (trace)
        *trace_simulated_end(trace) = origin + prediction.seconds;
    simulator_close(simulator);
    return prediction;
}
