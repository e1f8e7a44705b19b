/* gemm, syrk and herk. Each device takes its tiles of C in turn, and sums each over slices of the
 * factors, which are uploaded while earlier ones are multiplied. A tile is worked on in strips of
 * columns, which arrive before their first slice and leave after their last. */
#include "linalg/algorithms.h"
#include "plan/tiling.h"

enum { STRIPS_AHEAD = 2 };

struct device_state {
    struct fence loaded[PRODUCT_SLICES], used[PRODUCT_SLICES]; /* the factors' buffers */
    struct fence strip_loaded[STRIPS_AHEAD + 1];
    struct fence stored[2]; /* C's buffers */
};

struct product_run {
    const struct workspace *work;
    const struct call *call;
    const struct tiling *tiling;
    struct product_operands x;
    int64_t slices, strip_cols; /* of a tile */
    struct device_state state[MAX_DEVICES];
};

/* One slice of one tile, on one device. */
struct step {
    int d, slot, c_slot;
    bool exists, is_first, is_last;
    bool b_is_a; /* on a triangle's diagonal, transposed */
    struct tile_place tile;
    struct view a, b; /* the caller's */
};

static struct step step_at(const struct product_run *run, int d, int64_t index)
{
    const int64_t round = index / run->slices, slice = index % run->slices;
    const int64_t tile = round * run->work->machine->devices + d;
    if (tile >= run->tiling->tiles)
        return (struct step){0};
    const struct tile_place at = tiling_place(run->tiling, &run->x.c, tile);
    const int64_t begin = slice * run->tiling->depth,
                  end = min64(run->x.a.view.cols, begin + run->tiling->depth);
    return (struct step){
        .d = d,
        .slot = (int)(index % PRODUCT_SLICES),
        .c_slot = (int)(round % 2),
        .exists = true,
        .is_first = slice == 0,
        .is_last = slice == run->slices - 1,
        .b_is_a = run->x.c.uplo != UPLO_GENERAL && at.rows.begin == at.cols.begin,
        .tile = at,
        .a = view_cols(view_rows(run->x.a.view, at.rows.begin, at.rows.end), begin, end),
        .b = view_cols(view_rows(run->x.b.view, begin, end), at.cols.begin, at.cols.end),
    };
}

static struct view on_device(const struct product_run *run, const struct step *step,
                             const struct operand *x, int64_t offset, struct view part)
{
    return tiling_uses_in_place(x) ? part
                                   : tiling_buffer(run->work->memory[step->d] + offset, part);
}

static struct view device_a(const struct product_run *run, const struct step *step)
{
    return on_device(run, step, &run->x.a, run->tiling->a[step->slot], step->a);
}

static struct view device_b(const struct product_run *run, const struct step *step)
{
    if (!step->b_is_a)
        return on_device(run, step, &run->x.b, run->tiling->b[step->slot], step->b);
    struct view b = view_transposed(device_a(run, step));
    b.conjugated = step->b.conjugated;
    return b;
}

static void upload(struct queue *lane, struct view to, struct view from)
{
    to.conjugated = from.conjugated = false;
    if (to.data != from.data)
        queue_upload(lane, to, from);
}

static void load_factors(struct product_run *run, const struct step *step)
{
    struct device_state *state = &run->state[step->d];
    struct queue *lane = run->work->machine->device[step->d].lane[LANE_IN];
    queue_after(lane, state->used[step->slot]);
    upload(lane, device_a(run, step), step->a);
    if (!step->b_is_a)
        upload(lane, device_b(run, step), step->b);
    state->loaded[step->slot] = queue_mark(lane);
}

/* Some columns of a tile, less the rows that C's region has none of. */
struct strip {
    struct range rows, cols; /* in C */
    struct view c;
};

static struct view part_of(struct view a, struct range rows, struct range cols,
                           struct tile_place origin)
{
    return view_cols(view_rows(a, rows.begin - origin.rows.begin, rows.end - origin.rows.begin),
                     cols.begin - origin.cols.begin, cols.end - origin.cols.begin);
}

static bool find_strip(const struct product_run *run, const struct step *step, int64_t index,
                       struct strip *strip)
{
    const struct tile_place tile = step->tile, whole = {0};
    const int64_t left = tile.cols.begin + index * run->strip_cols;
    if (!step->exists || index < 0 || left >= tile.cols.end)
        return false;
    strip->cols = (struct range){left, min64(tile.cols.end, left + run->strip_cols)};
    strip->rows = region_rows_across(operand_region(&run->x.c), strip->cols, tile.rows);
    const struct view c = on_device(run, step, &run->x.c, run->tiling->c[step->c_slot],
                                    part_of(run->x.c.view, tile.rows, tile.cols, whole));
    strip->c = part_of(c, strip->rows, strip->cols, tile);
    return true;
}

