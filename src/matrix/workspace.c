#include "matrix/workspace.h"

#include "cpu/blas/threaded.h"
#include "cpu/lapack/pivot_blocks.h"

#include <string.h>

enum { ALIGNMENT = 256, RELAY_BYTES = 8 << 20 };

struct pinned_layout {
    int64_t pivots, columns, column_norms, probes, leaf, relay, relay_bytes, steal, bytes;
};

static struct view pinned_probes(const struct plan *plan, struct view a, char *memory)
{
    return view_of(a.type, memory, a.rows, plan->layout.probe_groups * PROBES_PER_GROUP, a.rows);
}

static struct pinned_layout lay_out_pinned(const struct machine *machine, const struct plan *plan,
                                           const struct call *call)
{
    const struct view a = call->a.view;
    const bool factors = call_row(call)->factors;
    const int64_t index_bytes =
        round_up(min64(a.rows, a.cols) * (int64_t)sizeof(int32_t), ALIGNMENT);
    struct pinned_layout at = {
        .pivots = round_up(NORM_COUNT * sizeof(double) + MAX_DEVICES * sizeof(int32_t), ALIGNMENT)};
    at.columns = at.pivots + index_bytes;
    at.column_norms = at.columns + index_bytes;
    at.probes = at.column_norms + round_up(layout_column_norms_bytes(call), ALIGNMENT);
    at.leaf = at.probes + round_up(view_bytes(pinned_probes(plan, a, NULL)), ALIGNMENT);
    at.relay = at.leaf + (factors && plan->panel != PANEL_GPU ? plan->leaf : 1) *
                             pinned_column_bytes(a.type, a.rows);
    if (!machine->peers) {
        const int64_t column_bytes = plan->layout.panel_rows * (int64_t)a.type->size;
        const int64_t cols = min64(RELAY_BYTES / column_bytes, plan->block / RELAY_BUFFERS);
        at.relay_bytes = round_up(max64(1, cols) * column_bytes, ALIGNMENT);
    }
    at.steal = at.relay + RELAY_BUFFERS * at.relay_bytes;
    at.bytes = at.steal + steal_pinned_bytes(plan, call);
    return at;
}

int64_t workspace_pinned_bytes(const struct machine *machine, const struct plan *plan,
                               const struct call *call)
{
    return call_row(call)->product ? ALIGNMENT : lay_out_pinned(machine, plan, call).bytes;
}

/* Stored by rows, so that a row swap moves contiguous memory. */
static struct cyclic distribute(const struct plan *plan, struct view shape,
                                const struct slab_room *room, int64_t offset, char *const *memory)
{
    struct cyclic at = {shape.cols, plan->block, room->blocks, .devices = plan->devices};
    for (int d = 0; d < plan->devices; d++)
        at.local[d] = view_transposed(
            view_of(shape.type, memory[d] + offset, room->ld, shape.rows, room->ld));
    return at;
}

static void place_on_devices(struct workspace *work, enum structure structure, char *const *memory)
{
    const struct plan *plan = work->plan;
    const struct layout *layout = &plan->layout;
    const struct view a = work->a.user;
    work->a.dist = distribute(plan, a, &layout->a, layout->a.offset, memory);
    for (int d = 0; structure && d < plan->devices; d++) /* where A - L L^H is BLAS's own form */
        work->a.dist.local[d] =
            view_of(a.type, memory[d] + layout->a.offset, a.rows, layout->a.ld, layout->panel_ld);
    work->b.dist = distribute(plan, work->b.user, &layout->b, layout->b.offset, memory);
    for (int p = 0; p < layout->panels; p++) {
        struct panel *panel = &work->panel[p];
        panel->row_block = distribute(plan, view_rows(a, 0, min64(a.rows, plan->block)), &layout->a,
                                      layout->row_block[p], memory);
        for (int d = 0; d < plan->devices; d++)
            panel->copy[d] = view_of(a.type, memory[d] + layout->panel[p], layout->panel_rows,
                                     layout->panel_cols, layout->panel_ld);
    }
    for (int d = 0; d < plan->devices; d++) {
        work->memory[d] = memory[d];
        work->device_pivots[d] = (int32_t *)(memory[d] + layout->pivots);
        work->device_columns[d] = (int32_t *)(memory[d] + layout->columns);
        work->device_info[d] = (int32_t *)(memory[d] + layout->info);
        work->device_norms[d] = (double *)(memory[d] + layout->norms);
        work->device_probes[d] = view_of(a.type, memory[d] + layout->probes, a.rows,
                                         layout_probe_cols(layout), layout->panel_ld);
    }
}

