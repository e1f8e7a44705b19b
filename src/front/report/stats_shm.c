#include "front/report/stats_shm.h"

#include "os/clock.h"
#include "os/segment.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Its value is the segment's number, a colon and the key. */
static const char variable[] = "LUGE_TALLY";

struct stats_shm *stats_shm_create(void)
{
    struct segment_name name;
    struct stats_shm *shm = segment_create(sizeof *shm, &name);
    if (!shm)
        return NULL;
    char value[48];
    snprintf(value, sizeof value, "%" PRId64 ":%" PRId64, name.number, name.key);
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): only the command and Python, which holds its lock */
    return setenv(variable, value, 1) == 0 ? shm : NULL;
}

struct stats_shm *stats_shm_inherited(void)
{
    const char *value = secure_getenv(variable);
    struct word word = word_trimmed(value ? value : "");
    struct segment_name name = {0};
    const bool is_named = word_take_integer(&word, INT_MAX, &name.number) &&
                          word_take(&word, ":") && word_take_integer(&word, INT64_MAX, &name.key);
    return is_named ? segment_attach(sizeof(struct stats_shm), name) : NULL;
}

void stats_shm_close(struct stats_shm *shm)
{
    shm->key = 0;
}

bool stats_shm_is_open(const struct stats_shm *shm)
{
    return shm->key != 0;
}

/* One word, so that no process can die holding a lock. The low bits count the calls under way. The
 * others hold the microseconds so far, less the time of the last start while it runs. */
enum { RUNNER_BITS = 16, RUNNER_MASK = (1 << RUNNER_BITS) - 1 };

static uint64_t shifted_now(void)
{
    return (uint64_t)(1e6 * clock_seconds()) << RUNNER_BITS;
}

void stats_stopwatch_start(struct stats_shm *shm)
{
    uint64_t old = shm->stopwatch;
    while (!atomic_compare_exchange_weak(&shm->stopwatch, &old,
                                         old + 1 - (old & RUNNER_MASK ? 0 : shifted_now())))
        continue;
}

void stats_stopwatch_stop(struct stats_shm *shm)
{
    uint64_t old = shm->stopwatch;
    while (!atomic_compare_exchange_weak(&shm->stopwatch, &old,
                                         old - 1 + ((old - 1) & RUNNER_MASK ? 0 : shifted_now())))
        continue;
}

double stats_stopwatch_seconds(const struct stats_shm *shm)
{
    const uint64_t watch = shm->stopwatch;
    return 1e-6 * (double)((watch + (watch & RUNNER_MASK ? shifted_now() : 0)) >> RUNNER_BITS);
}
