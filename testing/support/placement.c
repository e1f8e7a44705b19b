#include "testing/support/placement.h"

#include "config.h"
#include "testing/support/expect.h"

#include <stdlib.h>
#include <string.h>

enum { MARGIN = 1024, SPACING = 3, NAN_BYTE = 0xff, GUARD_BYTE = 0xa5 };

#ifdef LUGE_WITH_CUDA
#include "testing/support/cuda_program.h"

static char *take_from_cuda(enum memory_kind kind, size_t bytes)
{
    void *memory = NULL;
    require_cuda(kind == PLACE_PINNED ? cudaMallocHost(&memory, bytes)
                                      : cudaMalloc(&memory, bytes));
    return memory;
}

static void return_to_cuda(enum memory_kind kind, void *memory)
{
    require_cuda(kind == PLACE_PINNED ? cudaFreeHost(memory) : cudaFree(memory));
}

/* A copy from pageable memory may return before it has arrived. */
static void copy_with_cuda(void *to, const void *from, size_t bytes)
{
    require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    require_cuda(cudaStreamSynchronize(NULL));
}
#else
#define take_from_cuda(kind, bytes) (abort(), NULL)
#define return_to_cuda(kind, memory) abort()
#define copy_with_cuda(to, from, bytes) abort()
#endif

static void buffer_free(struct buffer *buffer)
{
    if (buffer->memory != PLACE_HOST)
        return_to_cuda(buffer->memory, buffer->seen);
    if (buffer->memory != PLACE_PINNED)
        free(buffer->near);
    *buffer = (struct buffer){0};
}

/* Keeps the memory that it has, if that will do. */
static void buffer_fit(struct buffer *buffer, enum memory_kind memory, size_t bytes,
                       const struct placement *placement)
{
    memory = placement->only_malloc ? PLACE_HOST : memory;
    const bool will_do =
        placement->is_exact ? bytes == buffer->capacity : bytes <= buffer->capacity;
    if (!buffer->seen || memory != buffer->memory || !will_do) {
        buffer_free(buffer);
        buffer->memory = memory;
        buffer->capacity = placement->is_exact ? bytes : bytes + bytes / 2;
        if (memory != PLACE_PINNED)
            buffer->near = buffer->seen = allocate((int64_t)buffer->capacity, 1);
        if (memory != PLACE_HOST)
            buffer->seen = take_from_cuda(memory, buffer->capacity);
        if (memory == PLACE_PINNED)
            buffer->near = buffer->seen;
    }
    buffer->bytes = bytes;
}

static void buffer_send(const struct buffer *buffer)
{
    if (buffer->memory == PLACE_DEVICE)
        copy_with_cuda(buffer->seen, buffer->near, buffer->bytes);
}

const char *storage_name(const struct placement *placement)
{
    static const char *const names[] = {NULL,       "packed",  "padded", "stacked",
                                        "pointers", "pitched", "spaced", "by rows"};
    const enum storage storage = placement->storage[OPERAND_A];
    return storage == STORED_GUARDED ? guard_name(placement->guard) : names[storage];
}

const char *memory_name(enum memory_kind memory)
{
    return (const char *[]){"malloc", "pinned", "device"}[memory];
}

struct placement placement_in(enum memory_kind memory)
{
    struct placement placement = {0};
    for (int name = 0; name < OPERAND_COUNT; name++)
        placement.memory[name] = placement.tables[name] = memory;
    return placement;
}

bool placement_is_resident(const struct placement *placement)
{
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (placement->memory[name] != PLACE_DEVICE || placement->tables[name] != PLACE_DEVICE)
            return false;
    return true;
}

void placement_store(struct placement *placement, enum storage storage)
{
    for (int name = 0; name < OPERAND_COUNT; name++)
        placement->storage[name] =
            operand_is_integer(name) && storage != STORED_GUARDED ? STORED_PACKED : storage;
}

static int filler(enum operand_name name)
{
    return operand_is_integer(name) ? GUARD_BYTE : NAN_BYTE;
}

/* Gives a packed array the storage's distances, and returns how many elements it spans. */
static int64_t spread(struct array *x, enum operand_name name, int64_t count,
                      const struct placement *placement)
{
    const enum storage storage = placement->storage[name];
    x->view.by_rows = storage == STORED_BY_ROWS;
    const int64_t rows = view_as_stored(x->view).rows, cols = view_as_stored(x->view).cols;
    if (storage == STORED_SPACED) {
        x->stride += SPACING;
    } else if (storage == STORED_STACKED) {
        x->view.ld = max64(count, 1) * rows + 1 + placement->extra;
        x->stride = rows;
    } else if (storage == STORED_PITCHED) {
        x->view.ld = (rows + 2) | 1;
        x->stride = x->view.ld * cols;
    } else if (storage != STORED_PACKED) {
        x->view.ld = rows + 1 + name + rows % 3 + placement->extra;
        x->stride = x->view.ld * cols + SPACING;
    }
    return max64(count - 1, 0) * x->stride + max64(cols - 1, 0) * x->view.ld + rows;
}

static void make_room(struct placed *placed, enum operand_name name,
                      const struct placement *placement)
{
    struct array *x = &placed->near.of[name];
    struct buffer *buffer = &placed->buffer[name];
    const int64_t count = placed->near.shape.count, size = (int64_t)x->view.type->size;
    const int64_t span = spread(x, name, count, placement);
    const bool is_odd = placement->storage[OPERAND_A] != STORED_PACKED;
    const int64_t margin = placement->is_exact ? 0 : MARGIN + is_odd + placement->extra;
    buffer_fit(buffer, placement->memory[name], (size_t)((span + 2 * margin) * size), placement);
    x->view.data = (char *)memset(buffer->near, filler(name), buffer->bytes) + margin * size;
    if (placement->storage[name] == STORED_TABLE) {
        x->view.data += max64(count - 1, 0) * x->stride * size;
        x->stride = -x->stride;
    }
}

