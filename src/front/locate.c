#include "front/locate.h"

#include "front/engine_loader.h"
#include "os/loader.h"
#include "os/objects.h"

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

static void locate_operand(struct locator *locator, struct operand *x, int64_t count)
{
    char *data = x->view.data;
    if (!x->is_table) {
        const struct view last = operand_member(x, count - 1);
        x->at = locate(locator, data,
                       view_at(last, last.rows - 1, last.cols - 1) + last.type->size - 1);
        return;
    }
    x->table_at = locate(locator, data, data + count * sizeof(char *) - 1);
    if (x->table_at.place == PLACE_DEVICE) {
        x->at = x->table_at;
        return;
    }
    const char *first = operand_member(x, 0).data;
    const struct location at = locate(locator, first, first);
    if (at.place == PLACE_DEVICE) /* that it is pinned says nothing of the others */
        x->at = at;
}

bool call_locate(struct call *call)
{
    struct locator locator;
    if (!find_driver(&locator))
        return false;
    for (struct operand *x = call->operand; x < call->operand + OPERAND_COUNT; x++)
        if (x->view.data && !view_is_empty(x->view))
            locate_operand(&locator, x, call->count);
    return locator.has_met_managed;
}

bool call_locate_unless_managed(struct call *call)
{
    struct call located = *call;
    if (call_locate(&located))
        return false;
    *call = located;
    return true;
}

/* A kernel loads whole elements. A misaligned load would be the end of the program's context. */
static bool is_stray(const void *array, struct location at, size_t element_size, int gpu)
{
    return at.place == PLACE_DEVICE && (at.gpu != gpu || (uintptr_t)array % element_size != 0);
}

static bool operand_is_stray(const struct operand *x, int64_t count, int gpu)
{
    if (x->table_at.place == PLACE_DEVICE)
        return is_stray(x->view.data, x->table_at, sizeof(char *), gpu);
    for (int64_t k = 0; x->at.place == PLACE_DEVICE && k < (x->is_table ? count : 1); k++)
        if (is_stray(operand_member(x, k).data, x->at, x->view.type->size, gpu))
            return true;
    return false;
}

int call_stray_argument(const struct call *call, const struct signature *signature)
{
    const int gpu = call_gpu(call);
    for (int i = 0; gpu >= 0 && i < signature->count; i++) {
        const struct operand *x = operand_at(call, signature, i);
        if (x && (operand_is_stray(x, call->count, gpu) ||
                  (x == &call->result && x->at.place == PLACE_DEVICE)))
            return i + 1;
    }
    return 0;
}
