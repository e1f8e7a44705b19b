#include "plan/tiling.h"

enum {
    ALIGNMENT = 256,
    LINE_ELEMENTS = 16,
    /* From about this side on, a tile's arithmetic hides its factors' transfers. Past it, a second
     * tile would hide the download of the first. */
    MOST_SIDE = 16384,
    DEPTH = 1024,
    SLICE_ELEMENTS = 1 << 22, /* so that a small tile's slices are not mostly launches */
};

static struct operand applied(struct operand x, enum trans trans)
{
    if (trans != TRANSPOSE_NONE)
        x.view = trans == TRANSPOSE_PLAIN ? view_transposed(x.view) : view_adjoint(x.view);
    return x;
}

struct product_operands product_operands_of(const struct call *call)
{
    const enum product product = call_row(call)->product;
    struct product_operands x = {applied(call->a, call->trans), .c = call->c};
    x.b = product == PRODUCT_GENERAL
              ? applied(call->b, call->transb)
              : applied(x.a, product == PRODUCT_HERMITIAN ? TRANSPOSE_CONJUGATE : TRANSPOSE_PLAIN);
    if (call->alpha == 0)
        x.a.view.cols = x.b.view.rows = 0;
    if (!x.c.view.by_rows)
        return x;
    operand_transpose(&x.c);
    return (struct product_operands){applied(x.b, TRANSPOSE_PLAIN), applied(x.a, TRANSPOSE_PLAIN),
                                     x.c};
}

static int64_t padded(int64_t length)
{
    return length > LINE_ELEMENTS ? round_up(length, LINE_ELEMENTS) : length;
}

struct view tiling_buffer(char *memory, struct view part)
{
    part.data = memory;
    part.ld = max64(1, padded(view_as_stored(part).rows));
    return part;
}

static int64_t take(struct layout *layout, const struct operand *x, int64_t rows, int64_t cols)
{
    const int64_t offset = layout->bytes;
    if (!tiling_uses_in_place(x))
        layout->bytes +=
            round_up(padded(rows) * padded(cols) * (int64_t)x->view.type->size, ALIGNMENT);
    return offset;
}

struct grid {
    int64_t down, across;
};

/* Returns the bytes of the factors' buffers. */
static int64_t lay_out(struct layout *layout, const struct product_operands *x, struct grid grid,
                       int64_t depth, int devices)
{
    const struct view c = x->c.view;
    *layout = (struct layout){.chunk_bytes = MAX_CHUNK_BYTES};
    struct tiling *tiling = &layout->tiling;
    tiling->rows = min64(c.rows, padded(ceil_div(c.rows, grid.down)));
    tiling->cols = min64(c.cols, padded(ceil_div(c.cols, grid.across)));
    tiling->depth = max64(1, min64(depth, x->a.view.cols));
    const int64_t down = ceil_div(c.rows, tiling->rows), across = ceil_div(c.cols, tiling->cols);
    tiling->tiles = x->c.uplo == UPLO_GENERAL ? down * across : down * (down + 1) / 2;
    tiling->rounds = ceil_div(tiling->tiles, devices);
    const int64_t slices = tiling->rounds * ceil_div(x->a.view.cols, tiling->depth);
    for (int s = 0; s < min64(PRODUCT_SLICES, slices); s++) {
        tiling->a[s] = take(layout, &x->a, tiling->rows, tiling->depth);
        tiling->b[s] = take(layout, &x->b, tiling->depth, tiling->cols);
    }
    const int64_t factor_bytes = layout->bytes;
    for (int t = 0; t < min64(2, tiling->rounds); t++)
        tiling->c[t] = take(layout, &x->c, tiling->rows, tiling->cols);
    layout->bytes = max64(layout->bytes, ALIGNMENT);
    return factor_bytes;
}

/* A tile for each device, with the least to upload. A triangle has square tiles. */
static struct grid first_grid(const struct operand *c, int devices)
{
    if (c->uplo != UPLO_GENERAL)
        return (struct grid){devices, devices};
    struct grid best = {1, devices};
    for (int down = 2; down <= devices; down++)
        if (devices % down == 0 && c->view.rows * (devices / down) + c->view.cols * down <
                                       c->view.rows * best.across + c->view.cols * best.down)
            best = (struct grid){down, devices / down};
    return best;
}

static int64_t preferred_depth(const struct product_operands *x)
{
    if (tiling_uses_in_place(&x->a) && tiling_uses_in_place(&x->b))
        return x->a.view.cols;
    return max64(1, SLICE_ELEMENTS / DEPTH / max64(x->c.view.rows, x->c.view.cols)) * DEPTH;
}

bool tiling_fit(struct layout *layout, const struct call *call, int64_t depth, int devices,
                int64_t limit)
{
    const struct product_operands x = product_operands_of(call);
    const struct grid first = first_grid(&x.c, devices);
    const struct tiling *tiling = &layout->tiling;
    const bool is_fixed = depth > 0, is_square = x.c.uplo != UPLO_GENERAL;
    depth = is_fixed ? depth : preferred_depth(&x);
    for (struct grid grid = first;;) {
        const int64_t factor_bytes = lay_out(layout, &x, grid, depth, devices);
        const int64_t side = max64(tiling->rows, tiling->cols);
        const bool is_tall = tiling->rows > tiling->cols;
        if (layout->bytes <= limit &&
            (side <= MOST_SIDE || tiling_uses_in_place(&x.c) ||
             min64(tiling->rows, tiling->cols) * side <= (int64_t)MOST_SIDE * DEPTH))
            return tiling->tiles >= devices;
        if (layout->bytes > limit && !is_fixed && tiling->depth > 1 &&
            2 * factor_bytes > layout->bytes) {
            depth = padded(tiling->depth / 2) < tiling->depth ? padded(tiling->depth / 2)
                                                              : LINE_ELEMENTS;
            continue;
        }
        if (side == 1)
            return false;
        grid.down += is_tall || is_square ? round_up(1 + grid.down / 4, first.down) : 0;
        grid.across += !is_tall || is_square ? round_up(1 + grid.across / 4, first.across) : 0;
    }
}

struct tile_place tiling_place(const struct tiling *tiling, const struct operand *c, int64_t index)
{
    const int64_t down = ceil_div(c->view.rows, tiling->rows);
    int64_t row = index % down, col = index / down;
    if (c->uplo != UPLO_GENERAL) {
        int64_t line = 0;
        while (index > line)
            index -= ++line;
        row = c->uplo == UPLO_UPPER ? index : line;
        col = c->uplo == UPLO_UPPER ? line : index;
    }
    return (struct tile_place){{row * tiling->rows, min64(c->view.rows, (row + 1) * tiling->rows)},
                               {col * tiling->cols, min64(c->view.cols, (col + 1) * tiling->cols)}};
}
