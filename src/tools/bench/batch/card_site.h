/* Batches on GPU 0: what the entrants there share. */
#ifndef LUGE_TOOLS_BENCH_BATCH_CARD_SITE_H
#define LUGE_TOOLS_BENCH_BATCH_CARD_SITE_H
#include "tools/bench/batch/entrant.h"
#include "tools/bench/cuda_verdict.h"

struct gpu {
    cudaStream_t stream;

    /* These belong to the workload that was admitted last, and are on the GPU. */
    char *spare;                           /* as large as all its matrices A */
    void *a_table, *b_table, *spare_table; /* pointers to each member's */
};

const struct gpu *gpu_in_use(void);

/* An entrant's `run`, given a function that queues its work on the stream. */
bool gpu_run(struct heat *, bool (*queue_work)(struct heat *));
#endif
