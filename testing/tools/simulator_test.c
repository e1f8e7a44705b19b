/* The simulator on round rates: tiny schedules against times worked out by hand, then real ones. */
#include "backend/sim/simulator.h"
#include "engine/executor.h"
#include "engine/probe/simulation.h"
#include "plan/plan.h"
#include "testing/support/tap.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

/* A square of doubles of this order has 8 MB, and a GEMM of three takes 2 GFLOP. */
enum { ORDER = 1000, BYTES = 8 * ORDER * ORDER };

static const struct scalar *const type = &scalars[PRECISION_D];

/* So a square takes 1 s on the link, 0.5 s to fill and 2 s to stage, and its GEMM takes 4 s. */
static const struct rates round_rates = {
    .trsm_rows = ORDER,
    .threads = 9,
    .price = {[OP_UPLOAD] = {0, 8e6}, [OP_DOWNLOAD] = {0, 8e6}, [OP_LASET] = {0, 16e6}},
    .gemm = {{1, 2, 3, 4, 5}, {5e8, 5e8, 5e8, 5e8, 5e8}},
    .cpu_leaf = {{500, 1500, 2000, 3000, 4000}, {2, 4, 5, 6, 7}},
    .gpu_leaf = {{1, 2, 3, 4, 5}, {2, 2, 2, 2, 2}},
    .leaf_rows_per_gpu = 4 * ORDER,
    .duplex = 16e6,
    .stage_in = 4e6,
    .stage_out = 4e6,
    .thread_in = 0x1p21, /* a chunk in a second */
    .thread_out = 0x1p21,
};

static const struct server roomy = {4, 1, 9, PEER_NVLINK, .nvlink_rate = 32e6, .memory_rate = 1e12};

struct stage {
    const struct machine *machine;
    const struct device *device;
    struct view host, on[MAX_DEVICES];
};

typedef void schedule(const struct stage *);

static struct prediction play(schedule *queue_all, const struct rates *rates, struct server server)
{
    struct monitor monitor = {0};
    struct simulator *simulator =
        simulator_open(&monitor, &(struct scenario){rates, server, false}, server.gpus, BYTES);
    if (!simulator)
        abort();
    const struct machine *machine = simulator_machine(simulator);
    struct stage stage = {
        machine, machine->device,
        .host = view_of(type, simulator_addresses(simulator, -1), ORDER, ORDER, ORDER)};
    for (int d = 0; d < server.gpus; d++)
        stage.on[d] = view_of(type, simulator_addresses(simulator, d), ORDER, ORDER, ORDER);
    queue_all(&stage);
    struct prediction prediction = {.status = machine_finish(machine)};
    simulator_read(simulator, &prediction);
    simulator_close(simulator);
    return prediction;
}

static bool is_near(double x, double expected)
{
    return fabs(x - expected) <= 1e-6 * expected;
}

static void expect(schedule *queue_all, const struct rates *rates, struct server server,
                   double seconds, const char *name)
{
    const double taken = play(queue_all, rates, server).seconds;
    if (!tap_check(is_near(taken, seconds), "%s", name))
        tap_note("%g seconds, not %g", taken, seconds);
}

static void gemm(const struct stage *s)
{
    queue_gemm(s->device[0].compute, -1, s->on[0], s->on[0], 1, s->on[0]);
}

static void upload_beside_gemm(const struct stage *s)
{
    queue_upload(s->device[0].transfer, s->on[0], s->host);
    gemm(s);
}

static void upload_before_gemm(const struct stage *s)
{
    queue_upload(s->device[0].transfer, s->on[0], s->host);
    queue_after(s->device[0].compute, queue_mark(s->device[0].transfer));
    gemm(s);
}

/* The download shows when the fill ended. */
static void fill_overtakes_gemm(const struct stage *s)
{
    gemm(s);
    queue_laset(s->device[0].panel, UPLO_GENERAL, 0, 0, s->on[0]);
    for (int i = 0; i < 3; i++)
        queue_download(s->device[0].panel, s->host, s->on[0]);
}

static void factor_on(struct queue *queue, struct view a)
{
    static int32_t pivots[RATED_LEAF_COLS], info;
    const struct view leaf = view_cols(a, 0, RATED_LEAF_COLS);
    queue_submit(queue, &(struct op){OP_GETF2, .c = leaf, .a = leaf,
                                     .swaps = swaps_of(pivots, 0, leaf.cols), .info = &info});
}

