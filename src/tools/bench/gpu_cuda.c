#include "tools/bench/gpu_cuda.h"

#include "backend/cuda/cublas_gemm.h"
#include "os/clock.h"
#include "tools/bench/gpu.h"
#include "tools/measure/random.h"
#include "tools/message.h"

#include <cusolverDn.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Large enough for an H100's full rate, and short on a GPU with weak double precision. */
enum { GEMM_ORDER = 8192, GEMM_DEPTH = 2048, GEMM_RUNS = 6 };

bool cuda_worked(struct run *run, cudaError_t error, const char *step)
{
    if (error == cudaSuccess)
        return true;
    (void)cudaGetLastError(); /* or the next run would meet it */
    if (error == cudaErrorMemoryAllocation)
        return run_stop(run, VERDICT_SKIPPED, "does not fit (%s)", step);
    return run_stop(run, VERDICT_FAILED, "%s: %s", step, cudaGetErrorString(error));
}

bool cublas_worked(struct run *run, cublasStatus_t status, const char *step)
{
    return status == CUBLAS_STATUS_SUCCESS ||
           run_stop(run, VERDICT_FAILED, "%s: %s", step, cublasGetStatusString(status));
}

bool pin_problem(struct run *run)
{
    const size_t bytes = (size_t)problem_bytes(&run->problem);
    const cudaError_t error = cudaHostRegister(run->problem.a.data, bytes, cudaHostRegisterDefault);
    run->is_pinned = cuda_worked(run, error, "cudaHostRegister");
    return run->is_pinned;
}

void unpin_problem(struct run *run)
{
    if (run->is_pinned)
        cuda_worked(run, cudaHostUnregister(run->problem.a.data), "cudaHostUnregister");
    run->is_pinned = false;
}

static void describe_versions(char *text, size_t size)
{
    static const libraryPropertyType parts[] = {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL};
    int driver = 0, blas[3] = {0}, solver[3] = {0};
    bool known = cudaDriverGetVersion(&driver) == cudaSuccess;
    for (int i = 0; i < 3; i++)
        known = known && cublasGetProperty(parts[i], &blas[i]) == CUBLAS_STATUS_SUCCESS &&
                cusolverGetProperty(parts[i], &solver[i]) == CUSOLVER_STATUS_SUCCESS;
    if (known)
        snprintf(text, size, "runtime %d.%d, driver %d.%d, cuBLAS %d.%d.%d, cuSOLVER %d.%d.%d",
                 CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, driver / 1000,
                 driver % 1000 / 10, blas[0], blas[1], blas[2], solver[0], solver[1], solver[2]);
    else
        snprintf(text, size, "unknown versions");
}

void gpu_describe(struct gpu_facts *facts)
{
    *facts = (struct gpu_facts){0};
    struct cudaDeviceProp properties;
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess)
        error = cudaGetDeviceProperties(&properties, 0);
    if (error != cudaSuccess) {
        snprintf(facts->name, sizeof facts->name, "%s", cudaGetErrorString(error));
        return;
    }
    facts->count = count;
    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    describe_versions(facts->versions, sizeof facts->versions);
}

int gpu_pci_addresses(char (*address)[PCI_ADDRESS_SIZE])
{
    int count = 0;
    bool are_known = cudaGetDeviceCount(&count) == cudaSuccess;
    count = (int)min64(count, MAX_DEVICES);
    for (int ordinal = 0; ordinal < count && are_known; ordinal++)
        are_known =
            cudaDeviceGetPCIBusId(address[ordinal], PCI_ADDRESS_SIZE, ordinal) == cudaSuccess;
    return are_known ? count : 0;
}

/* The best time for C = A B, where A and B are two readings of the same random `operand`. */
static double time_gemm(struct run *run, cublasHandle_t handle, const struct scalar *type,
                        const void *operand, void *c)
{
    _Alignas(16) double one[2] = {0}, zero[2] = {0};
    scalar_store(type, one, 1);
    const cudaDataType data = cuda_type_of(type);
    const cublasComputeType_t compute = type->is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    double best = INFINITY;
    for (int i = 0; i < GEMM_RUNS; i++) {
        const double start = clock_seconds();
        const cublasStatus_t status =
            cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, GEMM_ORDER, GEMM_ORDER, GEMM_DEPTH, one,
                         operand, data, GEMM_ORDER, operand, data, GEMM_DEPTH, zero, c, data,
                         GEMM_ORDER, compute, CUBLAS_GEMM_DEFAULT);
        if (!cublas_worked(run, status, "cublasGemmEx") ||
            !cuda_worked(run, cudaDeviceSynchronize(), "cudaDeviceSynchronize"))
            return NAN;
        best = fmin(best, clock_seconds() - start);
    }
    return best;
}

double gpu_gemm_rate(const struct scalar *type)
{
    const size_t column_bytes = GEMM_ORDER * type->size, bytes = column_bytes * GEMM_DEPTH;
    void *input = allocated(malloc(bytes)), *operand = NULL, *c = NULL;
    fill_random(view_of(type, input, GEMM_ORDER, GEMM_DEPTH, GEMM_ORDER), SEED_A);
    cublasHandle_t handle = NULL;
    double seconds = NAN;
    struct run run = {0};
    if (cuda_worked(&run, cudaMalloc(&operand, bytes), "cudaMalloc") &&
        cuda_worked(&run, cudaMalloc(&c, column_bytes * GEMM_ORDER), "cudaMalloc") &&
        cuda_worked(&run, cudaMemcpy(operand, input, bytes, cudaMemcpyHostToDevice), "upload") &&
        cublas_worked(&run, cublasCreate(&handle), "cublasCreate")) {
        seconds = time_gemm(&run, handle, type, operand, c);
        cublas_worked(&run, cublasDestroy(handle), "cublasDestroy");
    }
    cuda_worked(&run, cudaFree(c), "cudaFree");
    cuda_worked(&run, cudaFree(operand), "cudaFree");
    free(input);
    if (run.verdict != VERDICT_OK)
        warnx("cuBLAS's GEMM: %s", run.reason);
    return flops_per_term(type) * GEMM_ORDER * GEMM_ORDER * GEMM_DEPTH / seconds;
}

double gpu_bytes_in_use(void)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess)
        return NAN;
    double in_use = 0;
    /* Downwards, which leaves this thread on GPU 0. */
    for (int ordinal = count - 1; ordinal >= 0; ordinal--) {
        size_t free_bytes = 0, total_bytes = 0;
        const bool known = cudaSetDevice(ordinal) == cudaSuccess &&
                           cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess;
        in_use += known ? (double)(total_bytes - free_bytes) : NAN;
    }
    return in_use;
}
