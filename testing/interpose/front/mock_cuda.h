/* A libcuda.so.1 that knows one thing: the kinds of memory that a test has declared to it. */
#ifndef LUGE_TESTING_INTERPOSE_FRONT_MOCK_CUDA_H
#define LUGE_TESTING_INTERPOSE_FRONT_MOCK_CUDA_H
#include <stddef.h>

enum mock_kind { MOCK_PINNED, MOCK_DEVICE, MOCK_MANAGED, MOCK_FAILING };

struct mock_range {
    const void *start;
    size_t bytes; /* 0 in unused entries */
    enum mock_kind kind;
    int gpu;
};

enum { MOCK_RANGES = 3 };

/* The only GPU whose concurrentManagedAccess is 0. */
enum { MOCK_UNSHARING_GPU = 5 };

__attribute__((visibility("default"))) extern struct mock_range mock_ranges[MOCK_RANGES];
#endif
