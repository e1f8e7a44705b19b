/* What a process holds, and could leak. */
#ifndef LUGE_TESTING_INTERPOSE_SOAK_RESOURCE_USAGE_H
#define LUGE_TESTING_INTERPOSE_SOAK_RESOURCE_USAGE_H
#include <stdbool.h>
#include <stdint.h>

enum resource { USED_RESIDENT, USED_HEAP, USED_DESCRIPTORS, USED_THREADS, USED_ON_GPU, USED_COUNT };

/* Memory is in KiB. That on the GPU is the whole GPU's; host devices' is on the heap. */
struct resource_usage {
    bool has_gpu;
    int64_t amount[USED_COUNT];
};

/* Makes malloc give back what is freed. Otherwise each thread's arena may keep 64 MiB. */
void usage_prepare(void);

struct resource_usage usage_measure(bool has_gpu);
void usage_note(const struct resource_usage *usage, const char *who, const char *when);

/* By more than allocators' and drivers' own pools account for. */
bool usage_grew(const struct resource_usage *before, const struct resource_usage *after);

/* Reports each such growth to expect(). */
void expect_no_growth(const struct resource_usage *before, const struct resource_usage *after);
#endif
