/* Threads that help one caller at a time, and stay for the next call. They spin for a moment after
 * a job, then sleep, and end when they have been idle for a while. They need no engine, and a
 * forked child starts its own. */
#ifndef LUGE_CPU_BATCH_BATCH_POOL_H
#define LUGE_CPU_BATCH_BATCH_POOL_H
#include <stdbool.h>
#include <stddef.h>

/* A job that takes one core less than this is not worth handing over. */
extern const double batch_pool_least_seconds;

struct batch_pool_job {
    void (*do_part)(void *context, int part, void *scratch);
    void *context;
    int parts;
    size_t scratch_bytes;
};

/* Reserves the pool for a job that would take one core this long. Returns how many parts it should
 * have, from 1 to `most`; or 0, at once, if the pool is another caller's. */
int batch_pool_reserve(double seconds, int most);

bool batch_pool_is_reserved(void);

/* Does each part once, and ends the reservation. The caller does part 0 in `scratch`, and then all
 * that no thread has begun. Returns how many threads had a part offered, the caller included. */
int batch_pool_run(const struct batch_pool_job *, void *scratch);

/* All of that for a job whose parts take work until none is left, and need no scratch. The caller
 * works alone if the job is short or the pool is another's. */
int batch_pool_share(void (*do_part)(void *context, int part, void *scratch), void *context,
                     double seconds, int most);
#endif
