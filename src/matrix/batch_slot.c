#include "matrix/batch_slot.h"

#include "cpu/blas/dense.h"
#include "device/trace.h"
#include "matrix/workspace.h"
#include "os/clock.h"

#include <string.h>

enum { PIECE_BYTES = 64 << 10, BYTES_PER_THREAD = 256 << 10 };

/* One packed operand on its way in or out. Its members' columns are counted straight through, and
 * cut into pieces, so that many small members and a few large ones share out equally well. */
struct pack_job {
    struct operand user;
    struct view packed; /* all the members, side by side */
    int64_t cols;       /* of each */
    bool unpacks;
    const int32_t *info; /* if set, a member stays as it is unless this has 0 for it */
    int64_t piece_cols, first_piece;
};

struct packing {
    struct pack_job job[2 * OPERAND_COUNT];
    int jobs;
    int64_t pieces;
    _Atomic int64_t taken;
};

static void copy(struct view to, struct view from, struct tile_mask mask)
{
    if (mask.uplo != UPLO_GENERAL) {
        for (int64_t j = 0; j < to.cols; j++) {
            const struct range rows = mask_rows(mask, to, j);
            memcpy(view_at(to, rows.begin, j), view_at(from, rows.begin, j),
                   (size_t)range_length(rows) * to.type->size);
        }
    } else if (to.ld == from.ld) { /* as one of them is packed, neither has gaps */
        memcpy(to.data, from.data, (size_t)view_bytes(to));
    } else {
        dense_copy(to, from);
    }
}

static bool stays(const struct pack_job *job, int64_t member)
{
    return job->info && job->info[member] != 0;
}

static void copy_piece(const struct pack_job *job, int64_t piece)
{
    const struct view packed = job->packed;
    const struct operand *user = &job->user;
    const int64_t cols = job->cols, begin = piece * job->piece_cols;
    const int64_t end = min64(packed.cols, begin + job->piece_cols);
    const bool members_adjoin = !user->is_table && user->uplo == UPLO_GENERAL &&
                                user->stride == user->view.ld * cols * (int64_t)packed.type->size;

    for (int64_t member = begin / cols, next = 0; member * cols < end; member = next) {
        next = member + 1;
        if (stays(job, member))
            continue;
        while (members_adjoin && next * cols < end && !stays(job, next))
            next++;
        const int64_t left = member * cols;
        const int64_t first = max64(begin, left), last = min64(end, next * cols);
        const struct view run = view_of(packed.type, operand_member(user, member).data, packed.rows,
                                        last - left, user->view.ld);
        const struct view theirs = view_from_col(run, first - left);
        const struct view ours = view_cols(packed, first, last);
        copy(job->unpacks ? theirs : ours, job->unpacks ? ours : theirs,
             (struct tile_mask){user->uplo, first - left});
    }
}

static void copy_pieces(void *context, int member, int members)
{
    (void)member;
    (void)members;
    struct packing *packing = context;
    int h = 0;
    for (int64_t piece = packing->taken++; piece < packing->pieces; piece = packing->taken++) {
        while (h + 1 < packing->jobs && piece >= packing->job[h + 1].first_piece)
            h++;
        copy_piece(&packing->job[h], piece - packing->job[h].first_piece);
    }
}

static struct operand user_operand(const struct batch_slot *slot, int name, bool unpacks)
{
    const struct call *chunk = &slot->user;
    struct operand user =
        name == OPERAND_A && unpacks && chunk->c.access ? chunk->c : chunk->operand[name];
    if (slot->layout.operand[name].is_table)
        return (struct operand){.view = {.data = user.view.data, .ld = 1},
                                .stride = sizeof(char *)};
    if (user.view.cols == 1)
        user.view.ld = user.view.rows;
    return user;
}

static void add_pack_jobs(struct packing *packing, const struct batch_slot *slot, bool unpacks)
{
    const int32_t *info = (int32_t *)(slot->pinned + slot->layout.operand[OPERAND_INFO].offset);
    const bool heeds_info = unpacks && call_row(&slot->user)->is_all_or_nothing;
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct packed_operand *in_slot = &slot->layout.operand[name];
        if (!(unpacks ? in_slot->comes_back : in_slot->goes_up))
            continue;
        const struct view each = in_slot->each;
        const struct pack_job job = {
            .user = user_operand(slot, name, unpacks),
            .packed = view_of(each.type, slot->pinned + in_slot->offset, each.rows,
                              each.cols * slot->user.count, each.rows),
            .cols = each.cols,
            .unpacks = unpacks,
            .info = heeds_info && name != OPERAND_INFO ? info : NULL,
            .piece_cols = ceil_div(PIECE_BYTES, each.rows * (int64_t)each.type->size),
            .first_piece = packing->pieces,
        };
        if (job.user.at.place != PLACE_DEVICE) {
            packing->job[packing->jobs++] = job;
            packing->pieces += ceil_div(job.packed.cols, job.piece_cols);
        }
    }
}

