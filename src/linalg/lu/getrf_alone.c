/* LU in core on one device, which makes all the panels too. The chain of panels then sets the time,
 * and no distribution ties a step to a block. So unlike a sweep:
 *
 * - panels narrow as the updates that hide them shrink;
 * - the panel queue itself updates the next panel's columns;
 * - with a third buffer, wide steps update their near and far columns apart. One part is
 *   solved during the other's GEMM, and the next panel waits only for the near one. */
#include "linalg/lu/lu.h"

#include <math.h>

/* In grains, which are the rows of the largest triangle that a device solves in one kernel. */
enum { NARROW_GRAINS = 2, FIRST_GRAINS = 4, UNHIDDEN_GRAINS = 16 };
enum { ORDER_PER_WIDTH = 8 };

/* In the last quarter of the steps the device mostly waits for panels, and has time to store a
 * resident matrix in so many bands of rows. */
enum { IDLE_PART = 4, BANDS = 16 };

struct held_panel {
    struct range cols;
    struct view copy; /* in the matrix's rows */
    struct fence applied;
};

struct chain {
    struct workspace *work;
    const struct device *device;
    struct view a;
    struct range slab, steps; /* in columns */
    int64_t grain;
    int64_t split; /* the first of the far columns */
    struct fence near_updated, far_updated;
    int bands_due;
    struct fence band_due[BANDS];
};

/* A side executor has one queue for everything, which needs no fences. */
static struct fence mark(const struct chain *chain, struct queue *queue)
{
    return chain->device->panel == chain->device->compute ? (struct fence){0} : queue_mark(queue);
}

/* The first panel has nothing to hide it. Complex updates last longer, and hide wider ones. */
static struct range panel_from(const struct chain *chain, int64_t left)
{
    const int64_t grain = chain->grain, unit = NARROW_GRAINS * grain;
    const double order = sqrt((double)(chain->a.rows - left) * (double)(chain->slab.end - left));
    const int64_t unhidden = chain->a.type->components == 1 ? UNHIDDEN_GRAINS * grain : 0;
    const int64_t hidden = ((int64_t)order - unhidden - 1) / ORDER_PER_WIDTH / unit * unit;
    const int64_t most = min64(chain->work->plan->block, left + FIRST_GRAINS * grain);
    return (struct range){left, min64(chain->steps.end, left + min64(most, max64(grain, hidden)))};
}

static struct view part_of(const struct chain *chain, struct range cols, int64_t top)
{
    return view_from_row(view_cols(chain->a, cols.begin, cols.end), top);
}

static struct view copy_of(const struct held_panel *panel, int64_t top)
{
    return view_from_row(view_cols(panel->copy, 0, range_length(panel->cols)), top);
}

static void fetch(const struct chain *chain, struct queue *queue, const struct held_panel *panel,
                  int64_t top)
{
    queue_after(queue, panel->applied);
    queue_lacpy(queue, UPLO_GENERAL, part_of(chain, panel->cols, top), copy_of(panel, top));
}

static struct swaps swaps_in(const struct chain *chain, const struct held_panel *panel)
{
    return swaps_of(chain->work->device_pivots[0], panel->cols.begin, panel->cols.end);
}

/* A starts at the panel's first row. Its GEMM also waits for `sooner`. */
static void update(const struct chain *chain, const struct held_panel *panel, struct view a,
                   struct queue *solver, struct queue *multiplier, struct fence sooner)
{
    queue_laswp(solver, a, swaps_in(chain, panel));
    const struct gemm_operands rest = trsm_block_row(solver, a, copy_of(panel, panel->cols.begin));
    if (solver != multiplier)
        queue_after(multiplier, queue_mark(solver));
    queue_after(multiplier, sooner);
    queue_gemm(multiplier, -1, rest.a, rest.b, 1, rest.c);
}

static bool is_narrow(const struct chain *chain, const struct held_panel *panel)
{
    return range_length(panel->cols) <= NARROW_GRAINS * chain->grain;
}

/* While a narrow panel is made, the next is fetched, and is then updated in its buffer. */
static void update_next(const struct chain *chain, const struct held_panel *panel,
                        const struct held_panel *next)
{
    struct queue *queue = chain->device->panel, *compute = chain->device->compute;
    const int64_t top = panel->cols.begin;
    if (is_narrow(chain, panel)) {
        fetch(chain, compute, next, top);
        queue_after(queue, mark(chain, compute));
        update(chain, panel, copy_of(next, top), queue, queue, (struct fence){0});
    } else {
        queue_after(queue, chain->near_updated);
        update(chain, panel, part_of(chain, next->cols, top), queue, queue, (struct fence){0});
        fetch(chain, queue, next, next->cols.begin);
    }
}

/* The near columns must hold the panel that begins at `left`. The split moves rarely, as the near
 * part then has to wait for the far one. */
