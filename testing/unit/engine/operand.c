#include "testing/unit/engine/operand.h"

#include "backend/host/backend.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PLACE_BYTES = 160 << 20, ALIGNMENT = 256 };

void stage_open(struct stage *stage, struct fixture *fixture)
{
    fixture_use_devices(fixture, STAGE_DEVICES);
    fixture_open(fixture);
    *stage = (struct stage){fixture, .queue = fixture->executor.device[0].compute};
    for (int d = 0; d < STAGE_DEVICES; d++)
        stage->memory[d] = arenas_reserve(&fixture->executor.arenas, d, PLACE_BYTES);
    stage->memory[IN_PINNED] =
        arenas_reserve(&fixture->executor.arenas, PINNED_MEMORY, PLACE_BYTES);
    stage->memory[IN_PAGEABLE] = allocate(PLACE_BYTES, 1);
}

void stage_close(struct stage *stage)
{
    free(stage->memory[IN_PAGEABLE]);
}

void stage_clear(struct stage *stage, const struct scalar *type, unsigned layouts)
{
    stage->type = type;
    stage->layouts = layouts;
    stage->operands = 0;
    memset(stage->used, 0, sizeof stage->used);
    if (!stage->fixture->is_gpu)
        host_backend_seed(stage->fixture->executor.handle,
                          (uint64_t)fixture_draw(stage->fixture, 0, INT32_MAX));
}

char *stage_take(struct stage *stage, int place, int64_t bytes)
{
    const int64_t offset = stage->used[place];
    stage->used[place] += round_up(bytes, ALIGNMENT);
    if (!stage->memory[place] || stage->used[place] > PLACE_BYTES) {
        tap_note("no room for an operand in place %d", place);
        abort();
    }
    return stage->memory[place] + offset;
}

static struct view take_column(struct stage *stage, const struct scalar *type, int place,
                               int64_t length)
{
    char *memory = stage_take(stage, place, length * (int64_t)type->size);
    return view_of(type, memory, length, 1, length);
}

struct mirrored stage_matrix(struct stage *stage, int place, int64_t rows, int64_t cols,
                             int magnitude)
{
    struct fixture *fixture = stage->fixture;
    const bool by_rows = stage->layouts >> stage->operands & 1;
    const int64_t ld = max64(1, by_rows ? cols : rows) + fixture_draw(fixture, 0, 2);
    const int64_t margin = ld + fixture_draw(fixture, 0, 3);
    const int64_t length = 2 * margin + ld * (by_rows ? rows : cols);

    struct mirrored a = {place, .actual_frame = take_column(stage, stage->type, place, length),
                         .expected_frame = take_column(stage, stage->type, IN_PINNED, length)};
    a.actual = (struct view){
        stage->type, view_at(a.actual_frame, margin, 0), rows, cols, ld, by_rows, false};
    a.expected = a.actual;
    a.expected.data = view_at(a.expected_frame, margin, 0);
    for (int64_t i = 0; i < length; i++) {
        const double re = (double)fixture_draw(fixture, -magnitude, magnitude);
        const double im = (double)fixture_draw(fixture, -magnitude, magnitude);
        matrix_set(a.expected_frame, i, 0, re + im * I);
    }
    assert(stage->operands < COUNT_OF(stage->operand));
    return stage->operand[stage->operands++] = a;
}

int32_t *stage_indices(struct stage *stage, const int32_t *indices, int64_t count)
{
    const struct view pinned = take_column(stage, &scalars[PRECISION_S], IN_PINNED, count);
    const struct view on_device = take_column(stage, pinned.type, 0, count);
    memcpy(pinned.data, indices, (size_t)view_bytes(pinned));
    queue_upload(stage->queue, on_device, pinned);
    return (int32_t *)on_device.data;
}

void stage_send(struct stage *stage)
{
    for (int i = 0; i < stage->operands; i++) {
        const struct mirrored *a = &stage->operand[i];
        if (a->place >= STAGE_DEVICES) {
            matrix_copy(a->actual_frame, a->expected_frame);
            continue;
        }
        struct queue *queue = stage->fixture->executor.device[a->place].compute;
        queue_upload(queue, a->actual_frame, a->expected_frame);
        queue_finish(queue);
    }
}

static struct view fetch_frame(struct stage *stage, const struct mirrored *a)
{
    if (a->place >= STAGE_DEVICES)
        return a->actual_frame;
    struct queue *queue = stage->fixture->executor.device[a->place].compute;
    const struct view frame = take_column(stage, a->actual.type, IN_PINNED, a->actual_frame.rows);
    queue_download(queue, frame, a->actual_frame);
    queue_finish(queue);
    return frame;
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool operand_agrees(struct stage *stage, int index)
{
    const struct mirrored *a = &stage->operand[index];
    const struct view frame = fetch_frame(stage, a);
    for (int64_t i = 0; i < frame.rows; i++) {
        const double complex got = matrix_get(frame, i, 0);
        const double complex wanted = matrix_get(a->expected_frame, i, 0);
        if (is_same(creal(got), creal(wanted)) && is_same(cimag(got), cimag(wanted)))
            continue;
        const int64_t margin = (a->actual.data - a->actual_frame.data) / (int64_t)frame.type->size;
        tap_note("operand %d, %" PRId64 " x %" PRId64 " by %s, ld %" PRId64 ": offset %" PRId64
                 " holds %g%+gi, not %g%+gi",
                 index, a->actual.rows, a->actual.cols, a->actual.by_rows ? "rows" : "columns",
                 a->actual.ld, i - margin, creal(got), cimag(got), creal(wanted), cimag(wanted));
        return false;
    }
    return true;
}

bool stage_agrees(struct stage *stage)
{
    if (queue_finish(stage->queue) != STATUS_OK) {
        tap_note("%s", stage->fixture->executor.monitor.detail);
        return false;
    }
    bool agrees = true;
    for (int i = 0; i < stage->operands && agrees; i++)
        agrees = operand_agrees(stage, i);
    return agrees;
}
