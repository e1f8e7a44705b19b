/* cuSOLVER on GPU 0, through its 64-bit interface where that has the routine. */
#include "backend/cuda/cublas_gemm.h"
#include "tools/bench/gpu_cuda.h"
#include "tools/message.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* Everything runs on the default stream, so the steps need no fences between them. */
struct solver {
    cusolverDnHandle_t handle;
    cusolverDnParams_t params;
    size_t device_work_bytes, host_work_bytes;
    int64_t nrhs;
    void *typed; /* potri or sytrf in the problem's precision */

    /* On the device. The matrices have the host's leading dimension, and so move in one copy. */
    void *a, *b, *ones, *pivots, *infos, *device_work;

    void *host_work;
    int64_t *host_pivots;
};

enum { INFO_OF_FACTOR, INFO_OF_SOLVE, INFO_COUNT };

bool solver_worked(struct run *run, cusolverStatus_t status, const char *step)
{
    if (status == CUSOLVER_STATUS_SUCCESS)
        return true;
    (void)cudaGetLastError();
    if (status == CUSOLVER_STATUS_ALLOC_FAILED)
        return run_stop(run, VERDICT_SKIPPED, "does not fit (%s)", step);
    return run_stop(run, VERDICT_FAILED, "%s: cuSOLVER status %d", step, (int)status);
}

static bool reserve(struct run *run, void **memory, size_t bytes)
{
    return bytes == 0 || cuda_worked(run, cudaMalloc(memory, bytes), "cudaMalloc");
}

static bool copy_up(struct run *run, void *device, const void *host, size_t bytes)
{
    return cuda_worked(run, cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), "upload");
}

static bool copy_down(struct run *run, void *host, const void *device, size_t bytes)
{
    return cuda_worked(run, cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), "download");
}

