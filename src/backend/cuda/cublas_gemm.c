#include "backend/cuda/cublas_gemm.h"

#include "os/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGE_ELEMENTS = 1 << 22 };

#define HAS_EMULATION (100 * CUBLAS_VER_MAJOR + CUBLAS_VER_MINOR >= 1301)

#define EACH_FUNCTION(X)                                                                           \
    X(cublasCreate_v2)                                                                             \
    X(cublasDestroy_v2)                                                                            \
    X(cublasSetStream_v2) X(cublasSetMathMode) X(cublasGemmEx) X(cublasGetStatusString)

static struct {
#define DECLARE(function) __typeof__ (&(function))(function);
    EACH_FUNCTION(DECLARE)
#if HAS_EMULATION
    DECLARE(cublasSetEmulationStrategy) /* null unless the cuBLAS that was found emulates FP64 */
#endif
    char problem[STATUS_DETAIL_SIZE];
} library;

static void load(void)
{
    char name[32];
    snprintf(name, sizeof name, "libcublas.so.%d", CUBLAS_VER_MAJOR);
    void *handle = loader_open(name, RTLD_NOW | RTLD_LOCAL);
#define FIND(function) &&(library.function = dlsym(handle, #function))
    if (!(handle EACH_FUNCTION(FIND)))
        /* NOLINTNEXTLINE(concurrency-mt-unsafe): per thread */
        snprintf(library.problem, sizeof library.problem, "%s", dlerror());
#if HAS_EMULATION
    if (handle && dlsym(handle, "cublasSetFixedPointEmulationMantissaControl"))
        library.cublasSetEmulationStrategy = dlsym(handle, "cublasSetEmulationStrategy");
#endif
}

bool cublas_load(struct monitor *monitor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (library.problem[0])
        monitor_fail(monitor, STATUS_NO_DEVICE, "%s", library.problem);
    return !library.problem[0];
}

const char *cublas_explain(cublasStatus_t status)
{
    return library.cublasGetStatusString(status);
}

void cublas_close(cublasHandle_t handle)
{
    library.cublasDestroy_v2(handle);
}

/* Never cleared, as cuBLAS may remember the variables. */
static atomic_bool may_emulate_unasked, is_emulation_weakened;

struct arithmetic {
    cublasMath_t mode;
    cublasComputeType_t type;
};

/* The environment can talk cuBLAS's default mode into TF32 or emulated arithmetic; pedantic mode
 * refuses. It may be slower in double, so there it is used only when the environment asks. */
static struct arithmetic arithmetic_for(const struct scalar *type, bool emulates)
{
    if (!type->is_double)
        return (struct arithmetic){CUBLAS_PEDANTIC_MATH, CUBLAS_COMPUTE_32F_PEDANTIC};
#if HAS_EMULATION
    /* By default it takes as many bits as the data need for FP64's accuracy, or else uses FP64. */
    if (emulates && library.cublasSetEmulationStrategy && !is_emulation_weakened)
        return (struct arithmetic){CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH,
                                   CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT};
#endif
    (void)emulates;
    return may_emulate_unasked
               ? (struct arithmetic){CUBLAS_PEDANTIC_MATH, CUBLAS_COMPUTE_64F_PEDANTIC}
               : (struct arithmetic){CUBLAS_DEFAULT_MATH, CUBLAS_COMPUTE_64F};
}