bool workspace_open(struct workspace *work, const struct machine *machine, const struct plan *plan,
                    const struct call *call, char *const *memory, char *pinned)
{
    if (call_row(call)->product) { /* it has tiles, and nothing of a sweep's */
        *work = (struct workspace){.machine = machine, .plan = plan};
        memcpy(work->memory, memory, (size_t)plan->devices * sizeof *memory);
        return true;
    }
    const struct pinned_layout at = lay_out_pinned(machine, plan, call);
    struct operand a = call->a;
    if (call->trans != TRANSPOSE_NONE)
        operand_transpose(&a);
    *work = (struct workspace){
        .machine = machine,
        .plan = plan,
        .a = {machine, .user = a.view, .is_resident = a.at.place == PLACE_DEVICE, .uplo = a.uplo,
              .diag = a.diag},
        .b = {machine, .user = call->b.view, .is_resident = call->b.at.place == PLACE_DEVICE,
              .uplo = call->b.uplo, .diag = call->b.diag},
        .order = call_order(call),
        .relay.bytes = at.relay_bytes,
        .pivots = (int32_t *)(pinned + at.pivots),
        .columns = (int32_t *)(pinned + at.columns),
        .norms = (double *)pinned,
        .probes = pinned_probes(plan, call->a.view, pinned + at.probes),
        .info_on = (int32_t *)(pinned + NORM_COUNT * sizeof(double)),
        .column_norms = (double *)(pinned + at.column_norms),
        .leaf = pinned + at.leaf,
    };
    for (int r = 0; r < RELAY_BUFFERS; r++)
        work->relay.buffer[r] = pinned + at.relay + r * at.relay_bytes;
    steal_open(&work->steal, machine, plan, call, pinned + at.steal);
    place_on_devices(work, call_row(call)->structure, memory);
    return matrix_open(&work->a) && matrix_open(&work->b);
}

void workspace_close(struct workspace *work)
{
    matrix_close(&work->a);
    matrix_close(&work->b);
}

static int32_t first_zero_in(const struct workspace *work, const struct call *call,
                             struct view diagonal)
{
    return (int32_t)first_zero_pivot(diagonal, call_is_indefinite(call) ? work->pivots : NULL,
                                     call->uplo);
}

int32_t workspace_first_zero(const struct workspace *work, const struct call *call)
{
    const struct view diagonal = view_diagonal(work->a.user);
    if (work->is_simulated || work->a.diag == DIAG_UNIT)
        return 0;
    if (!work->a.is_resident)
        return first_zero_in(work, call, diagonal);
    struct queue *queue = work->machine->device[0].transfer;
    const struct view copy = view_of(diagonal.type, work->leaf, 1, diagonal.cols, 1);
    const struct view gathered =
        view_of(diagonal.type, work->panel[0].copy[0].data, 1, diagonal.cols, 1);
    queue_lacpy(queue, UPLO_GENERAL, diagonal, gathered);
    queue_download(queue, copy, gathered);
    return queue_finish(queue) == STATUS_OK ? first_zero_in(work, call, copy) : 0;
}

void workspace_clear_devices(struct workspace *work)
{
    machine_finish(work->machine);
    matrix_forget(&work->a);
}

struct view workspace_leaf(const struct workspace *work, int64_t rows, int64_t cols)
{
    return pinned_view(work->a.user.type, work->leaf, rows, cols);
}

void workspace_send_pivots(const struct workspace *work, int d, struct queue *queue,
                           struct range range)
{
    queue_upload(queue, indices_as_view(work->device_pivots[d], range),
                 indices_as_view(work->pivots, range));
}

/* A transfer that is queued early waits in the GPU's copy engine, and holds up all staging behind
 * it. So these are queued only once the panels are done. */
static void fetch_indices(const struct workspace *work, int d, struct view to, struct view from)
{
    struct queue *queue = work->machine->device[d].panel;
    queue_finish(queue);
    queue_download(queue, to, from);
    queue_finish(queue);
}

void workspace_fetch_pivots(const struct workspace *work, int d, struct range range)
{
    fetch_indices(work, d, indices_as_view(work->pivots, range),
                  indices_as_view(work->device_pivots[d], range));
}

static struct view info_on(const struct workspace *work, int d)
{
    return indices_as_view(work->device_info[d], range_of_one(0));
}

void workspace_count_gpu_panel(struct workspace *work)
{
    for (int d = 0; work->gpu_panels == 0 && d < work->machine->devices; d++)
        queue_laset(work->machine->device[d].panel, UPLO_GENERAL, 0, 0, info_on(work, d));
    work->gpu_panels++;
}

void workspace_fetch_info(struct workspace *work, int d)
{
    work->info_on[d] = 0;
    fetch_indices(work, d, indices_as_view(work->info_on, range_of_one(d)), info_on(work, d));
    const int32_t info = work->info_on[d];
    if (info != 0 && (work->info == 0 || info < work->info))
        work->info = info;
}

void workspace_laswp_user(const struct workspace *work, struct view part, struct range range,
                          bool undo)
{
    const bool resident = work->a.is_resident;
    struct swaps swaps =
        swaps_of(resident ? work->device_pivots[0] : work->pivots, range.begin, range.end);
    swaps.undo = undo;
    struct queue *queue = resident ? work->machine->device[0].compute : work->machine->cpu;
    if (resident)
        workspace_send_pivots(work, 0, queue, range);
    queue_laswp(queue, part, swaps);
}
