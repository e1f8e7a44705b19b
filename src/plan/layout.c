#include "plan/layout.h"

enum {
    ALIGNMENT = 256,
    LINE_ELEMENTS = 16,
    SMALL_CHUNK_BYTES = 256 << 10,
    /* Staging buffers are a small part of the matrix, and of any cap. */
    CHUNKS_PER_MATRIX = 256,
    CHUNKS_PER_LIMIT = 64,
    PROBE_GROUPS = 8,
};

static int64_t take(struct layout *layout, int64_t bytes)
{
    const int64_t offset = layout->bytes;
    layout->bytes += round_up(bytes, ALIGNMENT);
    return offset;
}

/* Aligned lines matter to the GEMM only if the blocks within them are aligned too. */
static int64_t padded(int64_t length, int64_t block)
{
    return block % LINE_ELEMENTS == 0 ? round_up(length, LINE_ELEMENTS) : length;
}

/* The widest slab of a matrix with `cols` columns, if each device has room for `room` of them. */
static struct slab_room fit_slab(int64_t cols, int64_t block, int devices, int64_t room)
{
    const int64_t blocks = ceil_div(cols, block), rounds = ceil_div(blocks, devices);
    /* Device 0 has the most: a block of each round, the last perhaps ragged. */
    const int64_t last = min64(block, cols - (rounds - 1) * devices * block);
    const int64_t whole = padded((rounds - 1) * block + last, block);
    if (whole <= room)
        return (struct slab_room){.ld = whole, .blocks = rounds * devices, .slabs = 1};
    if (room < block)
        return (struct slab_room){0};
    const int64_t slabs = ceil_div(rounds, room / block), rounds_each = ceil_div(rounds, slabs);
    return (struct slab_room){
        .ld = rounds_each * block, .blocks = rounds_each * devices, .slabs = slabs};
}

int64_t layout_chunk_bytes(const struct call *call, int64_t limit)
{
    const int64_t wanted = view_bytes(call->a.view) / CHUNKS_PER_MATRIX;
    const int64_t bytes =
        min64(min64(MAX_CHUNK_BYTES, max64(SMALL_CHUNK_BYTES, wanted)), limit / CHUNKS_PER_LIMIT);
    return round_up(max64(1, bytes), ALIGNMENT);
}

/* 0 if there is no room. */
static int64_t append(struct layout *layout, int64_t bytes, int64_t limit)
{
    if (round_up(layout->bytes, ALIGNMENT) + round_up(bytes, ALIGNMENT) > limit)
        return 0;
    layout->bytes = round_up(layout->bytes, ALIGNMENT);
    return take(layout, bytes);
}

void layout_widen_chunks(struct layout *layout, int64_t limit)
{
    const int64_t chunks = append(layout, (int64_t)STAGING_CHANNELS * MAX_CHUNK_BYTES, limit);
    if (chunks == 0)
        return;
    layout->chunks = chunks;
    layout->chunk_bytes = MAX_CHUNK_BYTES;
}

static int64_t panel_bytes(const struct layout *layout, const struct scalar *type)
{
    return layout->panel_ld * layout->panel_cols * (int64_t)type->size;
}

void layout_add_panel(struct layout *layout, const struct scalar *type, int64_t limit)
{
    const int64_t panel = append(layout, panel_bytes(layout, type), limit);
    if (panel != 0)
        layout->panel[layout->panels++] = panel;
}

static bool fit_a(struct layout *layout, const struct call *call, int64_t block, int devices,
                  int64_t limit)
{
    const int64_t size = (int64_t)call->type->size;
    const int64_t rows = call_row(call)->structure ? layout->panel_ld : call->m;
    const int64_t row_blocks = layout->panel_rows > rows ? PANEL_BUFFERS : 0;
    const int64_t left = limit - layout->bytes - (1 + row_blocks) * ALIGNMENT;
    layout->a = fit_slab(call->n, block, devices, left / ((rows + row_blocks * block) * size));
    for (int r = 0; r < row_blocks; r++)
        layout->row_block[r] = take(layout, block * layout->a.ld * size);
    layout->a.offset = take(layout, rows * layout->a.ld * size);
    return layout->a.slabs > 0;
}