static cublasOperation_t operation_for(struct view a)
{
    assert(a.by_rows || !a.conjugated);
    return a.conjugated ? CUBLAS_OP_C : a.by_rows ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/* C has contiguous columns. Sizes fit an int, because pivots must. */
static cublasStatus_t call_gemm(cublasHandle_t handle, cublasComputeType_t arithmetic,
                                double _Complex alpha, struct view a, struct view b,
                                double _Complex beta, struct view c)
{
    const cudaDataType type = cuda_type_of(c.type);
    _Alignas(cuDoubleComplex) double _Complex typed_alpha, typed_beta;
    scalar_store(c.type, &typed_alpha, alpha);
    scalar_store(c.type, &typed_beta, beta);
    return library.cublasGemmEx(handle, operation_for(a), operation_for(b), (int)c.rows,
                                (int)c.cols, (int)a.cols, &typed_alpha, a.data, type, (int)a.ld,
                                b.data, type, (int)b.ld, &typed_beta, c.data, type, (int)c.ld,
                                arithmetic, CUBLAS_GEMM_DEFAULT);
}

/* cuBLAS's fast kernels need sizes that are multiples of 16 bytes, so a large GEMM leaves its
 * last row, column and term to thin ones. */
static cublasStatus_t call_on_aligned_parts(cublasHandle_t handle, cublasComputeType_t arithmetic,
                                            const struct op *op)
{
    /* If C is stored by rows, C^T := alpha B^T A^T + beta C^T. */
    const struct view c = view_as_stored(op->c);
    const struct view a = op->c.by_rows ? view_transposed(op->b) : op->a;
    const struct view b = op->c.by_rows ? view_transposed(op->a) : op->b;
    const int64_t grain = c.rows * c.cols < LARGE_ELEMENTS ? 1 : 16 / (int64_t)c.type->size;
    const int64_t m = c.rows - c.rows % grain, n = c.cols - c.cols % grain,
                  k = a.cols - a.cols % grain;
    const struct view c0 = view_rows(c, 0, m), a0 = view_rows(a, 0, m);
    const struct view c00 = view_cols(c0, 0, n), b0 = view_cols(b, 0, n);
    const struct {
        struct view a, b;
        double _Complex beta;
        struct view c;
    } parts[] = {
        {view_cols(a0, 0, k), view_rows(b0, 0, k), op->beta, c00},
        {view_from_col(a0, k), view_from_row(b0, k), k > 0 ? 1 : op->beta, c00},
        {a0, view_from_col(b, n), op->beta, view_from_col(c0, n)},
        {view_from_row(a, m), b, op->beta, view_from_row(c, m)},
    };
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (size_t p = 0; p < sizeof parts / sizeof *parts && status == CUBLAS_STATUS_SUCCESS; p++)
        if (!view_is_empty(parts[p].c) && !view_is_empty(parts[p].a))
            status = call_gemm(handle, arithmetic, op->alpha, parts[p].a, parts[p].b, parts[p].beta,
                               parts[p].c);
    return status;
}

cublasStatus_t cublas_open(cublasHandle_t *handle, cudaStream_t stream)
{
    /* NOLINTBEGIN(concurrency-mt-unsafe): as cuBLAS does */
    if (getenv("CUBLAS_EMULATE_DOUBLE_PRECISION"))
        may_emulate_unasked = true;
    if (getenv("CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT") ||
        getenv("CUBLAS_EMULATION_SPECIAL_VALUES_SUPPORT_MASK"))
        is_emulation_weakened = true;
    /* NOLINTEND(concurrency-mt-unsafe) */
    cublasHandle_t created = NULL;
    const cublasStatus_t status = library.cublasCreate_v2(&created);
    if (status != CUBLAS_STATUS_SUCCESS)
        return status;
    *handle = created;
#if HAS_EMULATION
    if (library.cublasSetEmulationStrategy) /* luge has timed it, and cuBLAS need not guess */
        library.cublasSetEmulationStrategy(created, CUBLAS_EMULATION_STRATEGY_EAGER);
#endif
    return library.cublasSetStream_v2(created, stream);
}

cublasStatus_t cublas_gemm(cublasHandle_t handle, const struct op *op, bool emulates)
{
    /* Padding can take these past an int, and cuBLAS would print a complaint. */
    if (max64(op->c.ld, max64(op->a.ld, op->b.ld)) > INT32_MAX)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    const struct arithmetic arithmetic = arithmetic_for(op->c.type, emulates);
    const cublasStatus_t status = library.cublasSetMathMode(handle, arithmetic.mode);
    return status == CUBLAS_STATUS_SUCCESS ? call_on_aligned_parts(handle, arithmetic.type, op)
                                           : status;
}
