/* Whether a batch in host memory is worth a trip to the devices. */
#ifndef LUGE_MODEL_OFFLOAD_BATCH_H
#define LUGE_MODEL_OFFLOAD_BATCH_H
#include "model/offload.h"
#include "routine/batch.h"

/* What would run the batch on the CPU. */
enum rival { RIVAL_LOOP, RIVAL_LAPACK_GETC2 };

/* The threads that the CPU has for a batch. */
int offload_batch_threads(const struct settings *, const struct offload_rates *);

/* Whether the members are so large and few that a threaded LAPACK, taking each in turn, is quicker
 * than a thread for each. */
bool batch_suits_lapack(const struct batch *, int threads);

/* Like offload_device_seconds, offload_saving and offload_is_worthwhile. They read no array. */
double offload_batch_device_seconds(const struct batch *, const struct settings *,
                                    const struct offload_rates *);
double offload_batch_saving(const struct batch *, enum rival, const struct settings *,
                            const struct offload_rates *);
bool offload_batch_is_worthwhile(const struct batch *, enum rival, const struct settings *,
                                 const struct offload_rates *, double startup);

/* Like offload_threshold, for LAPACK's ?getc2. */
int64_t offload_getc2_threshold(const struct scalar *, const struct settings *,
                                const struct offload_rates *, double startup);

/* A shortcut for tiny calls of it, in integers alone. True only if the decision would be no. */
enum { OFFLOAD_LEAST_GETC2_ORDER = 32 };
static inline bool offload_getc2_is_out_of_question(const struct settings *settings, int64_t order)
{
    return order < (settings->min_size > 0 ? settings->min_size : OFFLOAD_LEAST_GETC2_ORDER);
}
#endif
