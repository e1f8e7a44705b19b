/* cuBLAS's batched routines, and for Cholesky's method cuSOLVER's. */
#include "tools/bench/gpu_cuda.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>

/* The other precisions differ only in what their tables point to. */
#define CALL(in_double, ...) (int)((__typeof__(in_double) *)function)(handle, __VA_ARGS__)

/* Made once and kept: it costs more than most batches do. */
static cublasHandle_t handle;
static cusolverDnHandle_t solver;

/* The calls' context is the run's result, where they note how it differs from LAPACK's. */
static int getrf(void *function, void *result, const struct problem *p)
{
    (void)result;
    return CALL(cublasDgetrfBatched, (int)p->a.rows, gpu_batch.a_table, (int)p->a.ld, p->pivots,
                p->info, (int)p->count);
}

/* cuBLAS has no full pivoting, so partial pivoting is the peer of that too. */
static int getrf_instead(void *function, void *result, const struct problem *p)
{
    ((struct problem *)result)->task = TASK_GETRF;
    return getrf(function, result, p);
}

static int getri(void *function, void *result, const struct problem *p)
{
    ((struct problem *)result)->a.data = gpu_batch.spare;
    return CALL(cublasDgetriBatched, (int)p->a.rows, gpu_batch.a_table, (int)p->a.ld, p->pivots,
                gpu_batch.spare_table, (int)p->a.ld, p->info, (int)p->count);
}

/* Its one INFO is on the host, and only repeats the status. */
static int getrs(void *function, void *result, const struct problem *p)
{
    ((struct problem *)result)->info = NULL;
    int info = 0;
    return CALL(cublasDgetrsBatched, CUBLAS_OP_N, (int)p->a.rows, (int)p->b.cols, gpu_batch.a_table,
                (int)p->a.ld, p->pivots, gpu_batch.b_table, (int)p->b.ld, &info, (int)p->count);
}

static int potrf(void *function, void *result, const struct problem *p)
{
    (void)result;
    return (int)((__typeof__(cusolverDnDpotrfBatched) *)function)(
        solver, CUBLAS_FILL_MODE_LOWER, (int)p->a.rows, gpu_batch.a_table, (int)p->a.ld, p->info,
        (int)p->count);
}

/* It has one INFO, for its arguments. */
static int potrs(void *function, void *result, const struct problem *p)
{
    ((struct problem *)result)->info = NULL;
    return (int)((__typeof__(cusolverDnDpotrsBatched) *)function)(
        solver, CUBLAS_FILL_MODE_LOWER, (int)p->a.rows, (int)p->b.cols, gpu_batch.a_table,
        (int)p->a.ld, gpu_batch.b_table, (int)p->b.ld, p->info, (int)p->count);
}

static const call_table calls = {
    [TASK_GETRF] = {{"getrf", getrf}},         [TASK_GETRF_FULL] = {{"getrf", getrf_instead}},
    [TASK_GETC2] = {{"getrf", getrf_instead}}, [TASK_GEINV] = {{"getrf", getrf}, {"getri", getri}},
    [TASK_GETRI] = {{"getri", getri}},         [TASK_GETRS] = {{"getrs", getrs}},
    [TASK_POTRF] = {{"potrf", potrf}},         [TASK_POTRS] = {{"potrs", potrs}},
};

static bool open_cublas(struct run *run)
{
    const bool is_cholesky = tasks[run->problem.task].structure;
    char prefix[sizeof "cusolverDn?"];
    snprintf(prefix, sizeof prefix, "%s%c", is_cholesky ? "cusolverDn" : "cublas",
             toupper(run->problem.a.type->letter));
    if (is_cholesky && run->problem.b.cols > 1)
        return run_stop(run, VERDICT_SKIPPED, "it takes only one right-hand side");
    if (!run_bind(run, binding_of(RTLD_DEFAULT, prefix, calls[run->problem.task], "Batched",
                                  &run->result)))
        return false;
    if (is_cholesky)
        return solver || (solver_worked(run, cusolverDnCreate(&solver), "cusolverDnCreate") &&
                          solver_worked(run, cusolverDnSetStream(solver, gpu_batch.stream),
                                        "cusolverDnSetStream"));
    return handle ||
           (cublas_worked(run, cublasCreate(&handle), "cublasCreate") &&
            cublas_worked(run, cublasSetStream(handle, gpu_batch.stream), "cublasSetStream"));
}

static bool queue_calls(struct run *run)
{
    const int status = binding_run(&run->binding, &run->problem);
    return tasks[run->problem.task].structure ? solver_worked(run, status, "cuSOLVER")
                                              : cublas_worked(run, status, "cuBLAS");
}

static bool call_cublas(struct run *run)
{
    return call_on_stream(run, queue_calls);
}

const struct implementation cublas_batched = {"cublas", .needs_gpu = true,
                                              .inverse_side = SMALL_AX_MINUS_I, .open = open_cublas,
                                              .call = call_cublas};
