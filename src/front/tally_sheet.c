#include "front/tally_sheet.h"

#include "base/clock.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/shm.h>
#include <unistd.h>

/* Its value is the segment's number, a colon and the key. */
static const char variable[] = "LUGE_TALLY";

static struct tally_sheet *attach(int segment)
{
    void *memory = shmat(segment, NULL, 0);
    return (intptr_t)memory == -1 ? NULL : memory;
}

struct tally_sheet *tally_sheet_create(void)
{
    uint64_t noise = 0;
    if (getentropy(&noise, sizeof noise) != 0)
        return NULL;
    const int segment = shmget(IPC_PRIVATE, sizeof(struct tally_sheet), 0600);
    if (segment < 0)
        return NULL;
    struct tally_sheet *sheet = attach(segment);
    shmctl(segment, IPC_RMID, NULL); /* Linux lets others attach until the last has left */
    if (!sheet)
        return NULL;
    sheet->key = (int64_t)(noise >> 1 | 1);
    char value[48];
    snprintf(value, sizeof value, "%d:%" PRId64, segment, sheet->key);
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): only the command gets here */
    return setenv(variable, value, 1) == 0 ? sheet : NULL;
}

/* A launcher may carry the variable to other nodes, where the number means something else. */
struct tally_sheet *tally_sheet_inherited(void)
{
    const char *value = secure_getenv(variable);
    struct word word = word_trimmed(value ? value : "");
    int64_t segment = 0, key = 0;
    struct shmid_ds facts;
    if (!word_take_integer(&word, INT_MAX, &segment) || !word_take(&word, ":") ||
        !word_take_integer(&word, INT64_MAX, &key) || key == 0 ||
        shmctl((int)segment, IPC_STAT, &facts) != 0 ||
        facts.shm_segsz != sizeof(struct tally_sheet) || facts.shm_perm.uid != geteuid())
        return NULL;
    struct tally_sheet *sheet = attach((int)segment);
    if (!sheet || sheet->key == key)
        return sheet;
    shmdt(sheet);
    return NULL;
}

void tally_sheet_close(struct tally_sheet *sheet)
{
    sheet->key = 0;
}

bool tally_sheet_is_open(const struct tally_sheet *sheet)
{
    return sheet->key != 0;
}

/* One word, so that no process can die holding a lock. The low bits count the calls under way. The
 * others hold the microseconds so far, less the time of the last start while it runs. */
enum { RUNNER_BITS = 16, RUNNER_MASK = (1 << RUNNER_BITS) - 1 };

static uint64_t shifted_now(void)
{
    return (uint64_t)(1e6 * clock_seconds()) << RUNNER_BITS;
}

void tally_stopwatch_start(struct tally_sheet *sheet)
{
    uint64_t old = sheet->stopwatch;
    while (!atomic_compare_exchange_weak(&sheet->stopwatch, &old,
                                         old + 1 - (old & RUNNER_MASK ? 0 : shifted_now())))
        continue;
}

void tally_stopwatch_stop(struct tally_sheet *sheet)
{
    uint64_t old = sheet->stopwatch;
    while (!atomic_compare_exchange_weak(&sheet->stopwatch, &old,
                                         old - 1 + ((old - 1) & RUNNER_MASK ? 0 : shifted_now())))
        continue;
}

double tally_stopwatch_seconds(const struct tally_sheet *sheet)
{
    const uint64_t watch = sheet->stopwatch;
    return 1e-6 * (double)((watch + (watch & RUNNER_MASK ? shifted_now() : 0)) >> RUNNER_BITS);
}
