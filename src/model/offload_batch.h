/* The estimates for a batch in host memory, with so many CPU threads. They read no array. */
#ifndef LUGE_MODEL_OFFLOAD_BATCH_H
#define LUGE_MODEL_OFFLOAD_BATCH_H
#include "model/offload.h"

/* Whether the members are so large and few that a threaded LAPACK, taking each in turn, is quicker
 * than a thread for each. */
bool batch_suits_lapack(const struct call *, int threads);

double offload_batch_device_seconds(const struct call *, int threads, const struct offload_rates *);
double offload_batch_saving(const struct call *, enum rival, int threads,
                            const struct offload_rates *);
#endif