static void gpu_leaf_beside_gemm(const struct stage *s)
{
    gemm(s);
    factor_on(s->device[0].panel, s->on[0]);
}

static void cpu_leaf_before_gemm(const struct stage *s)
{
    factor_on(s->machine->cpu, s->host);
    gemm(s);
}

static void check_one_gpu(void)
{
    struct rates rates = round_rates;
    expect(upload_beside_gemm, &rates, roomy, 4, "a transfer hides under a GEMM");
    expect(upload_before_gemm, &rates, roomy, 1 + 4, "... unless a fence orders them");
    expect(fill_overtakes_gemm, &rates, roomy, 4 + 0.5, "a critical kernel holds up a GEMM");
    expect(gpu_leaf_beside_gemm, &rates, roomy, 4 + 2.0 / 4, "a leaf takes only part of the GPU");
    expect(cpu_leaf_before_gemm, &rates, roomy, 3 + 4, "the driver waits for a CPU leaf");
    rates.retirement = 2.048; /* 2 s at this depth; the GEMM's own last wave adds 1 s */
    expect(fill_overtakes_gemm, &rates, roomy, 2 + 0.5 + 3, "... and waits for blocks to retire");

    struct server server = roomy;
    server.gpus = 1;
    const struct prediction prediction = play(upload_before_gemm, &round_rates, server);
    tap_check(is_near(prediction.spent[ACTIVITY_BROADCAST][RESOURCE_LINK_UP], 1) &&
                  is_near(prediction.spent[ACTIVITY_UPDATES][RESOURCE_GPU], 4),
              "idle time is blamed on what the compute queue waits for");
}

static void upload_to_all(const struct stage *s)
{
    for (int d = 0; d < s->machine->devices; d++)
        queue_upload(s->device[d].transfer, s->on[d], s->host);
}

static void up_and_down(const struct stage *s)
{
    queue_upload(s->device[0].transfer, s->on[0], s->host);
    queue_download(s->device[0].panel, s->host, s->on[0]);
}

static void two_read_one(const struct stage *s)
{
    queue_receive(s->device[1].transfer, s->on[1], s->on[3]);
    queue_receive(s->device[2].transfer, s->on[2], s->on[3]);
}

static void check_links(void)
{
    struct rates rates = round_rates;
    struct server server = roomy;
    expect(upload_to_all, &rates, server, 1, "separate links work side by side");
    expect(up_and_down, &rates, server, 1, "so do a link's two directions");
    expect(two_read_one, &rates, server, 2 * 0.25, "readers share their source's NVLink");
    server.peer_link = PEER_PCIE;
    expect(two_read_one, &rates, server, 2, "... or its PCIe link");
    server.memory_rate = 8e6;
    expect(upload_to_all, &rates, server, 4, "links share host memory");
    server = roomy;
    server.gpus_per_link = 2;
    expect(upload_to_all, &rates, server, 2, "GPUs behind one switch share its link");
    rates.duplex = 10e6;
    expect(up_and_down, &rates, roomy, 1.6, "a link's directions have a limit in sum");
}

static void stage_to_all(const struct stage *s)
{
    for (int d = 0; d < s->machine->devices; d++)
        queue_upload(s->device[d].lane[LANE_IN], s->on[d], s->host);
}

static void stage_beside_leaf(const struct stage *s)
{
    queue_upload(s->device[0].lane[LANE_IN], s->on[0], s->host);
    factor_on(s->machine->cpu, s->host);
}

static void store_after_gemm(const struct stage *s)
{
    gemm(s);
    queue_after(s->device[0].lane[LANE_OUT], queue_mark(s->device[0].compute));
    queue_download(s->device[0].lane[LANE_OUT], s->host, s->on[0]);
}

static void fill_one(void *context, int d)
{
    const struct stage *s = context;
    queue_laset(s->device[d].compute, UPLO_GENERAL, 0, 0, s->on[d]);
}

static void fill_in_turn(const struct stage *s)
{
    for (int d = 0; d < s->machine->devices; d++)
        fill_one((void *)s, d);
}

static void fill_side_by_side(const struct stage *s)
{
    s->machine->for_each_device(s->machine, fill_one, (void *)s);
}

