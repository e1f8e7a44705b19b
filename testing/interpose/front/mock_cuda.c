#include "testing/interpose/front/mock_cuda.h"

#include <stdint.h>

/* From cuda.h. */
enum {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
    CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS = 89,
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_DEVICE = 2,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_DEINITIALIZED = 4,
};

struct mock_range mock_ranges[MOCK_RANGES];

__attribute__((visibility("default"))) int
cuPointerGetAttributes(unsigned count, const int *attributes, void **values, uintptr_t pointer);

__attribute__((visibility("default"))) int cuDriverGetVersion(int *version);

__attribute__((visibility("default"))) int cuDeviceGet(int *device, int ordinal);
__attribute__((visibility("default"))) int cuDeviceGetAttribute(int *value, int attribute,
                                                                int device);

/* A handle need not be the ordinal. */
int cuDeviceGet(int *device, int ordinal)
{
    *device = ~ordinal;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = ~device != MOCK_UNSHARING_GPU;
    return attribute == CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS ? 0
                                                                      : CUDA_ERROR_INVALID_VALUE;
}

/* Older than any runtime that luge builds with. */
int cuDriverGetVersion(int *version)
{
    *version = 10020;
    return 0;
}

static int describe(const struct mock_range *range, int attribute, void *value)
{
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)value = range->kind == MOCK_PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        return 0;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        *(unsigned *)value = range->kind == MOCK_MANAGED;
        return 0;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *(int *)value = range->gpu;
        return 0;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        *(uintptr_t *)value = (uintptr_t)range->start;
        return 0;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        *(size_t *)value = range->bytes;
        return 0;
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

/* An address that the driver does not know is no error. */
int cuPointerGetAttributes(unsigned count, const int *attributes, void **values, uintptr_t pointer)
{
    for (const struct mock_range *range = mock_ranges; range < mock_ranges + MOCK_RANGES; range++) {
        if (pointer - (uintptr_t)range->start >= range->bytes)
            continue;
        for (unsigned i = 0; i < count; i++)
            if (describe(range, attributes[i], values[i]) != 0)
                return CUDA_ERROR_INVALID_VALUE;
        return range->kind == MOCK_FAILING ? CUDA_ERROR_DEINITIALIZED : 0;
    }
    return 0;
}
