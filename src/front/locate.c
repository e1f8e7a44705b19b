#include "front/locate.h"

#include "base/arguments.h"
#include "base/descriptors.h"
#include "base/loader.h"
#include "front/engine_loader.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>

/* From cuda.h, which libluge.so is built without. */
enum {
    ATTRIBUTE_MEMORY_TYPE = 2,
    ATTRIBUTE_IS_MANAGED = 8,
    ATTRIBUTE_DEVICE_ORDINAL = 9,
    ATTRIBUTE_RANGE_START = 11,
    ATTRIBUTE_RANGE_SIZE = 12,
    MEMORY_HOST = 1,
    MEMORY_DEVICE = 2,
};
typedef int get_attributes(unsigned count, const int *attributes, void **values, uintptr_t pointer);

static _Atomic(get_attributes *) driver;
static atomic_ullong loads_searched;

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = object->dlpi_adds;
    return 1;
}

/* Even a failing dlopen reads the disk, so it is tried only after a library has been loaded. */
static get_attributes *find_driver(void)
{
    if (driver)
        return driver;
    unsigned long long loads = 0;
    loader_enter();
    dl_iterate_phdr(count_loads, &loads);
    if (loads != loads_searched) {
        RESERVE_STANDARD_DESCRIPTORS();
        void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        if (library)
            driver = (get_attributes *)dlsym(library, "cuPointerGetAttributes");
        dlerror(); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
        loads_searched = loads;
    }
    loader_leave();
    return driver;
}

/* Managed memory is the CPU's to read, so it counts as the host's. */
static struct location locate(get_attributes *ask, const void *first, const void *last)
{
    static const int attributes[] = {ATTRIBUTE_MEMORY_TYPE, ATTRIBUTE_IS_MANAGED,
                                     ATTRIBUTE_DEVICE_ORDINAL, ATTRIBUTE_RANGE_START,
                                     ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0, is_managed = 0;
    int card = 0;
    uintptr_t start = 0, size = 0;
    void *values[] = {&type, &is_managed, &card, &start, &size};
    if (ask(sizeof values / sizeof *values, attributes, values, (uintptr_t)first) != 0 ||
        is_managed)
        return (struct location){.place = PLACE_HOST};
    if (type == MEMORY_DEVICE)
        return (struct location){PLACE_DEVICE, card};
    const bool is_all_pinned = type == MEMORY_HOST && (uintptr_t)last - start < size;
    return (struct location){.place = is_all_pinned ? PLACE_PINNED : PLACE_HOST};
}

static struct location locate_matrix(get_attributes *ask, struct view a)
{
    if (view_is_empty(a))
        return (struct location){.place = PLACE_HOST};
    return locate(ask, a.data, view_at(a, a.rows - 1, a.cols - 1) + a.type->size - 1);
}

void call_locate(struct call *call)
{
    get_attributes *ask = engine_is_inherited() ? NULL : find_driver();
    if (!ask)
        return;
    call->a_at = locate_matrix(ask, call->a);
    call->b_at = locate_matrix(ask, call->b);
    if (call->pivots)
        call->pivots_at = locate(ask, call->pivots, call->pivots);
}

/* A kernel loads whole elements. A misaligned load would be the end of the program's context. */
static bool is_stray(const void *array, struct location at, size_t element_size, int card)
{
    return at.place == PLACE_DEVICE && (at.card != card || (uintptr_t)array % element_size != 0);
}

int call_stray_argument(const struct call *call)
{
    const int card = call_card(call), pivots = routine_pivots_position(call->routine);
    const size_t size = call->a.type->size;
    if (is_stray(call->a.data, call->a_at, size, card))
        return routine_matrix_position(call->routine);
    if (is_stray(call->pivots, call->pivots_at, sizeof *call->pivots, card))
        return pivots;
    return is_stray(call->b.data, call->b_at, size, card) ? pivots + 1 : 0;
}

/* `last` is the offset of a member's last byte. */
static void locate_series(get_attributes *ask, struct series *series, int64_t count, int64_t last)
{
    if (!series->data)
        return;
    if (!series->is_table) {
        series->at = locate(ask, series->data, series_member(series, count - 1) + last);
        return;
    }
    series->table_at = locate(ask, series->data, series->data + count * sizeof(char *) - 1);
    if (series->table_at.place == PLACE_DEVICE) {
        series->at = series->table_at;
        return;
    }
    const struct location first = locate(ask, series_member(series, 0), series_member(series, 0));
    if (first.place == PLACE_DEVICE) /* that it is pinned says nothing of the others */
        series->at = first;
}

static int64_t last_byte(const struct batch *batch, const struct series *series, int64_t cols)
{
    return ((cols - 1) * series->ld + batch->rows) * (int64_t)batch->type->size - 1;
}

void batch_locate(struct batch *batch)
{
    get_attributes *ask = engine_is_inherited() ? NULL : find_driver();
    if (!ask)
        return;
    const int64_t count = batch->count, integer = sizeof(int32_t);
    locate_series(ask, &batch->a, count, last_byte(batch, &batch->a, batch->cols));
    locate_series(ask, &batch->b, count, last_byte(batch, &batch->b, batch->nrhs));
    locate_series(ask, &batch->inverse, count, last_byte(batch, &batch->inverse, batch->cols));
    locate_series(ask, &batch->row_pivots, count, batch_pivots(batch) * integer - 1);
    locate_series(ask, &batch->col_pivots, count, batch_pivots(batch) * integer - 1);
    locate_series(ask, &batch->info, count, integer - 1);
}

static bool series_is_stray(const struct batch *batch, const struct series *series,
                            size_t element_size)
{
    const int card = batch_card(batch);
    if (!series->is_table)
        return is_stray(series->data, series->at, element_size, card);
    if (series->table_at.place == PLACE_DEVICE)
        return is_stray(series->data, series->table_at, sizeof(char *), card);
    for (int64_t k = 0; series->at.place == PLACE_DEVICE && k < batch->count; k++)
        if (is_stray(series_member(series, k), series->at, element_size, card))
            return true;
    return false;
}

enum argument batch_stray_argument(const struct batch *batch)
{
    const struct {
        enum argument argument;
        const struct series *series;
        size_t element_size;
    } arrays[] = {{ARGUMENT_A, &batch->a, batch->type->size},
                  {ARGUMENT_IPIV, &batch->row_pivots, sizeof(int32_t)},
                  {ARGUMENT_JPIV, &batch->col_pivots, sizeof(int32_t)},
                  {ARGUMENT_B, &batch->b, batch->type->size},
                  {ARGUMENT_INFO, &batch->info, sizeof(int32_t)}};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        if (series_is_stray(batch, arrays[i].series, arrays[i].element_size))
            return arrays[i].argument;
    return ARGUMENT_NONE;
}
