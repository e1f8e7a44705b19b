/* One rank's part of a call in NVIDIA's cuSOLVERMp, which is found at run time. So are NCCL and
 * CUDA, among its dependencies. */
#ifndef LUGE_FRONT_SCALAPACK_CUSOLVERMP_H
#define LUGE_FRONT_SCALAPACK_CUSOLVERMP_H
#include "base/status.h"
#include "front/scalapack/probe.h"
#include "settings/settings.h"

struct nccl_id {
    char bytes[128];
};

/* It starts as zero, but for what is said here. */
struct mp_job {
    /* Before mp_open. */
    const struct routine_row *row;
    int gpu; /* or -1, for one by the rank's place on its node */
    struct memory_cap cap;
    struct share given[DISTRIBUTED_MATRICES]; /* the caller's; only mp_upload reads its arrays */

    uint64_t gpu_identity; /* from mp_open; it differs between any two GPUs */
    struct nccl_id id;     /* likewise; before mp_connect, all take one rank's */

    /* In host memory, from mp_open. mp_download fills them. */
    struct share result[DISTRIBUTED_MATRICES];
    int64_t *pivots; /* the rank's own; for a solve from factors, set them before mp_upload */
    int info;

    enum reason failure;
    char detail[STATUS_DETAIL_SIZE];

    void *stream, *communicator, *handle, *grid, *descriptor[DISTRIBUTED_MATRICES];
    void *device_matrix[DISTRIBUTED_MATRICES], *device_pivots, *device_info;
    void *device_work, *host_work;
    size_t device_bytes, host_bytes;
    int64_t bytes_held; /* on the GPU */
};

/* The steps, in order, each on any thread. One that fails sets `failure`. All ranks must take
 * mp_connect and mp_solve together, and if one fails there the others may never return. */
typedef void mp_step(struct mp_job *);
mp_step mp_open, mp_upload, mp_connect, mp_solve, mp_download;

/* At any stage. It frees all but the job itself. */
mp_step mp_close;
#endif