static struct queue *lane_of_c(const struct product_run *run, int d, enum lane lane)
{
    const struct device *device = &run->work->machine->device[d];
    return run->x.c.at.place == PLACE_DEVICE ? device->copier : device->lane[lane];
}

static void move_strip(const struct product_run *run, struct queue *lane, enum op_kind way,
                       const struct strip *strip)
{
    move_tile(lane, way, run->x.c.at.place == PLACE_DEVICE, operand_region(&run->x.c),
              strip->rows.begin, strip->cols.begin, strip->c);
}

static void load_strip(struct product_run *run, const struct step *step, int64_t index)
{
    struct strip strip;
    if (!step->is_first || tiling_uses_in_place(&run->x.c) || !find_strip(run, step, index, &strip))
        return;
    struct device_state *state = &run->state[step->d];
    struct fence *loaded = &state->strip_loaded[index % (STRIPS_AHEAD + 1)];
    *loaded = state->stored[step->c_slot];
    if (run->call->beta == 0)
        return;
    struct queue *lane = lane_of_c(run, step->d, LANE_PANELS);
    queue_after(lane, *loaded);
    move_strip(run, lane, OP_UPLOAD, &strip);
    *loaded = queue_mark(lane);
}

/* herk neither reads nor leaves an imaginary part there. */
static void make_diagonal_real(const struct product_run *run, const struct step *step,
                               const struct strip *strip)
{
    if (call_row(run->call)->product == PRODUCT_HERMITIAN && step->b_is_a)
        queue_make_diagonal_real(run->work->machine->device[step->d].compute,
                                 view_from_row(strip->c, strip->cols.begin - strip->rows.begin));
}

static void multiply_strip(struct product_run *run, const struct step *step, int64_t index)
{
    struct strip strip;
    if (!find_strip(run, step, index, &strip))
        return;
    struct device_state *state = &run->state[step->d];
    struct queue *compute = run->work->machine->device[step->d].compute;
    const int64_t top = step->tile.rows.begin, left = step->tile.cols.begin;
    if (index == 0)
        queue_after(compute, state->loaded[step->slot]);
    if (step->is_first) {
        queue_after(compute, state->strip_loaded[index % (STRIPS_AHEAD + 1)]);
        make_diagonal_real(run, step, &strip);
    }
    if (run->x.c.at.place == PLACE_DEVICE)
        monitor_commit(compute->monitor);
    queue_gemm(compute, run->call->alpha,
               view_rows(device_a(run, step), strip.rows.begin - top, strip.rows.end - top),
               view_cols(device_b(run, step), strip.cols.begin - left, strip.cols.end - left),
               step->is_first ? run->call->beta : 1, strip.c);
    if (strip.cols.end == step->tile.cols.end)
        state->used[step->slot] = queue_mark(compute);
    if (!step->is_last || tiling_uses_in_place(&run->x.c))
        return;
    make_diagonal_real(run, step, &strip);
    struct queue *lane = lane_of_c(run, step->d, LANE_OUT);
    queue_after(lane, queue_mark(compute));
    move_strip(run, lane, OP_DOWNLOAD, &strip);
    if (strip.cols.end == step->tile.cols.end)
        state->stored[step->c_slot] = queue_mark(lane);
}

/* The devices take turns strip by strip, since this thread waits for each upload. */
static void multiply(struct product_run *run, int64_t index)
{
    const int devices = run->work->machine->devices;
    struct step step[MAX_DEVICES];
    for (int d = 0; d < devices; d++)
        step[d] = step_at(run, d, index);
    for (int64_t strip = -STRIPS_AHEAD; strip < ceil_div(run->tiling->cols, run->strip_cols);
         strip++) {
        for (int d = 0; d < devices; d++) {
            load_strip(run, &step[d], strip + STRIPS_AHEAD);
            multiply_strip(run, &step[d], strip);
        }
    }
}

struct method product_run(struct workspace *work, const struct call *call)
{
    const struct tiling *tiling = &work->plan->layout.tiling;
    struct product_run run = {work, call, tiling, .x = product_operands_of(call)};
    const int64_t depth = run.x.a.view.cols;
    run.slices = max64(1, ceil_div(depth, tiling->depth));
    run.strip_cols = tiling_uses_in_place(&run.x.c) ? tiling->cols : work->plan->block;
    const int64_t steps = depth == 0 && call->beta == 1 ? 0 : tiling->rounds * run.slices;
    for (int64_t index = 1 - PRODUCT_SLICES; index < steps && workspace_can_go_on(work); index++) {
        for (int d = 0; d < work->machine->devices; d++) {
            const struct step next = step_at(&run, d, index + PRODUCT_SLICES - 1);
            if (next.exists && depth > 0)
                load_factors(&run, &next);
        }
        if (index >= 0)
            multiply(&run, index);
    }
    return (struct method){.name = "tiles"};
}
