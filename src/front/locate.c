#include "front/locate.h"

#include "front/engine_loader.h"
#include "os/loader.h"
#include "os/objects.h"
#include "routine/arguments.h"

#include <stdatomic.h>

/* From cuda.h, which libluge.so is built without. */
enum {
    ATTRIBUTE_MEMORY_TYPE = 2,
    ATTRIBUTE_IS_MANAGED = 8,
    ATTRIBUTE_DEVICE_ORDINAL = 9,
    ATTRIBUTE_RANGE_START = 11,
    ATTRIBUTE_RANGE_SIZE = 12,
    DEVICE_CONCURRENT_MANAGED_ACCESS = 89,
    MEMORY_HOST = 1,
    MEMORY_DEVICE = 2,
};
typedef int get_attributes(unsigned count, const int *attributes, void **values, uintptr_t pointer);
typedef int get_device(int *device, int ordinal);
typedef int get_device_attribute(int *value, int attribute, int device);

/* The driver's functions, for one call's arrays. */
struct locator {
    get_attributes *describe_pointer;
    get_device *find_device;
    get_device_attribute *describe_device;
    bool has_met_managed; /* of the kind that counts as a device's */
};

static void find_functions(void *context)
{
    const struct link_map *driver = object_named("libcuda.so.1");
    if (driver)
        *(struct locator *)context = (struct locator){
            (get_attributes *)object_function(driver, "cuPointerGetAttributes"),
            (get_device *)object_function(driver, "cuDeviceGet"),
            (get_device_attribute *)object_function(driver, "cuDeviceGetAttribute"), false};
}

/* False if there is no driver. It is looked for only after a library has been loaded. */
static bool find_driver(struct locator *locator)
{
    static _Atomic(get_attributes *) describe_pointer;
    static _Atomic(get_device *) find_device;
    static _Atomic(get_device_attribute *) describe_device;
    static atomic_ullong loads_searched;
    if (engine_is_inherited())
        return false;
    loader_counter *counter = loader_loads();
    const unsigned long long loads = counter ? *counter : loads_searched + 1;
    const bool is_up_to_date = loads == loads_searched;
    *locator = (struct locator){.describe_pointer = describe_pointer};
    if (locator->describe_pointer || is_up_to_date) {
        locator->find_device = find_device;
        locator->describe_device = describe_device;
        return locator->describe_pointer;
    }
    objects_visit(find_functions, locator);
    bool is_kept = false;
    if (!locator->describe_pointer || !objects_keep(locator->describe_pointer, &is_kept)) {
        loads_searched = loads;
        return false;
    }
    if (is_kept) {
        find_device = locator->find_device;
        describe_device = locator->describe_device;
        describe_pointer = locator->describe_pointer;
    }
    return true;
}

/* On WSL 2, for one, the CPU must not touch any managed memory while a kernel runs. */
static bool shares_managed_memory(const struct locator *locator, int gpu)
{
    int device = 0, is_shared = 0;
    return locator->find_device(&device, gpu) == 0 &&
           locator->describe_device(&is_shared, DEVICE_CONCURRENT_MANAGED_ACCESS, device) == 0 &&
           is_shared;
}

