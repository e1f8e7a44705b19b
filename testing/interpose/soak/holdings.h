/* What a process holds, and could leak. */
#ifndef LUGE_TESTING_INTERPOSE_SOAK_HOLDINGS_H
#define LUGE_TESTING_INTERPOSE_SOAK_HOLDINGS_H
#include <stdbool.h>
#include <stdint.h>

enum holding { HELD_RESIDENT, HELD_HEAP, HELD_DESCRIPTORS, HELD_THREADS, HELD_ON_GPU, HELD_COUNT };

/* Memory is in KiB. That on the GPU is the whole GPU's; host devices' is on the heap. */
struct holdings {
    bool has_gpu;
    int64_t amount[HELD_COUNT];
};

/* Makes malloc give back what is freed. Otherwise each thread's arena may keep 64 MiB. */
void holdings_prepare(void);

struct holdings holdings_measure(bool has_gpu);
void holdings_note(const struct holdings *holdings, const char *who, const char *when);

/* By more than allocators' and drivers' own pools account for. */
bool holdings_grew(const struct holdings *before, const struct holdings *after);

/* Reports each such growth to expect(). */
void expect_no_growth(const struct holdings *before, const struct holdings *after);
#endif
