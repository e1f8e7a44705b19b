#include "front/report/stats_shm.h"

#include "os/clock.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/shm.h>
#include <unistd.h>

/* Its value is the segment's number, a colon and the key. */
static const char variable[] = "LUGE_TALLY";

static struct stats_shm *attach(int segment)
{
    void *memory = shmat(segment, NULL, 0);
    return (intptr_t)memory == -1 ? NULL : memory;
}

struct stats_shm *stats_shm_create(void)
{
    uint64_t noise = 0;
    if (getentropy(&noise, sizeof noise) != 0)
        return NULL;
    const int segment = shmget(IPC_PRIVATE, sizeof(struct stats_shm), 0600);
    if (segment < 0)
        return NULL;
    struct stats_shm *shm = attach(segment);
    shmctl(segment, IPC_RMID, NULL); /* Linux lets others attach until the last has left */
    if (!shm)
        return NULL;
    shm->key = (int64_t)(noise >> 1 | 1);
    char value[48];
    snprintf(value, sizeof value, "%d:%" PRId64, segment, shm->key);
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): only the command and Python, which holds its lock */
    return setenv(variable, value, 1) == 0 ? shm : NULL;
}

/* A launcher may carry the variable to other nodes, where the number means something else. */
struct stats_shm *stats_shm_inherited(void)
{
    const char *value = secure_getenv(variable);
    struct word word = word_trimmed(value ? value : "");
    int64_t segment = 0, key = 0;
    struct shmid_ds facts;
    if (!word_take_integer(&word, INT_MAX, &segment) || !word_take(&word, ":") ||
        !word_take_integer(&word, INT64_MAX, &key) || key == 0 ||
        shmctl((int)segment, IPC_STAT, &facts) != 0 ||
        facts.shm_segsz != sizeof(struct stats_shm) || facts.shm_perm.uid != geteuid())
        return NULL;
    struct stats_shm *shm = attach((int)segment);
    if (!shm || shm->key == key)
        return shm;
    shmdt(shm);
    return NULL;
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
