#include "plan/steal_plan.h"

#include "cpu/blas/kernels.h"
#include "model/rates.h"

#include <math.h>

enum { TILE_BYTES = 12 << 20, TILE_ROWS = 1024 };

/* A smaller gain is within the error of the rates, and a late CPU holds up every device. */
static const double LEAST_FRACTION = 0.08;
static const double LEAST_SAVED_SECONDS = 0.05; /* pinning the tiles takes about that */

/* For the rest of a CPU panel's time its leaves are travelling, and the CPU does tiles. */
static const double PANEL_BUSY = 0.3;

/* A block row's swaps and solve take a device about as long as updating so many block rows, and a
 * panel as so many block columns. */
static const double SOLVE_WEIGHT = 1.5, PANEL_WEIGHT = 1;

/* Of the device's rows, the CPU takes at most so many for those. The next panel waits for the
 * urgent tiles, and the others delay it once the update is too narrow to hide it. */
static const double MOST_FOR_SOLVES = 0.5, MOST_FOR_PANEL = 0.05;

/* The log prints this exactly, so that LUGE_STEAL can repeat a plan. */
static const double FRACTION_STEPS = 1000;

/* Neither C nor a factor exceeds TILE_BYTES. Shallow tiles are small, so that tests meet many. */
struct tile_shape steal_tile(const struct scalar *type, int64_t depth)
{
    const int64_t longest = TILE_BYTES / (int64_t)type->size / max64(depth, TILE_ROWS);
    return (struct tile_shape){min64(min64(4 * depth, TILE_ROWS), longest),
                               min64(6 * depth, longest), depth};
}

/* In millionths, which is all that the log prints of the fraction. */
int64_t steal_rows(const struct plan *plan, int64_t rows)
{
    const int64_t whole = 1000000;
    return (rows * llround(plan->steal * (double)whole) + whole / 2) / whole;
}

/* The fraction is of all that the devices would do meanwhile: beside the urgent GEMMs the swaps
 * and solves for the rest, and beside the rest the next panel. Rates must have no say here, or
 * LUGE_STEAL would not fix the bits. */
int64_t steal_rows_in_step(const struct plan *plan, int64_t rows, struct update_size size,
                           bool is_urgent)
{
    const double urgent = (double)size.urgent, rest = (double)size.rest,
                 block = (double)plan->block;
    const int64_t least = steal_rows(plan, rows);
    const double meanwhile = is_urgent
                                 ? SOLVE_WEIGHT * plan->devices * block * block * rest / urgent
                                 : PANEL_WEIGHT * urgent;
    const double most = (is_urgent ? MOST_FOR_SOLVES : MOST_FOR_PANEL) * (double)(rows - least);
    return least + llround(fmin((double)least * meanwhile / (is_urgent ? urgent : rest), most));
}

double steal_guess_cpu_flops(const struct scalar *type, int64_t threads)
{
    const double in_double[] = {[VECTORS_BASELINE] = STEAL_BASELINE_FLOPS,
                                [VECTORS_AVX2] = STEAL_AVX2_FLOPS,
                                [VECTORS_AVX512] = STEAL_AVX512_FLOPS};
    return (double)threads * in_double[widest_vector_unit()] * (type->is_double ? 1 : 2);
}

double steal_busy_seconds(const struct plan *plan, double update, double panel)
{
    const double slowness = plan->cpu_flops > 0 ? plan->devices * plan->flops / plan->cpu_flops : 0;
    return plan->steal * update * slowness + PANEL_BUSY * panel;
}

/* Nothing, if the devices make panels more cheaply. */
static double panel_seconds(const struct plan *plan, const struct call *call)
{
    if (plan->panel == PANEL_GPU || !call_row(call)->factors)
        return 0;
    const int64_t order = call_order(call), rows = call->m - order / 2;
    const double column = PANEL_BUSY * plan_cpu_column_seconds(plan, call->type, rows);
    const bool is_dearer = column > plan_gpu_column_seconds(plan, call->type, rows);
    return plan->panel == PANEL_AUTO && is_dearer ? 0 : (double)order * column;
}

/* The CPU has as long as the devices take, less what it spends on panels and staging, and on
 * waiting for each step's first tile to come and its last to go. In core, staging
 * comes before and after the steps or fits into those waits. */
static double balance(const struct plan *plan, const struct call *call)
{
    const struct scalar *type = call->type;
    const struct view target = call_only_reads_a(call) ? call->b.view : call->a.view;
    const int64_t width = target.cols / plan->devices / max64(1, layout_slabs(&plan->layout));
    if (width < plan->block)
        return 0;
    const struct tile_shape tile = steal_tile(type, plan->block);
    const double rows = (double)tile.rows, cols = (double)min64(tile.cols, width),
                 depth = (double)tile.depth;
    const double trip = (double)type->size * rows * (2 * cols + depth) / STEAL_LINK_BYTES;
    const double cpu = fmin(plan->cpu_flops, flops_per_term(type) * rows * cols * depth / trip);

    const double slabs = (double)layout_slabs(&plan->layout);
    const double steps = (double)call_order(call) / depth * slabs;
    const double idle = steps * (STEAL_STEP_SECONDS + trip) + panel_seconds(plan, call) +
                        (slabs - 1) * (double)view_bytes(call->a.view) / PLAN_LINK_BYTES;
    const double flops = call_flops(call), alone = flops / (plan->devices * plan->flops);
    return (alone - idle) / (alone + flops / cpu);
}

double steal_fraction(const struct plan *plan, const struct call *call, struct steal asked,
                      struct steal tuned)
{
    if (call_row(call)->structure)
        return 0;
    if (asked.is_fixed)
        return asked.fraction;
    if (plan->cpu_flops <= 0 || call_gpu(call) >= 0)
        return 0;
    const double balanced = balance(plan, call);
    const double saved = balanced * call_flops(call) / (plan->devices * plan->flops);
    if (balanced < LEAST_FRACTION || saved < LEAST_SAVED_SECONDS)
        return 0;
    return floor((tuned.is_fixed ? tuned.fraction : balanced) * FRACTION_STEPS + 0.5) /
           FRACTION_STEPS;
}
