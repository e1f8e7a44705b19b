/* cuBLAS's batched routines. It has no full pivoting, so getrfBatched is the peer of that too. */
#include "tools/bench/batch/card_site.h"

#include <cublas_v2.h>

/* Made once and kept: it costs more than most workloads do. */
static cublasHandle_t handle;

static bool cublas_worked(struct trial *trial, cublasStatus_t status, const char *step)
{
    return status == CUBLAS_STATUS_SUCCESS ||
           trial_stop(trial, VERDICT_FAILED, "%s: %s", step, cublasGetStatusString(status));
}

static cublasStatus_t getrf(const struct batch *work)
{
    const int n = (int)work->rows, ld = (int)work->a.ld, count = (int)work->count;
    int *pivots = member_integers(&work->row_pivots, 0), *info = member_integers(&work->info, 0);
    void *a = gpu_in_use()->a_table;
    switch (work->type->precision) {
    case PRECISION_S:
        return cublasSgetrfBatched(handle, n, a, ld, pivots, info, count);
    case PRECISION_D:
        return cublasDgetrfBatched(handle, n, a, ld, pivots, info, count);
    case PRECISION_C:
        return cublasCgetrfBatched(handle, n, a, ld, pivots, info, count);
    default:
        return cublasZgetrfBatched(handle, n, a, ld, pivots, info, count);
    }
}

static cublasStatus_t getri(const struct batch *work)
{
    const int n = (int)work->rows, ld = (int)work->a.ld, count = (int)work->count;
    int *pivots = member_integers(&work->row_pivots, 0), *info = member_integers(&work->info, 0);
    void *a = gpu_in_use()->a_table, *inverse = gpu_in_use()->spare_table;
    switch (work->type->precision) {
    case PRECISION_S:
        return cublasSgetriBatched(handle, n, a, ld, pivots, inverse, ld, info, count);
    case PRECISION_D:
        return cublasDgetriBatched(handle, n, a, ld, pivots, inverse, ld, info, count);
    case PRECISION_C:
        return cublasCgetriBatched(handle, n, a, ld, pivots, inverse, ld, info, count);
    default:
        return cublasZgetriBatched(handle, n, a, ld, pivots, inverse, ld, info, count);
    }
}

/* Its one INFO is on the host, and only repeats the status. */
static cublasStatus_t getrs(const struct batch *work)
{
    const int n = (int)work->rows, ld = (int)work->a.ld, count = (int)work->count;
    const int nrhs = (int)work->nrhs, *pivots = member_integers(&work->row_pivots, 0);
    const cublasOperation_t op = CUBLAS_OP_N;
    void *a = gpu_in_use()->a_table, *b = gpu_in_use()->b_table;
    int info = 0;
    switch (work->type->precision) {
    case PRECISION_S:
        return cublasSgetrsBatched(handle, op, n, nrhs, a, ld, pivots, b, ld, &info, count);
    case PRECISION_D:
        return cublasDgetrsBatched(handle, op, n, nrhs, a, ld, pivots, b, ld, &info, count);
    case PRECISION_C:
        return cublasCgetrsBatched(handle, op, n, nrhs, a, ld, pivots, b, ld, &info, count);
    default:
        return cublasZgetrsBatched(handle, op, n, nrhs, a, ld, pivots, b, ld, &info, count);
    }
}

static bool open_cublas(struct heat *heat)
{
    return handle || (cublas_worked(&heat->trial, cublasCreate(&handle), "cublasCreate") &&
                      cublas_worked(&heat->trial, cublasSetStream(handle, gpu_in_use()->stream),
                                    "cublasSetStream"));
}

static bool queue_work(struct heat *heat)
{
    struct trial *trial = &heat->trial;
    const struct batch *work = &heat->work;
    if (work->routine == ROUTINE_GETRS) {
        heat->result.info.data = NULL;
        return cublas_worked(trial, getrs(work), "getrsBatched");
    }
    if (work->routine != ROUTINE_GETRI && !cublas_worked(trial, getrf(work), "getrfBatched"))
        return false;
    heat->result.pivoting = PIVOTING_PARTIAL;
    if (work->routine == ROUTINE_GETRF)
        return true;
    heat->result.a.data = gpu_in_use()->spare;
    return cublas_worked(trial, getri(work), "getriBatched");
}

static bool run_cublas(struct heat *heat)
{
    return gpu_run(heat, queue_work);
}

const struct entrant cublas_batched = {
    .name = "cublas",
    .site = &gpu_site,
    .promise = PROMISES_EITHER_INVERSE,
    .open = open_cublas,
    .run = run_cublas,
};
