#include "matrix/share.h"

#include "cpu/product.h"
#include "matrix/pinned.h"

struct tile_room {
    struct tile_shape shape;
    int64_t c, a, b, packing; /* bytes */
};

static struct tile_room room_for(const struct plan *plan, const struct call *call)
{
    const struct scalar *type = call->a.type;
    struct tile_shape shape = steal_tile(type, min64(plan->block, call->a.cols));
    shape.rows = min64(shape.rows, steal_rows(plan, call->a.rows));
    shape.cols = min64(shape.cols, max64(call->a.cols, call->b.cols));
    if (shape.rows == 0)
        return (struct tile_room){0};
    const struct view c = {type, .rows = shape.rows, .cols = shape.cols, .by_rows = true};
    return (struct tile_room){shape, .c = shape.rows * pinned_column_bytes(type, shape.cols),
                              .a = shape.depth * pinned_column_bytes(type, shape.rows),
                              .b = shape.depth * pinned_column_bytes(type, shape.cols),
                              .packing = cpu_product_room_bytes(c, shape.depth)};
}

int64_t share_pinned_bytes(const struct plan *plan, const struct call *call)
{
    const struct tile_room room = room_for(plan, call);
    return SHARE_TILES * (room.c + room.a + room.b) + room.packing;
}

void share_open(struct share *share, const struct machine *machine, const struct plan *plan,
                const struct call *call, char *pinned)
{
    const struct tile_room room = room_for(plan, call);
    *share = (struct share){machine, plan, .shape = room.shape};
    for (struct tile *tile = share->tile; tile < share->tile + SHARE_TILES; tile++) {
        *tile = (struct tile){pinned, .a = pinned + room.c, .b = pinned + room.c + room.a};
        pinned = tile->b + room.b;
    }
    share->packing = pinned;
}

static struct product product_rows(struct product whole, int64_t begin, int64_t end)
{
    return (struct product){view_rows(whole.c, begin, end), view_rows(whole.a, begin, end),
                            whole.b};
}

static void submit(struct queue *queue, struct product product)
{
    queue_subtract_product(queue, product.c, product.a, product.b);
}

void share_collect(struct share *share, int d)
{
    share->offer[d].is_open = share->shape.rows > 0;
}

/* If C is narrower than the product is deep, moving A takes longer than multiplying by it. */
void share_subtract_product(struct share *share, int d, struct view c, struct view a, struct view b)
{
    struct offer *offer = &share->offer[d];
    if (offer->is_open && c.cols >= a.cols && a.cols > 0 && steal_rows(share->plan, c.rows) > 0) {
        assert(offer->products < MOST_SHARED_PRODUCTS && a.cols <= share->shape.depth);
        offer->ready[offer->products] = queue_mark(share->machine->device[d].compute);
        offer->product[offer->products++] = (struct product){c, a, b};
    } else {
        queue_subtract_product(share->machine->device[d].compute, c, a, b);
    }
}

bool share_hurry(struct share *share, int d)
{
    share->offer[d].urgent = share->offer[d].products;
    share->first_device = d;
    return share->offer[d].urgent > 0;
}

static struct update_size size_of(const struct offer *offer)
{
    struct update_size size = {0};
    for (int p = 0; p < offer->products; p++) {
        const struct view c = offer->product[p].c;
        *(p < offer->urgent ? &size.urgent : &size.rest) += c.rows * c.cols;
    }
    return size;
}

void share_divide(struct share *share, int d)
{
    struct offer *offer = &share->offer[d];
    struct queue *compute = share->machine->device[d].compute;
    const struct update_size size = size_of(offer);
    offer->is_open = false;
    for (int p = 0; p < offer->products; p++) {
        struct product *product = &offer->product[p];
        const int64_t rows = product->c.rows,
                      kept = rows - steal_rows_in_step(share->plan, rows, size, p < offer->urgent);
        submit(compute, product_rows(*product, 0, kept));
        *product = product_rows(*product, kept, rows);
        if (p + 1 == offer->urgent)
            offer->urgent_done = queue_mark(compute);
    }
}

static int next_device(const struct share *share)
{
    return (share->first_device + share->next.turn) % share->machine->devices;
}