static void check_host(void)
{
    struct rates rates = round_rates;
    struct server server = roomy;
    expect(stage_to_all, &rates, server, 1 + 2, "staging starts a chunk's time late");
    expect(stage_beside_leaf, &rates, server, 1 + 3 + 2, "a CPU leaf and staging share the cores");
    server.cores = 2;
    expect(stage_to_all, &rates, server, 1 + 4 * BYTES / 0x1p21, "one worker stages for all");
    rates.held_launch = 10;
    expect(store_after_gemm, &rates, roomy, 10 + 1 + 2, "a held lane is slow to feed");
    rates.launch = 1;
    expect(fill_in_turn, &rates, roomy, 4 + 0.5, "each launch takes the driver's time");
    expect(fill_side_by_side, &rates, roomy, 1 + 0.5, "... which a thread per device spreads");
    rates.wake = 0.25;
    expect(gemm, &rates, roomy, 1 + 4 + 0.25, "the driver wakes late");
}

static const struct server typical = {4, 2, 64, PEER_NVLINK, 350e9, 400e9};

static struct call square_call(enum routine routine, int64_t n)
{
    return call_shaped(routine, type, n, n, 3000);
}

static double inversion_seconds(const struct rates *rates, struct server server,
                                const struct settings *settings)
{
    const struct call call = square_call(ROUTINE_GEINV, 16000);
    return predict(&call, false, settings, &(struct scenario){rates, server, false}, NULL).seconds;
}

static double total_spent(const struct prediction *prediction)
{
    double seconds = 0;
    for (int a = 0; a < ACTIVITY_COUNT; a++)
        for (int r = 0; r < RESOURCE_COUNT; r++)
            seconds += prediction->spent[a][r];
    return seconds;
}

/* With rates so lopsided that little but the GEMM takes any time, the bound is a close one. */
static void check_flop_bound(enum routine routine, int gpus, int64_t memory)
{
    struct rates rates = reference_rates;
    const double flops = 1e9;
    for (int p = 0; p < CURVE_POINTS; p++)
        rates.gemm.y[p] = flops;
    struct scenario scenario = {&rates, typical, false};
    scenario.server.gpus = gpus;
    const struct settings settings = {.memory.bytes = memory, .block = 256, .steal = {true, 0}};
    const struct call call = square_call(routine, 10001);
    const struct prediction first = predict(&call, false, &settings, &scenario, NULL),
                            again = predict(&call, false, &settings, &scenario, NULL);
    /* The 128-row triangles, which are not GEMM, have up to 3% of the flops. */
    const double bound = 0.97 * call_flops(&call) / (gpus * flops);
    if (!tap_check(first.status == STATUS_OK && first.devices == gpus &&
                       (first.slabs > 1) == (memory > 0) && first.seconds >= bound &&
                       first.seconds < 2 * bound && again.seconds == first.seconds &&
                       is_near(total_spent(&first), first.seconds),
                   "%s on %d GPUs %s core: above the flop bound, repeatable, all accounted for",
                   routine_rows[routine].name, gpus, memory ? "out of" : "in"))
        tap_note("%g seconds in %d slabs; the bound is %g", first.seconds, (int)first.slabs, bound);
}

#define RATE(field) #field, offsetof(struct rates, field)

static void check_each_rate(void)
{
    static const struct {
        const char *name;
        size_t offset;
        double worse;
    } changes[] = {
        {RATE(price[OP_UPLOAD].rate), 0.1},
        {RATE(price[OP_DOWNLOAD].rate), 0.1},
        {RATE(price[OP_LACPY].rate), 0.01},
        {RATE(price[OP_EXTRACT_ROWS].rate), 0.01},
        {RATE(price[OP_TRSM].rate), 0.1},
        {RATE(price[OP_LASWP].latency), 10},
        {RATE(gemm.y[CURVE_POINTS - 1]), 0.1},
        {RATE(cpu_leaf.y[1]), 10},
        {RATE(retirement), 10},
        {RATE(duplex), 0.1},
        {RATE(stage_in), 0.1},
        {RATE(stage_out), 0.1},
        {RATE(thread_in), 0.1},
        {RATE(thread_out), 0.1},
        {RATE(launch), 30},
        {RATE(wake), 500},
    };
    const struct settings settings = {.panel = PANEL_CPU, .block = RATED_DEPTH};
    const double usual = inversion_seconds(&reference_rates, typical, &settings);
    for (size_t c = 0; c < sizeof changes / sizeof *changes; c++) {
        struct rates rates = reference_rates;
        *(double *)((char *)&rates + changes[c].offset) *= changes[c].worse;
        tap_check(inversion_seconds(&rates, typical, &settings) > 1.02 * usual,
                  "an inversion feels a worse %s", changes[c].name);
    }
}

