/* cublasXt, which is behind NVBLAS: products of arrays in malloc memory, on GPU 0. Opening it finds
 * its best tile. */
#include "os/clock.h"
#include "tools/bench/gpu_cuda.h"

#include <cublasXt.h>
#include <math.h>

enum { LEAST_TILE = 2048, MOST_TILE = 8192 };

static bool has_task(enum task task)
{
    return task == TASK_GEMM;
}

static bool gemm(struct run *run)
{
    static void *const functions[PRECISION_COUNT] = {cublasXtSgemm, cublasXtDgemm, cublasXtCgemm,
                                                     cublasXtZgemm};
    const struct view a = run->problem.a, b = run->problem.b, c = problem_c(&run->problem);
    const size_t n = (size_t)a.rows, ld = (size_t)a.ld;
    _Alignas(cuDoubleComplex) double one[2], zero[2] = {0};
    scalar_store(a.type, one, 1);
    const cublasStatus_t status = ((__typeof__(cublasXtDgemm) *)functions[a.type->precision])(
        run->state, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, one, (void *)a.data, ld, (void *)b.data, ld,
        zero, (void *)c.data, ld);
    return cublas_worked(run, status, "cublasXt's gemm");
}

static bool set_tile(struct run *run, int tile)
{
    return cublas_worked(run, cublasXtSetBlockDim(run->state, tile), "cublasXtSetBlockDim");
}

static bool choose_tile(struct run *run)
{
    problem_reset(&run->problem);
    int best = 0;
    double least = INFINITY;
    for (int tile = MOST_TILE; tile >= LEAST_TILE; tile -= LEAST_TILE) {
        const bool warms_up = tile == MOST_TILE;
        if (!set_tile(run, tile) || (warms_up && !gemm(run)))
            return false;
        const double begin = clock_seconds();
        if (!gemm(run))
            return false;
        const double seconds = clock_seconds() - begin;
        best = seconds < least ? tile : best;
        least = fmin(least, seconds);
    }
    return set_tile(run, best);
}

static bool open_xt(struct run *run)
{
    if (!has_task(run->problem.task))
        return run_stop(run, VERDICT_SKIPPED, "it has no such routine");
    cublasXtHandle_t handle = NULL;
    if (!cublas_worked(run, cublasXtCreate(&handle), "cublasXtCreate"))
        return false;
    run->state = handle;
    const cublasXtPinnedMemMode_t mode = run->implementation == &cublasxt_pinning
                                             ? CUBLASXT_PINNING_ENABLED
                                             : CUBLASXT_PINNING_DISABLED;
    return cublas_worked(run, cublasXtDeviceSelect(handle, 1, (int[]){0}),
                         "cublasXtDeviceSelect") &&
           cublas_worked(run, cublasXtSetPinningMemMode(handle, mode),
                         "cublasXtSetPinningMemMode") &&
           choose_tile(run);
}

static void close_xt(struct run *run)
{
    if (run->state)
        cublas_worked(run, cublasXtDestroy(run->state), "cublasXtDestroy");
}

const struct implementation cublasxt = {"cublasxt",      .needs_gpu = true, .has = has_task,
                                        .open = open_xt, .call = gemm,      .close = close_xt};
const struct implementation cublasxt_pinning = {"cublasxt-pinning", .needs_gpu = true,
                                                .has = has_task,    .open = open_xt,
                                                .call = gemm,       .close = close_xt};
