#include "tools/bench/with_cusolver.h"

#include "backend/cuda/cublas_gemm.h"
#include "tools/bench/pinning.h"
#include "tools/message.h"

#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <stdlib.h>

/* Everything runs on the default stream, so the steps need no fences between them. */
struct solver {
    cusolverDnHandle_t handle;
    cusolverDnParams_t params;
    size_t device_work_bytes, host_work_bytes;
    int64_t nrhs;

    /* On the device. The matrices have the host's leading dimension, and so move in one copy. */
    void *a, *b, *ones, *pivots, *infos, *device_work;

    void *host_work;
    int64_t *host_pivots;
    bool is_pinned;
};

enum { INFO_OF_GETRF, INFO_OF_GETRS, INFO_COUNT };

static bool solver_worked(struct trial *trial, cusolverStatus_t status, const char *step)
{
    if (status == CUSOLVER_STATUS_SUCCESS)
        return true;
    (void)cudaGetLastError();
    if (status == CUSOLVER_STATUS_ALLOC_FAILED)
        return trial_stop(trial, VERDICT_SKIPPED, "does not fit (%s)", step);
    return trial_stop(trial, VERDICT_FAILED, "%s: cuSOLVER status %d", step, (int)status);
}

static bool reserve(struct trial *trial, void **memory, size_t bytes)
{
    return bytes == 0 || cuda_worked(trial, cudaMalloc(memory, bytes), "cudaMalloc");
}

static bool copy_up(struct trial *trial, void *device, const void *host, size_t bytes)
{
    return cuda_worked(trial, cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), "upload");
}

static bool copy_down(struct trial *trial, void *host, const void *device, size_t bytes)
{
    return cuda_worked(trial, cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), "download");
}

