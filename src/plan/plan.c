#include "plan/plan.h"

#include "cpu/lapack/getrf_panel.h"
#include "device/shapes.h"
#include "model/rates.h"
#include "plan/steal_plan.h"
#include "plan/tiling.h"

#include <math.h>

enum {
    SMALL_BLOCK = 256,
    LARGE_BLOCK = 1024, /* deeper updates gain less than their solves and panels lose */
    WIDE_BLOCK = 2048,  /* but for a very large inverse, which has no transfers to hide */
    MIN_WIDE_BLOCKS = 14,
    LEAF = 64,
    /* A slab narrower than this, in blocks per device, wastes memory on panels. */
    MIN_SLAB_ROUNDS = 4,
    MIN_DEFERRING_ROUNDS = 8,
    DEFERRED_SLABS = 8,
};

static const int64_t MAX_LEAF_BYTES = INT64_C(256) << 20; /* it is pinned */

/* The part of the stolen work that an early start wastes, as simulated. */
static const double EARLY_START_LOSS = 0.2;

/* Of an inverse's steps. Their panels are not hidden, and their own columns leave last. */
static const double MOST_DEFERRED = 0.18;

static const struct tuning UNTUNED;

/* With no transfers to hide, a factorisation on one GPU is quickest in these; or 0 for the usual.
 * LU's panels narrow by themselves. */
static int64_t resident_block(const struct call *call)
{
    enum { LEAST_WIDENING_ORDER = 4096, ORDER_PER_WIDTH = 12 };
    const int64_t order = call_order(call);
    if (!call_row(call)->structure) {
        const int64_t width = (order - LEAST_WIDENING_ORDER) / ORDER_PER_WIDTH;
        return min64(WIDE_BLOCK, max64(1, width / SMALL_BLOCK) * SMALL_BLOCK);
    }
    if (!call->type->is_double || order < INT64_C(16) * LARGE_BLOCK)
        return 0;
    return order < (int64_t)MIN_WIDE_BLOCKS * WIDE_BLOCK ? LARGE_BLOCK
                                                         : (LARGE_BLOCK + WIDE_BLOCK) / 2;
}

/* Wide blocks make faster updates, but longer panels to wait for and more memory to hold them. */
static int64_t preferred_block(const struct plan *plan, const struct call *call)
{
    const int devices = plan->devices, tuned = tuning_for_call(plan->tuning, call).block;
    if (tuned > 0)
        return tuned;
    const int64_t order = call_order(call);
    const bool only_factors = call_row(call)->tuning == SWEEP_FACTOR;
    const int64_t min_blocks = max64(only_factors ? 24 : 12, INT64_C(4) * devices);
    const bool is_resident = call->a.at.place == PLACE_DEVICE && devices == 1;
    if (is_resident && call_factors_and_inverts(call) &&
        order >= (int64_t)MIN_WIDE_BLOCKS * WIDE_BLOCK)
        return WIDE_BLOCK;
    if (is_resident && only_factors && call->nrhs == 0 && resident_block(call) > 0)
        return resident_block(call);
    int64_t block = LARGE_BLOCK;
    while (block > SMALL_BLOCK && ceil_div(order, block) < min_blocks)
        block /= 2;
    return block;
}

static int64_t leaf_for(const struct plan *plan, const struct call *call)
{
    const int tuned = plan->tuning->node[call->type->precision].cpu_leaf;
    int64_t leaf = tuned > 0 ? tuned : LEAF;
    while (leaf > 1 && leaf * call->m * (int64_t)call->type->size > MAX_LEAF_BYTES)
        leaf /= 2;
    return min64(leaf, min64(plan->block, call->n));
}

static bool is_cramped(const struct slab_room *room, int devices)
{
    return room->slabs > 1 && room->blocks < (int64_t)MIN_SLAB_ROUNDS * devices;
}

static int64_t widest(const struct call *call)
{
    return max64(call->n, call->nrhs);
}