static void update_rest(struct chain *chain, const struct held_panel *panel, int64_t left,
                        struct fence made, struct fence next_updated)
{
    struct queue *compute = chain->device->compute;
    const int64_t top = panel->cols.begin, end = chain->slab.end, before = chain->split;
    const int64_t needed = left < chain->steps.end ? panel_from(chain, left).end : end;
    if (is_narrow(chain, panel) || chain->work->plan->layout.panels == PANEL_BUFFERS)
        chain->split = end;
    else if (chain->split < needed)
        chain->split = min64(end, max64(needed, round_up((left + end) / 2, chain->grain)));
    struct queue *solver = chain->split < end ? chain->device->transfer : compute;

    queue_after(solver, made);
    queue_after(solver, chain->split > before ? chain->far_updated : chain->near_updated);
    update(chain, panel, part_of(chain, (struct range){left, chain->split}, top), solver, compute,
           next_updated);
    chain->near_updated = mark(chain, compute);
    if (chain->split == end)
        return;
    queue_after(solver, chain->far_updated);
    update(chain, panel, part_of(chain, (struct range){chain->split, end}, top), solver, compute,
           next_updated);
    chain->far_updated = mark(chain, compute);
}

static void put_back(const struct chain *chain, const struct held_panel *panel,
                     const struct held_panel *next)
{
    struct queue *compute = chain->device->compute;
    const int64_t top = panel->cols.begin, width = range_length(panel->cols);
    queue_laswp(compute, part_of(chain, (struct range){chain->slab.begin, top}, top),
                swaps_in(chain, panel));
    queue_lacpy(compute, UPLO_GENERAL, copy_of(panel, top), part_of(chain, panel->cols, top));
    if (is_narrow(chain, panel))
        queue_lacpy(compute, UPLO_GENERAL, view_rows(copy_of(next, top), 0, width),
                    view_rows(part_of(chain, next->cols, top), 0, width));
}

static struct range band(const struct chain *chain, int b)
{
    const int64_t order = chain->work->order,
                  height = round_up(ceil_div(order, BANDS), chain->grain);
    return (struct range){min64(order, b * height),
                          b + 1 < BANDS ? min64(order, (b + 1) * height) : chain->a.rows};
}

static void note_bands_due(struct chain *chain, const struct held_panel *panel)
{
    const int64_t order = chain->work->order, left = order - panel->cols.end;
    while (chain->bands_due < BANDS &&
           (left == 0 || band(chain, chain->bands_due).end <= order - IDLE_PART * left))
        chain->band_due[chain->bands_due++] = panel->applied;
}

/* They are queued last, when no launch can fail any more. The device is still far behind. */
static void store_bands(const struct chain *chain)
{
    for (int b = 0; b < chain->bands_due; b++) {
        queue_after(chain->device->transfer, chain->band_due[b]);
        matrix_store_band(&chain->work->a, chain->device->transfer, band(chain, b));
    }
}

static struct range columns_of(const struct matrix *a, struct range blocks, int64_t most)
{
    return (struct range){blocks.begin * a->dist.block, min64(most, blocks.end * a->dist.block)};
}

void lu_factor_alone(struct workspace *work, struct range slab, struct range steps, bool stores)
{
    const struct device *device = &work->machine->device[0];
    struct chain chain = {work,
                          device,
                          work->a.dist.local[0],
                          columns_of(&work->a, slab, work->a.user.cols),
                          columns_of(&work->a, steps, work->order),
                          .grain = device->compute->trsm_rows};
    if (range_length(steps) == 0)
        return;
    const int64_t buffers = work->plan->layout.panels;
    assert(buffers >= PANEL_BUFFERS);
    struct held_panel held[MOST_PANEL_BUFFERS] = {0};
    for (int b = 0; b < buffers; b++)
        held[b].copy = view_rows(work->panel[b].copy[0], 0, chain.a.rows);

    matrix_await(&work->a, range_of_one(steps.begin));
    held[0].cols = panel_from(&chain, chain.steps.begin);
    held[0].applied = mark(&chain, device->compute);
    fetch(&chain, device->panel, &held[0], chain.steps.begin);
    for (int64_t k = 0; range_length(held[k % buffers].cols) > 0; k++) {
        struct held_panel *panel = &held[k % buffers], *next = &held[(k + 1) % buffers];
        factor_panel_alone(work, copy_of(panel, panel->cols.begin), panel->cols.begin);
        const struct fence made = mark(&chain, device->panel);
        if (k == 0) {
            matrix_await(&work->a, slab);
            chain.near_updated = chain.far_updated = mark(&chain, device->compute);
        }
        next->cols = panel_from(&chain, panel->cols.end);
        update_next(&chain, panel, next);
        update_rest(&chain, panel, next->cols.end, made, mark(&chain, device->panel));
        put_back(&chain, panel, next);
        panel->applied = mark(&chain, device->compute);
        if (stores && work->a.is_resident)
            note_bands_due(&chain, panel);
        else if (stores)
            lu_store_final_rows(work, panel->cols);
    }
    store_bands(&chain);
}
