#include "matrix/steal_run.h"

#include "cpu/blas/threaded.h"

struct tile_room {
    struct tile_shape shape;
    int64_t c, a, b, packing; /* bytes */
};

static struct tile_room room_for(const struct plan *plan, const struct call *call)
{
    const struct scalar *type = call->type;
    struct tile_shape shape = steal_tile(type, min64(plan->block, call->n));
    shape.rows = min64(shape.rows, steal_rows(plan, call->m));
    shape.cols = min64(shape.cols, max64(call->n, call->nrhs));
    if (shape.rows == 0)
        return (struct tile_room){0};
    const struct view c = {type, .rows = shape.rows, .cols = shape.cols, .by_rows = true};
    return (struct tile_room){shape, .c = shape.rows * pinned_column_bytes(type, shape.cols),
                              .a = shape.depth * pinned_column_bytes(type, shape.rows),
                              .b = shape.depth * pinned_column_bytes(type, shape.cols),
                              .packing = cpu_gemm_scratch_bytes(c, shape.depth)};
}

int64_t steal_pinned_bytes(const struct plan *plan, const struct call *call)
{
    const struct tile_room room = room_for(plan, call);
    return STEAL_TILES * (room.c + room.a + room.b) + room.packing;
}

void steal_open(struct steal_run *steal, const struct machine *machine, const struct plan *plan,
                const struct call *call, char *pinned)
{
    const struct tile_room room = room_for(plan, call);
    *steal = (struct steal_run){machine, plan, .shape = room.shape};
    for (struct tile *tile = steal->tile; tile < steal->tile + STEAL_TILES; tile++) {
        *tile = (struct tile){pinned, .a = pinned + room.c, .b = pinned + room.c + room.a};
        pinned = tile->b + room.b;
    }
    steal->packing = pinned;
}

static struct gemm_operands gemm_rows(struct gemm_operands whole, int64_t begin, int64_t end)
{
    return (struct gemm_operands){view_rows(whole.c, begin, end), view_rows(whole.a, begin, end),
                                  whole.b};
}

static void submit(struct queue *queue, struct gemm_operands gemm)
{
    queue_gemm(queue, -1, gemm.a, gemm.b, 1, gemm.c);
}

void steal_collect(struct steal_run *steal, int d)
{
    steal->list[d].is_open = steal->shape.rows > 0;
}

/* If C is narrower than the GEMM is deep, moving A takes longer than multiplying by it. */
void steal_gemm(struct steal_run *steal, int d, struct view a, struct view b, struct view c)
{
    struct steal_list *list = &steal->list[d];
    if (list->is_open && c.cols >= a.cols && a.cols > 0 && steal_rows(steal->plan, c.rows) > 0) {
        assert(list->gemms < MOST_STOLEN_GEMMS && a.cols <= steal->shape.depth);
        list->ready[list->gemms] = queue_mark(steal->machine->device[d].compute);
        list->gemm[list->gemms++] = (struct gemm_operands){c, a, b};
    } else {
        queue_gemm(steal->machine->device[d].compute, -1, a, b, 1, c);
    }
}

bool steal_hurry(struct steal_run *steal, int d)
{
    steal->list[d].urgent = steal->list[d].gemms;
    steal->first_device = d;
    return steal->list[d].urgent > 0;
}

static struct update_size size_of(const struct steal_list *list)
{
    struct update_size size = {0};
    for (int p = 0; p < list->gemms; p++) {
        const struct view c = list->gemm[p].c;
        *(p < list->urgent ? &size.urgent : &size.rest) += c.rows * c.cols;
    }
    return size;
}

void steal_divide(struct steal_run *steal, int d)
{
    struct steal_list *list = &steal->list[d];
    struct queue *compute = steal->machine->device[d].compute;
    const struct update_size size = size_of(list);
    list->is_open = false;
    for (int p = 0; p < list->gemms; p++) {
        struct gemm_operands *gemm = &list->gemm[p];
        const int64_t rows = gemm->c.rows,
                      kept = rows - steal_rows_in_step(steal->plan, rows, size, p < list->urgent);
        submit(compute, gemm_rows(*gemm, 0, kept));
        *gemm = gemm_rows(*gemm, kept, rows);
        if (p + 1 == list->urgent)
            list->urgent_done = queue_mark(compute);
    }
}

static int next_device(const struct steal_run *steal)
{
    return (steal->first_device + steal->next.turn) % steal->machine->devices;
}