/* The members are side by side, but integers run on in one column. */
static void make_guarded_room(struct placed *placed, enum operand_name name, enum guard guard)
{
    struct array *x = &placed->near.of[name];
    const int64_t count = placed->near.shape.count, run = operand_is_integer(name) ? count : 1;
    const int64_t cols = operand_is_integer(name) ? 1 : x->view.cols * count;
    placed->guarded[name] = guard_pages_map(x->view.type, x->view.rows * run, cols, guard);
    x->view.data = placed->guarded[name].view.data;
    x->view.ld = placed->guarded[name].view.ld;
    x->stride = operand_is_integer(name) ? x->view.rows : x->view.cols * x->view.ld;
}

static void make_table(struct placed *placed, enum operand_name name,
                       const struct placement *placement)
{
    struct buffer *table = &placed->table[name];
    const int64_t count = placed->seen.shape.count;
    buffer_fit(table, placement->tables[name], (size_t)max64(count, 1) * sizeof(char *), placement);
    for (int64_t k = 0; k < count; k++)
        ((char **)table->near)[k] = member_view(&placed->seen, name, k).data;
    buffer_send(table);
    placed->seen.of[name].view.data = table->seen;
    placed->seen.of[name].is_table = true;
}

void place_arrays(struct placed *placed, const struct arrays *given,
                  const struct placement *placement)
{
    placed->given = placed->near = placed->seen = *given;
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const enum storage storage = placement->storage[name];
        if (!given->of[name].view.type)
            continue;
        if (storage == STORED_GUARDED)
            make_guarded_room(placed, name, placement->guard);
        else
            make_room(placed, name, placement);
        for (int64_t k = 0; k < given->shape.count; k++)
            matrix_copy(member_view(&placed->near, name, k), member_view(given, name, k));
        placed->seen.of[name] = placed->near.of[name];
        if (storage == STORED_GUARDED)
            continue;
        const struct buffer *buffer = &placed->buffer[name];
        buffer_send(buffer);
        placed->seen.of[name].view.data =
            buffer->seen + (placed->near.of[name].view.data - buffer->near);
        if (storage == STORED_TABLE)
            make_table(placed, name, placement);
    }
}

/* This wipes the members. */
static bool has_only_members(const struct placed *placed, enum operand_name name)
{
    const struct array *x = &placed->near.of[name];
    const struct buffer *buffer = &placed->buffer[name];
    for (int64_t k = 0; k < placed->near.shape.count; k++) {
        const struct view member = view_as_stored(member_view(&placed->near, name, k));
        for (int64_t j = 0; j < member.cols; j++)
            memset(view_at(member, 0, j), filler(name), (size_t)member.rows * member.type->size);
    }
    const char *at = buffer->near, *end = at + buffer->bytes;
    if (at < end && *at == (char)filler(name) && memcmp(at, at + 1, buffer->bytes - 1) == 0)
        at = end;
    while (at < end && *at == (char)filler(name))
        at++;
    return expect(at == end, "wrote outside %s, at element %ld with ld %ld and stride %ld",
                  operand_label(name), (at - x->view.data) / (long)x->view.type->size,
                  (long)x->view.ld, (long)x->stride);
}

bool placed_fetch(struct placed *placed, const struct arrays *result)
{
    bool is_intact = true;
    for (int name = 0; name < OPERAND_COUNT; name++) {
        if (!result->of[name].view.type)
            continue;
        const struct buffer *buffer = &placed->buffer[name];
        const struct guarded guarded = placed->guarded[name];
        placed->guarded[name] = (struct guarded){0};
        if (!guarded.mapping && buffer->memory == PLACE_DEVICE)
            copy_with_cuda(buffer->near, buffer->seen, buffer->bytes);
        for (int64_t k = 0; k < result->shape.count; k++)
            matrix_copy(member_view(result, name, k), member_view(&placed->near, name, k));
        is_intact &= guarded.mapping ? expect(guard_pages_unmap(guarded), "wrote outside %s",
                                              operand_label(name))
                                     : has_only_members(placed, name);
        is_intact &= expect(
            shape_writes(&result->shape, name) ||
                matrix_same_bits(all_members(result, name), all_members(&placed->given, name)),
            "changed %s, an input", operand_label(name));
    }
    return is_intact;
}

struct arrays placed_result(struct placed *placed)
{
    const struct arrays result = arrays_create(placed->given.shape);
    placed_fetch(placed, &result);
    return result;
}

void placed_free(struct placed *placed)
{
    for (int name = 0; name < OPERAND_COUNT; name++) {
        buffer_free(&placed->buffer[name]);
        buffer_free(&placed->table[name]);
        buffer_free(&placed->hidden[name]);
    }
}

#ifdef LUGE_WITH_CUDA
void placed_queue_move(struct placed *placed, bool is_away, void *stream)
{
    for (int name = 0; name < OPERAND_COUNT; name++) {
        struct buffer *home = &placed->buffer[name], *hidden = &placed->hidden[name];
        if (!placed->given.of[name].view.type || home->memory != PLACE_DEVICE)
            continue;
        buffer_fit(hidden, PLACE_DEVICE, home->bytes, &(struct placement){0});
        char *from = is_away ? home->seen : hidden->seen, *to = is_away ? hidden->seen : home->seen;
        require_cuda(cudaMemcpyAsync(to, from, home->bytes, cudaMemcpyDeviceToDevice, stream));
        require_cuda(cudaMemsetAsync(from, NAN_BYTE, home->bytes, stream));
    }
}
#endif