static void check_each_server(void)
{
    static const struct {
        const char *name;
        struct server server;
    } worse[] = {
        {"one GPU", {1, 2, 64, PEER_NVLINK, 350e9, 400e9}},
        {"one link for all", {4, 4, 64, PEER_NVLINK, 350e9, 400e9}},
        {"few cores", {4, 2, 8, PEER_NVLINK, 350e9, 400e9}},
        {"peers over PCIe", {4, 2, 64, PEER_PCIE, 350e9, 400e9}},
        {"no peers", {4, 2, 64, PEER_NONE, 350e9, 400e9}},
        {"a slow NVLink", {4, 2, 64, PEER_NVLINK, 20e9, 400e9}},
        {"slow host memory", {4, 2, 64, PEER_NVLINK, 350e9, 50e9}},
    };
    const struct settings settings = {0};
    const double usual = inversion_seconds(&reference_rates, typical, &settings);
    for (size_t w = 0; w < sizeof worse / sizeof *worse; w++)
        tap_check(inversion_seconds(&reference_rates, worse[w].server, &settings) > 1.02 * usual,
                  "an inversion is slower with %s", worse[w].name);
}

static void check_ablations(void)
{
    struct server server = typical;
    server.gpus = 1;
    struct settings settings = {.panel = PANEL_CPU, .block = 256};
    const double usual = inversion_seconds(&reference_rates, server, &settings);
    settings.ablation = (struct ablation){.no_look_ahead = true};
    tap_check(inversion_seconds(&reference_rates, server, &settings) > 1.1 * usual,
              "without look-ahead the panels do not hide");
    settings.ablation = (struct ablation){.no_merged_update = true};
    tap_check(inversion_seconds(&reference_rates, server, &settings) > usual,
              "an unmerged update takes longer");

    settings.ablation = (struct ablation){.one_block_size = true};
    const struct call call = square_call(ROUTINE_GEINV, 16000);
    const struct candidate gpu = {.bytes = INT64_C(1) << 36, .flops = 1e12};
    struct plan plan;
    tap_check(plan_make(&plan, &call, &settings, &gpu, 1) && plan.leaf == plan.block,
              "with one block size a panel is one leaf");
}

/* A rate that was left out, or divided by nothing, would make some time infinite or NaN. */
static void check_calibration(void)
{
    static struct node node;
    static struct executor executor = EXECUTOR_ON(&node);
    const struct settings settings = {
        .devices = {DEVICES_HOST, .count = 1}, .threads = 2, .is_untuned = true};
    struct rates rates = {0};
    if (executor_open(&executor, &settings))
        calibrate(&executor, &scalars[PRECISION_S], (struct memory_cap){.bytes = 32 << 20}, &rates);
    bool is_usable =
        executor.monitor.status == STATUS_OK && executor.arenas.device[0].bytes <= 32 << 20;
    for (enum routine routine = 0; routine <= ROUTINE_GEINV && is_usable; routine++) {
        const struct call call = square_call(routine, 200);
        for (enum panel_place panel = PANEL_CPU; panel <= PANEL_GPU; panel++) {
            const struct settings small = {
                .block = 32, .panel = panel, .memory.bytes = 256 << 10, .steal = {true, 0.5}};
            const struct scenario scenario = {&rates, typical, false};
            is_usable &= isnormal(predict(&call, false, &small, &scenario, NULL).seconds);
        }
    }
    tap_check(is_usable, "rates measured on the host back end, within a cap, price every routine");

    if (executor_open(&executor, &settings))
        calibrate(&executor, type, (struct memory_cap){.bytes = 1 << 20}, &rates);
    tap_check(executor.monitor.status == STATUS_NO_MEMORY,
              "a cap too low to measure in is refused");
    executor_close(&executor);
}

int main(void)
{
    check_one_gpu();
    check_links();
    check_host();
    for (enum routine routine = 0; routine <= ROUTINE_GEINV; routine++) {
        check_flop_bound(routine, 1, 0);
        check_flop_bound(routine, 3, 0);
    }
    check_flop_bound(ROUTINE_GETRF, 1, 400 << 20);
    check_flop_bound(ROUTINE_GEINV, 2, 300 << 20);
    check_each_rate();
    check_each_server();
    check_ablations();
    check_calibration();
    return tap_finish();
}