static bool finish(struct run *run)
{
    return cuda_worked(run, cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

static bool reserve_ones(struct run *run)
{
    struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const size_t bytes = (size_t)a.rows * a.type->size;
    char *ones = allocated(malloc(bytes));
    for (size_t offset = 0; offset < bytes; offset += a.type->size)
        scalar_store(a.type, ones + offset, 1);
    const bool worked =
        reserve(run, &solver->ones, bytes) && copy_up(run, solver->ones, ones, bytes);
    free(ones);
    return worked;
}

static bool write_identity(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const size_t size = a.type->size, diagonal_step = (size_t)(a.ld + 1) * size;
    return cuda_worked(run, cudaMemset(solver->b, 0, padded_bytes(a)), "cudaMemset") &&
           cuda_worked(run,
                       cudaMemcpy2D(solver->b, diagonal_step, solver->ones, size, size,
                                    (size_t)a.rows, cudaMemcpyDeviceToDevice),
                       "cudaMemcpy2D");
}

static bool getrf(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const cudaDataType type = cuda_type_of(a.type);
    const cusolverStatus_t status = cusolverDnXgetrf(
        solver->handle, solver->params, a.rows, a.cols, type, solver->a, a.ld, solver->pivots, type,
        solver->device_work, solver->device_work_bytes, solver->host_work, solver->host_work_bytes,
        (int *)solver->infos + INFO_OF_FACTOR);
    return solver_worked(run, status, "cusolverDnXgetrf");
}

static bool getrs(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const cudaDataType type = cuda_type_of(a.type);
    const cusolverStatus_t status = cusolverDnXgetrs(
        solver->handle, solver->params, CUBLAS_OP_N, a.rows, solver->nrhs, type, solver->a, a.ld,
        solver->pivots, type, solver->b, a.ld, (int *)solver->infos + INFO_OF_SOLVE);
    return solver_worked(run, status, "cusolverDnXgetrs");
}

static bool gesv(struct run *run)
{
    return getrf(run) && getrs(run);
}

/* cuSOLVER has no getri. */
static bool gesv_identity(struct run *run)
{
    return getrf(run) && write_identity(run) && getrs(run);
}

static cublasFillMode_t triangle_of(const struct run *run)
{
    return tasks[run->problem.task].is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

static bool potrf(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const cudaDataType type = cuda_type_of(a.type);
    const cusolverStatus_t status =
        cusolverDnXpotrf(solver->handle, solver->params, triangle_of(run), a.rows, type, solver->a,
                         a.ld, type, solver->device_work, solver->device_work_bytes,
                         solver->host_work, solver->host_work_bytes, solver->infos);
    return solver_worked(run, status, "cusolverDnXpotrf");
}

/* Here the other precisions differ only in what their matrices point to. */
static bool potri(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const cusolverStatus_t status = ((__typeof__(cusolverDnDpotri) *)solver->typed)(
        solver->handle, triangle_of(run), (int)a.rows, solver->a, (int)a.ld, solver->device_work,
        (int)(solver->device_work_bytes / a.type->size), solver->infos);
    return solver_worked(run, status, "cusolverDn?potri");
}

static bool sytrf(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const cusolverStatus_t status = ((__typeof__(cusolverDnDsytrf) *)solver->typed)(
        solver->handle, triangle_of(run), (int)a.rows, solver->a, (int)a.ld, solver->pivots,
        solver->device_work, (int)(solver->device_work_bytes / a.type->size), solver->infos);
    return solver_worked(run, status, "cusolverDn?sytrf");
}

static bool download_symmetric(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a;
    return copy_down(run, a.data, solver->a, padded_bytes(a)) &&
           (!structure_is_indefinite(tasks[run->problem.task].structure) ||
            copy_down(run, run->problem.pivots, solver->pivots, (size_t)a.rows * sizeof(int32_t)));
}

static bool download_lu_and_b(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a, b = run->problem.b;
    if (!copy_down(run, a.data, solver->a, padded_bytes(a)) ||
        !copy_down(run, solver->host_pivots, solver->pivots, (size_t)a.rows * sizeof(int64_t)))
        return false;
    for (int64_t i = 0; i < a.rows; i++)
        run->problem.pivots[i] = (int32_t)solver->host_pivots[i];
    return view_is_empty(b) || copy_down(run, b.data, solver->b, padded_bytes(b));
}

static bool download_inverse(struct run *run)
{
    const struct solver *solver = run->state;
    return copy_down(run, run->problem.a.data, solver->b, padded_bytes(run->problem.a));
}

static const struct {
    bool (*compute)(struct run *);
    bool (*download)(struct run *); /* what LAPACK would have left in the arrays, and no more */
    bool makes_b;                   /* on the device, as large as A */
} calls[TASK_COUNT] = {
    [TASK_GETRF] = {getrf, download_lu_and_b, false},
    [TASK_GETRF_GETRI] = {gesv_identity, download_inverse, true},
    [TASK_GEINV] = {gesv_identity, download_inverse, true},
    [TASK_GESV] = {gesv, download_lu_and_b, false},
    [TASK_GESV_IDENTITY] = {gesv_identity, download_lu_and_b, true},
    [TASK_POTRF] = {potrf, download_symmetric, false},
    [TASK_POTRF_UPPER] = {potrf, download_symmetric, false},
    [TASK_POTRI] = {potri, download_symmetric, false},
    [TASK_SYTRF] = {sytrf, download_symmetric, false},
};

static bool has_task(enum task task)
{
    return calls[task].compute;
}

static void *typed_function(const struct problem *problem, const char *ending)
{
    char name[48];
    snprintf(name, sizeof name, "cusolverDn%c%s%s", toupper(problem->a.type->letter),
             tasks[problem->task].name, ending);
    return symbol_in(RTLD_DEFAULT, name);
}

static cusolverStatus_t ask_for_workspace(struct run *run)
{
    struct solver *solver = run->state;
    const struct view a = run->problem.a;
    const cudaDataType type = cuda_type_of(a.type);
    if (!tasks[run->problem.task].structure)
        return cusolverDnXgetrf_bufferSize(solver->handle, solver->params, a.rows, a.cols, type,
                                           solver->a, a.ld, type, &solver->device_work_bytes,
                                           &solver->host_work_bytes);
    if (calls[run->problem.task].compute == potrf)
        return cusolverDnXpotrf_bufferSize(solver->handle, solver->params, triangle_of(run), a.rows,
                                           type, solver->a, a.ld, type, &solver->device_work_bytes,
                                           &solver->host_work_bytes);
    solver->typed = typed_function(&run->problem, "");
    void *ask = typed_function(&run->problem, "_bufferSize");
    int elements = 0;
    const cusolverStatus_t status =
        calls[run->problem.task].compute == potri
            ? ((__typeof__(cusolverDnDpotri_bufferSize) *)ask)(
                  solver->handle, triangle_of(run), (int)a.rows, solver->a, (int)a.ld, &elements)
            : ((__typeof__(cusolverDnDsytrf_bufferSize) *)ask)(solver->handle, (int)a.rows,
                                                               solver->a, (int)a.ld, &elements);
    solver->device_work_bytes = (size_t)elements * a.type->size;
    return status;
}

static bool reserve_workspace(struct run *run)
{
    struct solver *solver = run->state;
    if (!solver_worked(run, ask_for_workspace(run), "sizing the workspace"))
        return false;
    if (solver->host_work_bytes > 0)
        solver->host_work = allocated(malloc(solver->host_work_bytes));
    return reserve(run, &solver->device_work, solver->device_work_bytes);
}

static bool open_solver(struct run *run)
{
    const struct view a = run->problem.a;
    struct solver *solver = run->state = allocated(calloc(1, sizeof *solver));
    if (!has_task(run->problem.task))
        return run_stop(run, VERDICT_SKIPPED, "it has no such routine");
    solver->nrhs = calls[run->problem.task].makes_b ? a.cols : run->problem.b.cols;
    solver->host_pivots = allocated(calloc((size_t)a.rows, sizeof(int64_t)));
    /* With ld + 1, the last step of write_identity's diagonal also lies inside the allocation. */
    const size_t b_bytes = (size_t)((a.ld + 1) * solver->nrhs) * a.type->size;
    return solver_worked(run, cusolverDnCreate(&solver->handle), "cusolverDnCreate") &&
           solver_worked(run, cusolverDnCreateParams(&solver->params), "cusolverDnCreateParams") &&
           reserve(run, &solver->a, padded_bytes(a)) && reserve(run, &solver->b, b_bytes) &&
           reserve(run, &solver->pivots, (size_t)a.rows * sizeof(int64_t)) &&
           reserve(run, &solver->infos, INFO_COUNT * sizeof(int)) &&
           cuda_worked(run, cudaMemset(solver->infos, 0, INFO_COUNT * sizeof(int)), "cudaMemset") &&
           reserve_ones(run) && reserve_workspace(run) && finish(run);
}

static bool open_pinned(struct run *run)
{
    return open_solver(run) && pin_problem(run);
}

static void close_solver(struct run *run)
{
    struct solver *solver = run->state;
    unpin_problem(run);
    void *const buffers[] = {solver->a,      solver->b,     solver->ones,
                             solver->pivots, solver->infos, solver->device_work};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        cuda_worked(run, cudaFree(buffers[i]), "cudaFree");
    if (solver->params)
        solver_worked(run, cusolverDnDestroyParams(solver->params), "cusolverDnDestroyParams");
    if (solver->handle)
        solver_worked(run, cusolverDnDestroy(solver->handle), "cusolverDnDestroy");
    free(solver->host_work);
    free(solver->host_pivots);
    free(solver);
}

static bool upload(struct run *run)
{
    const struct solver *solver = run->state;
    const struct view a = run->problem.a, b = run->problem.b;
    const bool has_b = !view_is_empty(b) && !calls[run->problem.task].makes_b;
    return copy_up(run, solver->a, a.data, padded_bytes(a)) &&
           (!has_b || copy_up(run, solver->b, b.data, padded_bytes(b))) && finish(run);
}

static bool compute(struct run *run)
{
    return calls[run->problem.task].compute(run) && finish(run);
}

static bool download(struct run *run)
{
    const struct solver *solver = run->state;
    int infos[INFO_COUNT];
    if (!copy_down(run, infos, solver->infos, sizeof infos))
        return false;
    if (infos[INFO_OF_FACTOR] != 0 || infos[INFO_OF_SOLVE] != 0)
        return run_stop(run, VERDICT_FAILED,
                        "INFO is %d from the factorisation and %d from the solve",
                        infos[INFO_OF_FACTOR], infos[INFO_OF_SOLVE]);
    return calls[run->problem.task].download(run);
}

static bool round_trip(struct run *run)
{
    return upload(run) && compute(run) && download(run);
}

const struct implementation cusolver = {
    "cusolver",          .needs_gpu = true,  .has = has_task,      .inverse_side = SMALL_AX_MINUS_I,
    .open = open_solver, .call = round_trip, .close = close_solver};

const struct implementation cusolver_pinned = {
    "cusolver-pinned",   .needs_gpu = true,  .has = has_task,      .inverse_side = SMALL_AX_MINUS_I,
    .open = open_pinned, .call = round_trip, .close = close_solver};

/* Pinning only shortens the untimed copies. */
const struct implementation cusolver_resident = {
    "cusolver-resident",  .needs_gpu = true,     .has = has_task, .inverse_side = SMALL_AX_MINUS_I,
    .open = open_pinned,  .before_call = upload, .call = compute, .after_call = download,
    .close = close_solver};