/* Unless the user fixed the block, narrows it until the slabs have room. */
static bool fit_blocks(struct plan *plan, const struct call *call, int64_t fixed, int64_t limit)
{
    plan->block =
        min64(fixed ? fixed : preferred_block(plan, call), round_up(widest(call), fixed ? 1 : 16));
    for (;; plan->block /= 2) {
        const struct layout *layout = &plan->layout;
        const bool fits = layout_fit(&plan->layout, call, plan->block, plan->devices, limit);
        if (fixed || plan->block == 1)
            return fits;
        if (fits && !is_cramped(&layout->a, plan->devices) &&
            !is_cramped(&layout->b, plan->devices))
            return true;
    }
}

static double link_rate(const struct plan *plan)
{
    return tuned_or(plan->tuning->link_bytes, PLAN_LINK_BYTES);
}

static double estimate_seconds(const struct plan *plan, const struct call *call)
{
    const double bytes =
        (double)(view_bytes(call->a.view) + (call->nrhs ? view_bytes(call->b.view) : 0));
    const double link = link_rate(plan);
    const double staging_rate = fmin(plan->devices * link, fmax(link, PLAN_MEMORY_BYTES));
    const double updates = call_flops(call) / (plan->devices * plan->flops);
    if (call_row(call)->product) {
        const struct tiling *tiling = &plan->layout.tiling;
        const double elements =
            (double)tiling->tiles * ((double)(tiling->rows + tiling->cols) * (double)call->k +
                                     (double)(tiling->rows * tiling->cols));
        return fmax(updates, elements * (double)call->type->size / staging_rate) +
               plan->devices * PLAN_DEVICE_SECONDS;
    }
    const double broadcasts = plan->devices > 1 ? (double)view_bytes(call->a.view) / link : 0;
    const double streams = (double)(layout_slabs(&plan->layout) - 1) * bytes / 2 / link;
    const double panels = (double)call_order(call) * PLAN_COLUMN_SECONDS + broadcasts;
    return 2 * bytes / staging_rate + fmax(updates, panels + streams) +
           plan->devices * PLAN_DEVICE_SECONDS;
}

/* Roomiest first. Blocks are distributed evenly, so the last device taken limits all. */
static void rank_by_memory(int *order, const struct candidate *candidate, int candidates)
{
    for (int c = 0; c < candidates; c++) {
        int place = c;
        for (; place > 0 && candidate[order[place - 1]].bytes < candidate[c].bytes; place--)
            order[place] = order[place - 1];
        order[place] = c;
    }
}

/* An early start's steps are narrow or have no look-ahead, and the CPU idles in much of them. */
static bool stealing_prefers_to_wait(const struct plan *plan, const struct call *call)
{
    const double stolen = plan->steal * call_flops(call) / (plan->devices * plan->flops);
    return EARLY_START_LOSS * stolen > (double)view_bytes(call->a.view) / link_rate(plan);
}

/* A quarter of the columns hold a twelfth of LU's work and half of them a third, which keeps the
 * devices busy about as long as the rest takes to arrive. */
static void plan_early_start(struct plan *plan, const struct call *call)
{
    const int64_t rounds = call_order(call) / plan->block / plan->devices;
    const bool pays = plan->look_ahead && plan->layout.a.slabs == 1 && rounds >= 4 &&
                      call->a.at.place != PLACE_DEVICE && !stealing_prefers_to_wait(plan, call);
    plan->early[0] = pays ? rounds / 4 * plan->devices : 0;
    plan->early[1] = pays ? rounds / 2 * plan->devices : 0;
    if (!pays || !call_factors_and_inverts(call) || plan->panel != PANEL_CPU)
        return;
    /* Gauss-Jordan's steps hide CPU panels and the early ones do not, so those end with the upload.
     * The threads have no say, since the early start can change a result's last bits. */
    struct plan with_any_threads = *plan;
    with_any_threads.threads = 0;
    const double upload = (double)view_bytes(call->a.view) / PLAN_LINK_BYTES;
    const double panel =
        (double)plan->block * plan_cpu_column_seconds(&with_any_threads, call->type, call->m);
    plan->early[0] =
        min64(plan->early[0], (int64_t)ceil(upload / panel / plan->devices) * plan->devices);
    plan->early[1] = 0;
}