/* The span has a row for each member. */
static void trace_chunk(const struct batch_slot *slot, const char *track, enum op_kind kind,
                        double begin)
{
    const struct op op = {kind, .c = {.rows = slot->user.count, .cols = 1}};
    struct span *span = trace_add(slot->queue->monitor->trace, -1, track, &op);
    if (span)
        *span = (struct span){begin, clock_seconds()};
}

int packing_threads(const struct engine_pool *pool, const struct call *batch)
{
    const int64_t wanted = slot_layout_of(batch, batch->count).bytes / BYTES_PER_THREAD;
    return (int)min64(pool_team_limit(pool), max64(1, wanted));
}

void packing_run(struct engine_pool *pool, int threads, const struct batch_slot *packed,
                 const struct batch_slot *unpacked)
{
    const double begin = clock_seconds();
    struct packing packing = {0};
    if (packed)
        add_pack_jobs(&packing, packed, false);
    if (unpacked)
        add_pack_jobs(&packing, unpacked, true);
    pool_run(pool, (int)min64(threads, max64(1, packing.pieces)), copy_pieces, &packing);
    if (packed)
        trace_chunk(packed, "packing", OP_UPLOAD, begin);
    if (unpacked)
        trace_chunk(unpacked, "unpacking", OP_DOWNLOAD, begin);
}

void batch_slot_assign(struct batch_slot *slot, const struct call *chunk)
{
    slot->user = slot->resident = *chunk;
    slot->layout = slot_layout_of(chunk, chunk->count);
    slot->resident.c = (struct operand){0};
    slot->resident.a_is_copy = chunk->a.at.place != PLACE_DEVICE;
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct packed_operand *packed = &slot->layout.operand[name];
        struct operand *x = &slot->resident.operand[name];
        if (!packed->each.type)
            continue;
        if (packed->is_table)
            x->table_at = slot->at;
        else
            *x = (struct operand){packed->each, slot->at, x->access, x->uplo,
                                  .stride = view_bytes(packed->each)};
        x->view.data = slot->memory + packed->offset;
    }
}

static struct view words(char *memory, int64_t begin, int64_t end)
{
    const int64_t size = sizeof(int32_t);
    return indices_as_view((int32_t *)memory, (struct range){begin / size, end / size});
}

static void upload(const struct batch_slot *slot)
{
    const struct slot_layout *at = &slot->layout;
    queue_upload(slot->queue, words(slot->memory, 0, at->up_end),
                 words(slot->pinned, 0, at->up_end));
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct packed_operand *packed = &at->operand[name];
        if (packed->goes_up_directly) {
            const int64_t bytes = slot->user.count * view_bytes(packed->each);
            queue_upload(slot->queue, words(slot->memory + packed->offset, 0, bytes),
                         words(slot->user.operand[name].view.data, 0, bytes));
        }
    }
}

static void copy_info_on_gpu(const struct batch_slot *slot)
{
    const struct operand *info = &slot->user.info;
    const int64_t bytes = slot->user.count * (int64_t)sizeof(int32_t);
    assert(!info->is_table && (slot->user.count == 1 || info->stride == sizeof(int32_t)));
    queue_lacpy(slot->queue, UPLO_GENERAL, words(slot->resident.info.view.data, 0, bytes),
                words(info->view.data, 0, bytes));
}

void batch_slot_send(struct batch_slot *slot)
{
    const struct slot_layout *at = &slot->layout;
    upload(slot);
    queue_batch(slot->queue, &slot->resident);
    if (slot->user.info.at.place == PLACE_DEVICE)
        copy_info_on_gpu(slot);
    queue_download(slot->queue, words(slot->pinned, at->back_begin, at->back_end),
                   words(slot->memory, at->back_begin, at->back_end));
    slot->returned = queue_mark(slot->queue);
}