static bool finish(struct trial *trial)
{
    return cuda_worked(trial, cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

static bool solves_against_identity(enum task task)
{
    return task_inverts_in_place(task) || task == TASK_GESV_IDENTITY;
}

static bool reserve_ones(struct trial *trial)
{
    struct solver *solver = trial->state;
    const struct view a = trial->problem->a;
    const size_t bytes = (size_t)a.rows * a.type->size;
    char *ones = allocated(malloc(bytes));
    for (size_t offset = 0; offset < bytes; offset += a.type->size)
        scalar_store(a.type, ones + offset, 1);
    const bool worked =
        reserve(trial, &solver->ones, bytes) && copy_up(trial, solver->ones, ones, bytes);
    free(ones);
    return worked;
}

static bool reserve_workspace(struct trial *trial)
{
    struct solver *solver = trial->state;
    const struct view a = trial->problem->a;
    const cudaDataType type = cuda_type_of(a.type);
    const cusolverStatus_t status = cusolverDnXgetrf_bufferSize(
        solver->handle, solver->params, a.rows, a.cols, type, solver->a, a.ld, type,
        &solver->device_work_bytes, &solver->host_work_bytes);
    if (!solver_worked(trial, status, "cusolverDnXgetrf_bufferSize"))
        return false;
    if (solver->host_work_bytes > 0)
        solver->host_work = allocated(malloc(solver->host_work_bytes));
    return reserve(trial, &solver->device_work, solver->device_work_bytes);
}

static bool open_solver(struct trial *trial)
{
    const struct problem *problem = trial->problem;
    const struct view a = problem->a;
    struct solver *solver = trial->state = allocated(calloc(1, sizeof *solver));
    solver->nrhs = solves_against_identity(problem->task) ? a.cols : problem->b.cols;
    solver->host_pivots = allocated(calloc((size_t)a.rows, sizeof(int64_t)));
    /* With ld + 1, the last step of write_identity's diagonal also lies inside the allocation. */
    const size_t b_bytes = (size_t)((a.ld + 1) * solver->nrhs) * a.type->size;
    return solver_worked(trial, cusolverDnCreate(&solver->handle), "cusolverDnCreate") &&
           solver_worked(trial, cusolverDnCreateParams(&solver->params),
                         "cusolverDnCreateParams") &&
           reserve(trial, &solver->a, padded_bytes(a)) && reserve(trial, &solver->b, b_bytes) &&
           reserve(trial, &solver->pivots, (size_t)a.rows * sizeof(int64_t)) &&
           reserve(trial, &solver->infos, INFO_COUNT * sizeof(int)) &&
           cuda_worked(trial, cudaMemset(solver->infos, 0, INFO_COUNT * sizeof(int)),
                       "cudaMemset") &&
           reserve_ones(trial) && reserve_workspace(trial) && finish(trial);
}

static bool open_solver_and_pin(struct trial *trial)
{
    const bool is_pinned = open_solver(trial) && pin_problem(trial);
    ((struct solver *)trial->state)->is_pinned = is_pinned;
    return is_pinned;
}

static void close_solver(struct trial *trial)
{
    struct solver *solver = trial->state;
    if (solver->is_pinned)
        unpin_problem(trial);
    void *const buffers[] = {solver->a,      solver->b,     solver->ones,
                             solver->pivots, solver->infos, solver->device_work};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        cuda_worked(trial, cudaFree(buffers[i]), "cudaFree");
    if (solver->params)
        solver_worked(trial, cusolverDnDestroyParams(solver->params), "cusolverDnDestroyParams");
    if (solver->handle)
        solver_worked(trial, cusolverDnDestroy(solver->handle), "cusolverDnDestroy");
    free(solver->host_work);
    free(solver->host_pivots);
    free(solver);
}

static bool upload(struct trial *trial)
{
    const struct solver *solver = trial->state;
    const struct view a = trial->problem->a, b = trial->problem->b;
    return copy_up(trial, solver->a, a.data, padded_bytes(a)) &&
           (trial->problem->task != TASK_GESV ||
            copy_up(trial, solver->b, b.data, padded_bytes(b))) &&
           finish(trial);
}

static bool write_identity(struct trial *trial)
{
    const struct solver *solver = trial->state;
    const struct view a = trial->problem->a;
    const size_t size = a.type->size, diagonal_step = (size_t)(a.ld + 1) * size;
    return cuda_worked(trial, cudaMemset(solver->b, 0, padded_bytes(a)), "cudaMemset") &&
           cuda_worked(trial,
                       cudaMemcpy2D(solver->b, diagonal_step, solver->ones, size, size,
                                    (size_t)a.rows, cudaMemcpyDeviceToDevice),
                       "cudaMemcpy2D");
}

static bool factor(struct trial *trial)
{
    const struct solver *solver = trial->state;
    const struct view a = trial->problem->a;
    const cudaDataType type = cuda_type_of(a.type);
    const cusolverStatus_t status = cusolverDnXgetrf(
        solver->handle, solver->params, a.rows, a.cols, type, solver->a, a.ld, solver->pivots, type,
        solver->device_work, solver->device_work_bytes, solver->host_work, solver->host_work_bytes,
        (int *)solver->infos + INFO_OF_GETRF);
    return solver_worked(trial, status, "cusolverDnXgetrf");
}

static bool solve(struct trial *trial)
{
    const struct solver *solver = trial->state;
    const struct view a = trial->problem->a;
    const cudaDataType type = cuda_type_of(a.type);
    if (solves_against_identity(trial->problem->task) && !write_identity(trial))
        return false;
    const cusolverStatus_t status = cusolverDnXgetrs(
        solver->handle, solver->params, CUBLAS_OP_N, a.rows, solver->nrhs, type, solver->a, a.ld,
        solver->pivots, type, solver->b, a.ld, (int *)solver->infos + INFO_OF_GETRS);
    return solver_worked(trial, status, "cusolverDnXgetrs");
}

static bool compute(struct trial *trial)
{
    return factor(trial) && (trial->problem->task == TASK_GETRF || solve(trial)) && finish(trial);
}

static bool download_factors(struct trial *trial)
{
    const struct solver *solver = trial->state;
    const struct view a = trial->problem->a;
    if (!copy_down(trial, a.data, solver->a, padded_bytes(a)) ||
        !copy_down(trial, solver->host_pivots, solver->pivots, (size_t)a.rows * sizeof(int64_t)))
        return false;
    for (int64_t i = 0; i < a.rows; i++)
        trial->problem->pivots[i] = (int32_t)solver->host_pivots[i];
    return true;
}

/* Brings back what LAPACK would have left in the arrays, and no more. */
static bool download(struct trial *trial)
{
    const struct solver *solver = trial->state;
    const struct view a = trial->problem->a, b = trial->problem->b;
    int infos[INFO_COUNT];
    if (!copy_down(trial, infos, solver->infos, sizeof infos))
        return false;
    if (infos[INFO_OF_GETRF] != 0 || infos[INFO_OF_GETRS] != 0)
        return trial_stop(trial, VERDICT_FAILED, "INFO is %d from getrf and %d from getrs",
                          infos[INFO_OF_GETRF], infos[INFO_OF_GETRS]);
    if (task_inverts_in_place(trial->problem->task))
        return copy_down(trial, a.data, solver->b, padded_bytes(a));
    return download_factors(trial) &&
           (view_is_empty(b) || copy_down(trial, b.data, solver->b, padded_bytes(b)));
}

static bool round_trip(struct trial *trial)
{
    return upload(trial) && compute(trial) && download(trial);
}

const struct contender cusolver_from_malloc = {
    .name = "cusolver",
    .needs_gpu = true,
    .inverse_side = SMALL_AX_MINUS_I,
    .open = open_solver,
    .run = round_trip,
    .close = close_solver,
};

const struct contender cusolver_from_pinned = {
    .name = "cusolver-pinned",
    .needs_gpu = true,
    .inverse_side = SMALL_AX_MINUS_I,
    .open = open_solver_and_pin,
    .run = round_trip,
    .close = close_solver,
};

const struct contender cusolver_resident = {
    .name = "cusolver-resident",
    .needs_gpu = true,
    .inverse_side = SMALL_AX_MINUS_I,
    .open = open_solver_and_pin, /* only to shorten the untimed copies */
    .before_run = upload,
    .run = compute,
    .after_run = download,
    .close = close_solver,
};