/* The deferred steps last about as long as the download. They overwrite the caller's array before
 * the result is checked, so that needs an undo copy; and they cannot hide the CPU's work. */
static void plan_deferred_steps(struct plan *plan, const struct call *call)
{
    const int64_t rounds = call_order(call) / plan->block / plan->devices;
    plan->deferred = plan->deferred_slab = 0;
    if (!call_factors_and_inverts(call) || call->a.at.place == PLACE_DEVICE || call->a.is_scratch ||
        call->a.view.by_rows || plan->panel == PANEL_CPU || plan->steal > 0 || !plan->look_ahead ||
        !plan->merges_update || rounds < MIN_DEFERRING_ROUNDS)
        return;
    const double download = (double)view_bytes(call->a.view) / MEASURED_LINK_BYTES;
    const double share = fmin(MOST_DEFERRED, download / (call_flops(call) / plan->flops));
    plan->deferred = (rounds - (int64_t)ceil(share * (double)rounds)) * plan->devices;
    plan->deferred_slab = ceil_div(rounds, DEFERRED_SLABS) * plan->devices;
}

/* A matrix that is on the GPU already is not sent through the host, unless that is asked for. Only
 * LU has panels for the CPU. */
static enum panel_place panel_for(const struct call *call, enum panel_place asked,
                                  enum panel_place tuned)
{
    if (call_row(call)->structure)
        return PANEL_GPU;
    const enum panel_place place = asked == PANEL_AUTO ? tuned : asked;
    return place == PANEL_AUTO && call->a.at.place == PLACE_DEVICE ? PANEL_GPU : place;
}

static void apply_ablation(struct plan *plan, const struct call *call, struct ablation ablation)
{
    plan->look_ahead &= !ablation.no_look_ahead;
    plan->merges_update = !ablation.no_merged_update;
    if (ablation.one_block_size)
        plan->leaf = min64(CPU_PANEL_MAX_COLS, min64(plan->block, call->n));
}

/* If any panel is for the CPU, the first or the last is. */
static void plan_factoring_alone(struct plan *plan, const struct call *call, int64_t limit)
{
    const double elements = (double)call->m * (double)call->n;
    plan->factors_alone = plan->devices == 1 && plan->layout.a.slabs == 1 && plan->look_ahead &&
                          plan->steal == 0 &&
                          !plan_factors_on_cpu(plan, call->type, call->m, elements) &&
                          !plan_factors_on_cpu(plan, call->type, 1, 0);
    /* From host memory, the transfers set the time. */
    if (plan->factors_alone && call->a.at.place == PLACE_DEVICE && call_row(call)->factors &&
        !call_row(call)->inverts && !call_row(call)->structure)
        layout_add_panel(&plan->layout, call->type, limit);
}

static bool plan_sweeps(struct plan *plan, const struct call *call, const struct settings *settings,
                        int64_t limit)
{
    if (!fit_blocks(plan, call, settings->block, limit) ||
        plan->devices > ceil_div(widest(call), plan->block))
        return false;
    plan->leaf = leaf_for(plan, call);
    apply_ablation(plan, call, settings->ablation);
    plan->steal =
        steal_fraction(plan, call, settings->steal, tuning_for_call(plan->tuning, call).steal);
    plan_factoring_alone(plan, call, limit);
    plan_early_start(plan, call);
    plan_deferred_steps(plan, call);
    return true;
}

static bool plan_product(struct plan *plan, const struct call *call,
                         const struct settings *settings, int64_t limit)
{
    plan->block = settings->block ? settings->block : LARGE_BLOCK;
    return tiling_fit(&plan->layout, call, settings->block, plan->devices, limit);
}