static bool fit_b(struct layout *layout, const struct call *call, int64_t block, int devices,
                  int64_t limit)
{
    const int64_t column_bytes = call->m * (int64_t)call->type->size;
    int64_t offset = layout->bytes;
    layout->b = fit_slab(call->nrhs, block, devices, (limit - offset) / column_bytes);
    if (layout->a.slabs > 1 || (layout->a.slabs == 1 && layout->b.slabs == 0)) {
        layout->b_replaces_a = true;
        offset = layout->a.offset;
        layout->b = fit_slab(call->nrhs, block, devices, (limit - offset) / column_bytes);
    }
    layout->b.offset = offset;
    layout->bytes = max64(layout->bytes, offset + column_bytes * layout->b.ld);
    return layout->b.slabs > 0;
}

static bool fit_all(struct layout *layout, const struct call *call, int64_t block, int devices,
                    int64_t limit, bool holds_a, int64_t probe_groups)
{
    const struct view a = call->a.view;
    const bool inverts = call_row(call)->inverts;
    *layout = (struct layout){.chunk_bytes = layout_chunk_bytes(call, limit),
                              .probe_groups = probe_groups};
    layout->norms = take(layout, NORM_COUNT * sizeof(double));
    layout->column_norms = take(layout, layout_column_norms_bytes(call));
    layout->pivots = take(layout, min64(a.rows, a.cols) * (int64_t)sizeof(int32_t));
    layout->info = take(layout, sizeof(int32_t));
    const int permutations = call_is_indefinite(call) ? 2 : call_gpu(call) >= 0 || probe_groups > 0;
    layout->columns = take(layout, permutations * a.cols * (int64_t)sizeof(int32_t));
    layout->chunks = take(layout, STAGING_CHANNELS * layout->chunk_bytes);

    /* Inversion overwrites a panel's diagonal block, and keeps the original below the last row. */
    layout->saved_row = padded(a.rows, block);
    layout->panel_rows = inverts ? layout->saved_row + min64(block, a.cols) : a.rows;
    layout->panel_ld = padded(layout->panel_rows, block);
    layout->panel_cols = min64(block, a.cols) + (call_is_indefinite(call) ? LASYF_SPARE_COLS : 0);
    while (layout->panels < PANEL_BUFFERS)
        layout->panel[layout->panels++] = take(layout, panel_bytes(layout, a.type));
    layout->probes =
        take(layout, layout->panel_ld * layout_probe_cols(layout) * (int64_t)a.type->size);

    return (!holds_a || fit_a(layout, call, block, devices, limit)) &&
           (call->nrhs == 0 || fit_b(layout, call, block, devices, limit)) &&
           layout->bytes <= limit;
}

bool layout_fit(struct layout *layout, const struct call *call, int64_t block, int devices,
                int64_t limit)
{
    if (call_is_indefinite(call) && !call_row(call)->stays_with_its_arrays)
        return devices == 1 && fit_all(layout, call, block, 1, limit, true, 0) &&
               layout_slabs(layout) == 1 && !layout->b_replaces_a;
    const int64_t groups = min64(round_up(PROBE_GROUPS, devices), ceil_div(call->n, block));
    if (call_factors_and_inverts(call) &&
        fit_all(layout, call, block, devices, limit, true, groups) && layout->a.slabs == 1)
        return true;
    /* An estimate solves several times, and would otherwise upload A for each. */
    if (call_row(call)->estimates_condition && call->a.at.place != PLACE_DEVICE &&
        fit_all(layout, call, block, devices, limit, true, 0) && !layout->b_replaces_a)
        return true;
    return fit_all(layout, call, block, devices, limit, !call_only_reads_a(call), 0);
}