/* Null if all have been fetched. */
static const struct steal_list *next_list(struct steal_run *steal)
{
    for (; steal->next.turn < steal->machine->devices; steal->next.turn++) {
        const struct steal_list *list = &steal->list[next_device(steal)];
        if (steal->next.gemm < list->gemms)
            return list;
        steal->next.gemm = 0;
    }
    return NULL;
}

/* Tiles go down C before they go across, so that B stays. They are of even height. */
static struct gemm_operands cut_tile(struct steal_run *steal, struct gemm_operands whole)
{
    const int64_t rows = whole.c.rows, top = steal->next.row, left = steal->next.col;
    const int64_t bottom = min64(rows, top + ceil_div(rows, ceil_div(rows, steal->shape.rows)));
    const int64_t right = min64(whole.c.cols, left + steal->shape.cols);
    steal->next.row = bottom % rows;
    if (bottom == rows)
        steal->next.col = right % whole.c.cols;
    if (bottom == rows && right == whole.c.cols)
        steal->next.gemm++;
    const struct gemm_operands band = gemm_rows(whole, top, bottom);
    return (struct gemm_operands){view_cols(band.c, left, right), band.a,
                                  view_cols(band.b, left, right)};
}

static struct gemm_operands on_host(const struct tile *tile)
{
    const struct view c = tile->source.c;
    const int64_t depth = tile->source.a.cols;
    return (struct gemm_operands){view_transposed(pinned_view(c.type, tile->c, c.cols, c.rows)),
                                  pinned_view(c.type, tile->a, c.rows, depth),
                                  view_transposed(pinned_view(c.type, tile->b, c.cols, depth))};
}

/* A transfer that is queued early holds up the copy engine, so it is the host that waits. */
static void fetch_tile(struct steal_run *steal, const struct steal_list *list)
{
    struct tile *tile = &steal->tile[steal->fetched++ % STEAL_TILES];
    const struct view held_b = tile->source.b;
    const struct fence ready = list->ready[steal->next.gemm];
    tile->device = next_device(steal);
    tile->is_urgent = steal->next.gemm < list->urgent;
    tile->source = cut_tile(steal, list->gemm[steal->next.gemm]);
    const struct gemm_operands from = tile->source, to = on_host(tile);
    struct queue *copier = steal->machine->device[tile->device].copier;

    fence_wait(ready);
    queue_after(copier, tile->returned);
    if (from.b.data != held_b.data || from.b.cols != held_b.cols)
        queue_download(copier, to.b, from.b);
    queue_download(copier, to.a, from.a);
    queue_download(copier, to.c, from.c);
    tile->arrived = queue_mark(copier);
}

/* One tile travels while the other is worked on. False if none was left. */
static bool do_tile(struct steal_run *steal)
{
    while (steal->fetched < steal->finished + STEAL_TILES) {
        const struct steal_list *list = next_list(steal);
        if (!list ||
            (steal->fetched > steal->finished && !fence_passed(list->ready[steal->next.gemm])))
            break;
        fetch_tile(steal, list);
    }
    if (steal->finished == steal->fetched)
        return false;
    struct tile *tile = &steal->tile[steal->finished++ % STEAL_TILES];
    const struct device *device = &steal->machine->device[tile->device];
    struct queue *cpu = steal->machine->cpu;

    fence_wait_awake(tile->arrived);
    cpu->packing = steal->packing;
    submit(cpu, on_host(tile));
    cpu->packing = NULL;
    queue_upload(device->copier, tile->source.c, on_host(tile).c);
    tile->returned = queue_mark(device->copier);
    queue_after(device->compute, tile->returned);
    return true;
}

void steal_until(struct steal_run *steal, struct queue *queue)
{
    while (steal->shape.rows > 0 && !fence_passed(queue_mark(queue)) && do_tile(steal))
        ;
}

static bool has_urgent_tile(struct steal_run *steal)
{
    if (steal->finished < steal->fetched)
        return steal->tile[steal->finished % STEAL_TILES].is_urgent;
    const struct steal_list *list = next_list(steal);
    return list && steal->next.gemm < list->urgent;
}

void steal_finish_urgent(struct steal_run *steal, struct queue *queue)
{
    while (has_urgent_tile(steal))
        do_tile(steal);
    queue_after(queue, steal->tile[(steal->finished - 1) % STEAL_TILES].returned);
    queue_after(queue, steal->list[steal->first_device].urgent_done);
}

void steal_finish(struct steal_run *steal)
{
    while (do_tile(steal))
        ;
    steal->next.turn = 0;
    for (int d = 0; d < steal->machine->devices; d++)
        steal->list[d].gemms = steal->list[d].urgent = 0;
    for (int t = 0; t < STEAL_TILES; t++)
        steal->tile[t].source = (struct gemm_operands){0};
}