bool plan_make(struct plan *best, const struct call *call, const struct settings *settings,
               const struct candidate *candidate, int candidates)
{
    struct plan plan = {.leaf_rows = INT64_MAX, .flops = INFINITY, .threads = settings->threads};
    rank_by_memory(plan.device, candidate, candidates);
    const struct tuning *tuning = candidate[plan.device[0]].tuning;
    plan.tuning = tuning ? tuning : &UNTUNED;
    const struct sweep_tuning tuned = tuning_for_call(plan.tuning, call);
    plan.panel = panel_for(call, settings->panel, tuned.panel);
    plan.look_ahead = tuned.look_ahead != LOOK_AHEAD_OFF;
    if (settings->devices.kind != DEVICES_HOST) /* those run on the CPU themselves */
        plan.cpu_flops = tuned_or(plan.tuning->node[call->type->precision].cpu_gemm_flops,
                                  steal_guess_cpu_flops(call->type, settings->threads));

    double best_cost = INFINITY;
    for (plan.devices = 1; plan.devices <= candidates; plan.devices++) {
        const struct candidate *last = &candidate[plan.device[plan.devices - 1]];
        plan.flops = fmin(plan.flops, last->flops);
        plan.leaf_rows = min64(plan.leaf_rows, last->leaf_rows);
        if (!(call_row(call)->product ? plan_product : plan_sweeps)(&plan, call, settings,
                                                                    last->bytes))
            continue;

        /* A device that the user listed is left out only if its memory would cost more slabs. */
        const double cost = settings->devices.kind == DEVICES_AUTO
                                ? estimate_seconds(&plan, call)
                                : (double)layout_slabs(&plan.layout) + 1.0 / plan.devices;
        if (cost < best_cost) {
            best_cost = cost;
            *best = plan;
        }
    }
    return best_cost < INFINITY;
}

int64_t plan_gpu_leaf(const struct plan *plan, const struct scalar *type, int64_t rows)
{
    const int tuned = plan->tuning->gpu[type->precision].leaf;
    return min64(leaf_cols(type, rows, plan->leaf_rows), tuned > 0 ? tuned : LEAF_MAX_COLS);
}

double plan_cpu_column_seconds(const struct plan *plan, const struct scalar *type, int64_t rows)
{
    const struct node_tuning *tuned = &plan->tuning->node[type->precision];
    const double shortage =
        plan->threads > 0 ? fmax(1, MEASURED_THREADS / (double)plan->threads) : 1;
    const double per_row =
        CPU_COLUMN_BYTE_SECONDS * (double)type->size * type->components * shortage;
    return tuned_or(tuned->cpu_column_seconds, CPU_COLUMN_SECONDS) +
           tuned_or(tuned->cpu_row_seconds, per_row) * (double)rows;
}

double plan_gpu_column_seconds(const struct plan *plan, const struct scalar *type, int64_t rows)
{
    const int64_t cols = plan_gpu_leaf(plan, type, rows);
    if (cols == 1)
        return GPU_TALL_COLUMN_SECONDS;
    /* A leaf's arithmetic takes as long as if it filled every multiprocessor. */
    const double terms = (double)(cols * plan->leaf_rows) / 2 / LEAF_SPREAD;
    const double arithmetic = flops_per_term(type) * terms / plan->flops;
    return tuned_or(plan->tuning->gpu[type->precision].leaf_column_seconds,
                    GPU_COLUMN_SECONDS + arithmetic);
}

/* The CPU's panel is free as long as the update hides it. The GPU's is quicker, but takes its time
 * from the update. */
bool plan_factors_on_cpu(const struct plan *plan, const struct scalar *type, int64_t rows,
                         double beside)
{
    if (plan->panel != PANEL_AUTO)
        return plan->panel == PANEL_CPU;
    const double update = flops_per_term(type) * beside / (plan->devices * plan->flops);
    const double on_cpu = plan_cpu_column_seconds(plan, type, rows);
    const double on_gpu = plan_gpu_column_seconds(plan, type, rows);
    return fmax(on_cpu, steal_busy_seconds(plan, update, on_cpu)) <
           (1 - plan->steal) * update + on_gpu;
}