/* Null if all have been fetched. */
static const struct offer *next_offer(struct share *share)
{
    for (; share->next.turn < share->machine->devices; share->next.turn++) {
        const struct offer *offer = &share->offer[next_device(share)];
        if (share->next.product < offer->products)
            return offer;
        share->next.product = 0;
    }
    return NULL;
}

/* Tiles go down C before they go across, so that B stays. They are of even height. */
static struct product cut_tile(struct share *share, struct product whole)
{
    const int64_t rows = whole.c.rows, top = share->next.row, left = share->next.col;
    const int64_t bottom = min64(rows, top + ceil_div(rows, ceil_div(rows, share->shape.rows)));
    const int64_t right = min64(whole.c.cols, left + share->shape.cols);
    share->next.row = bottom % rows;
    if (bottom == rows)
        share->next.col = right % whole.c.cols;
    if (bottom == rows && right == whole.c.cols)
        share->next.product++;
    const struct product band = product_rows(whole, top, bottom);
    return (struct product){view_cols(band.c, left, right), band.a, view_cols(band.b, left, right)};
}

static struct product on_host(const struct tile *tile)
{
    const struct view c = tile->source.c;
    const int64_t depth = tile->source.a.cols;
    return (struct product){view_transposed(pinned_view(c.type, tile->c, c.cols, c.rows)),
                            pinned_view(c.type, tile->a, c.rows, depth),
                            view_transposed(pinned_view(c.type, tile->b, c.cols, depth))};
}

/* A transfer that is queued early holds up the copy engine, so it is the host that waits. */
static void fetch_tile(struct share *share, const struct offer *offer)
{
    struct tile *tile = &share->tile[share->fetched++ % SHARE_TILES];
    const struct view held_b = tile->source.b;
    const struct fence ready = offer->ready[share->next.product];
    tile->device = next_device(share);
    tile->is_urgent = share->next.product < offer->urgent;
    tile->source = cut_tile(share, offer->product[share->next.product]);
    const struct product from = tile->source, to = on_host(tile);
    struct queue *copier = share->machine->device[tile->device].copier;

    fence_wait(ready);
    queue_after(copier, tile->returned);
    if (from.b.data != held_b.data || from.b.cols != held_b.cols)
        queue_download(copier, to.b, from.b);
    queue_download(copier, to.a, from.a);
    queue_download(copier, to.c, from.c);
    tile->arrived = queue_mark(copier);
}

/* One tile travels while the other is worked on. False if none was left. */
static bool do_tile(struct share *share)
{
    while (share->fetched < share->finished + SHARE_TILES) {
        const struct offer *offer = next_offer(share);
        if (!offer ||
            (share->fetched > share->finished && !fence_passed(offer->ready[share->next.product])))
            break;
        fetch_tile(share, offer);
    }
    if (share->finished == share->fetched)
        return false;
    struct tile *tile = &share->tile[share->finished++ % SHARE_TILES];
    const struct device *device = &share->machine->device[tile->device];
    struct queue *cpu = share->machine->cpu;

    fence_wait_awake(tile->arrived);
    cpu->packing = share->packing;
    submit(cpu, on_host(tile));
    cpu->packing = NULL;
    queue_upload(device->copier, tile->source.c, on_host(tile).c);
    tile->returned = queue_mark(device->copier);
    queue_after(device->compute, tile->returned);
    return true;
}

void share_until(struct share *share, struct queue *queue)
{
    while (share->shape.rows > 0 && !fence_passed(queue_mark(queue)) && do_tile(share))
        ;
}

static bool has_urgent_tile(struct share *share)
{
    if (share->finished < share->fetched)
        return share->tile[share->finished % SHARE_TILES].is_urgent;
    const struct offer *offer = next_offer(share);
    return offer && share->next.product < offer->urgent;
}

void share_finish_urgent(struct share *share, struct queue *queue)
{
    while (has_urgent_tile(share))
        do_tile(share);
    queue_after(queue, share->tile[(share->finished - 1) % SHARE_TILES].returned);
    queue_after(queue, share->offer[share->first_device].urgent_done);
}

void share_finish(struct share *share)
{
    while (do_tile(share))
        ;
    share->next.turn = 0;
    for (int d = 0; d < share->machine->devices; d++)
        share->offer[d].products = share->offer[d].urgent = 0;
    for (int t = 0; t < SHARE_TILES; t++)
        share->tile[t].source = (struct product){0};
}