static struct location locate(struct locator *locator, const void *first, const void *last)
{
    static const int attributes[] = {ATTRIBUTE_MEMORY_TYPE, ATTRIBUTE_IS_MANAGED,
                                     ATTRIBUTE_DEVICE_ORDINAL, ATTRIBUTE_RANGE_START,
                                     ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0, is_managed = 0;
    int gpu = 0;
    uintptr_t start = 0, size = 0;
    void *values[] = {&type, &is_managed, &gpu, &start, &size};
    if (locator->describe_pointer(sizeof values / sizeof *values, attributes, values,
                                  (uintptr_t)first) != 0 ||
        (is_managed && shares_managed_memory(locator, gpu)))
        return (struct location){.place = PLACE_HOST};
    locator->has_met_managed |= is_managed != 0;
    if (type == MEMORY_DEVICE || is_managed)
        return (struct location){PLACE_DEVICE, gpu};
    const bool is_all_pinned = type == MEMORY_HOST && (uintptr_t)last - start < size;
    return (struct location){.place = is_all_pinned ? PLACE_PINNED : PLACE_HOST};
}

static struct location locate_matrix(struct locator *locator, struct view a)
{
    if (view_is_empty(a))
        return (struct location){.place = PLACE_HOST};
    return locate(locator, a.data, view_at(a, a.rows - 1, a.cols - 1) + a.type->size - 1);
}

static void locate_call(struct locator *locator, struct call *call)
{
    call->a_at = locate_matrix(locator, call->a);
    call->b_at = locate_matrix(locator, call->b);
    if (call->pivots)
        call->pivots_at = locate(locator, call->pivots, call->pivots);
}

void call_locate(struct call *call)
{
    struct locator locator;
    if (find_driver(&locator))
        locate_call(&locator, call);
}

bool call_locate_unless_managed(struct call *call)
{
    struct locator locator = {0};
    struct call located = *call;
    if (find_driver(&locator))
        locate_call(&locator, &located);
    if (!locator.has_met_managed)
        *call = located;
    return !locator.has_met_managed;
}

/* A kernel loads whole elements. A misaligned load would be the end of the program's context. */
static bool is_stray(const void *array, struct location at, size_t element_size, int gpu)
{
    return at.place == PLACE_DEVICE && (at.gpu != gpu || (uintptr_t)array % element_size != 0);
}

int call_stray_argument(const struct call *call)
{
    const int gpu = call_gpu(call), pivots = routine_pivots_position(call->routine);
    const size_t size = call->a.type->size;
    if (is_stray(call->a.data, call->a_at, size, gpu))
        return routine_matrix_position(call->routine);
    if (is_stray(call->pivots, call->pivots_at, sizeof *call->pivots, gpu))
        return pivots;
    return is_stray(call->b.data, call->b_at, size, gpu) ? pivots + 1 : 0;
}

/* `last` is the offset of a member's last byte. */
static void locate_series(struct locator *locator, struct series *series, int64_t count,
                          int64_t last)
{
    if (!series->data)
        return;
    if (!series->is_table) {
        series->at = locate(locator, series->data, series_member(series, count - 1) + last);
        return;
    }
    series->table_at = locate(locator, series->data, series->data + count * sizeof(char *) - 1);
    if (series->table_at.place == PLACE_DEVICE) {
        series->at = series->table_at;
        return;
    }
    const struct location first =
        locate(locator, series_member(series, 0), series_member(series, 0));
    if (first.place == PLACE_DEVICE) /* that it is pinned says nothing of the others */
        series->at = first;
}

static int64_t last_byte(const struct batch *batch, const struct series *series, int64_t cols)
{
    return ((cols - 1) * series->ld + batch->rows) * (int64_t)batch->type->size - 1;
}

static void locate_batch(struct locator *locator, struct batch *batch)
{
    const int64_t count = batch->count, integer = sizeof(int32_t);
    locate_series(locator, &batch->a, count, last_byte(batch, &batch->a, batch->cols));
    locate_series(locator, &batch->b, count, last_byte(batch, &batch->b, batch->nrhs));
    locate_series(locator, &batch->inverse, count, last_byte(batch, &batch->inverse, batch->cols));
    locate_series(locator, &batch->row_pivots, count, batch_pivots(batch) * integer - 1);
    locate_series(locator, &batch->col_pivots, count, batch_pivots(batch) * integer - 1);
    locate_series(locator, &batch->info, count, integer - 1);
}

void batch_locate(struct batch *batch)
{
    struct locator locator;
    if (find_driver(&locator))
        locate_batch(&locator, batch);
}

bool batch_locate_unless_managed(struct batch *batch)
{
    struct locator locator = {0};
    struct batch located = *batch;
    if (find_driver(&locator))
        locate_batch(&locator, &located);
    if (!locator.has_met_managed)
        *batch = located;
    return !locator.has_met_managed;
}

static bool series_is_stray(const struct batch *batch, const struct series *series,
                            size_t element_size)
{
    const int gpu = batch_gpu(batch);
    if (!series->is_table)
        return is_stray(series->data, series->at, element_size, gpu);
    if (series->table_at.place == PLACE_DEVICE)
        return is_stray(series->data, series->table_at, sizeof(char *), gpu);
    for (int64_t k = 0; series->at.place == PLACE_DEVICE && k < batch->count; k++)
        if (is_stray(series_member(series, k), series->at, element_size, gpu))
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
