/* The CUDA back end at the limits that CUDA and cuBLAS set. */
#include "backend/cuda/check.h"
#include "backend/cuda/cublas_gemm.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/queue_cases.h"

#include <stdlib.h>
#include <string.h>

enum { TENSOR_CORE_ORDER = 256 };

static void test_missing_code(void)
{
    struct monitor monitor = {0};
    cuda_check(&monitor, cudaErrorNoKernelImageForDevice, "queueing a batch");
    tap_check(monitor.status == STATUS_NO_DEVICE && strstr(monitor.detail, "--with-cuda-arch"),
              "a GPU without code is no device, and the remedy is named: %s", monitor.detail);
}

static void test_wide_leading_dimension(void)
{
    float x = 0;
    const struct view one = view_of(&scalars[PRECISION_S], &x, 1, 1, 1);
    const struct view wide = view_of(one.type, &x, 1, 1, INT64_C(1) << 31);
    const struct op op = {OP_GEMM, one, wide, one, .alpha = -1, .beta = 1};
    tap_check(cublas_gemm(NULL, &op, false) == CUBLAS_STATUS_NOT_SUPPORTED,
              "a leading dimension past an int does not reach cuBLAS");
}

/* NOLINTBEGIN(concurrency-mt-unsafe): before there are threads */
static void ask_for_coarse_arithmetic(void)
{
    setenv("NVIDIA_TF32_OVERRIDE", "1", true);
    setenv("CUBLAS_EMULATE_SINGLE_PRECISION", "1", true);
    setenv("CUBLAS_EMULATE_DOUBLE_PRECISION", "1", true);
    setenv("CUBLAS_EMULATION_STRATEGY", "eager", true);
    setenv("CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT", "8", true);
}
/* NOLINTEND(concurrency-mt-unsafe) */

static void test_exact_products(struct stage *stage)
{
    for (int p = 0; p < PRECISION_COUNT; p++) {
        stage_clear(stage, &scalars[p], 0);
        const int64_t n = TENSOR_CORE_ORDER;
        stage->fixture->executor.handle->shapes[0][p].emulation_size = p == PRECISION_Z;
        tap_check(gemm_agrees(stage, (struct gemm_case){n, n, n, .alpha = -1, .beta = 1}),
                  "%c: products stay exact when the environment asks for TF32 and emulation",
                  scalars[p].letter);
    }
}

/* cuBLAS gets a large ragged GEMM in parts. With k = 3 the aligned part has no terms. */
static void test_ragged_gemms(struct stage *stage)
{
    static const struct gemm_case cases[] = {{2049, 2051, 5, .alpha = 2, .beta = -3},
                                             {2051, 2049, 3, .alpha = 2, .beta = -3},
                                             {2049, 2050, 6, .alpha = 1, .beta = 0}};
    for (int c = 0; c < COUNT_OF(cases); c++) {
        stage_clear(stage, &scalars[PRECISION_S], (unsigned)c);
        tap_check(gemm_agrees(stage, cases[c]), "a GEMM in parts applies beta once, case %d", c);
    }
}

/* Goes up in one piece and comes back by columns, and the other way round. */
static void test_pitch(struct stage *stage, int64_t ld)
{
    enum { ROWS = 5 };
    const struct scalar *type = &scalars[PRECISION_S];
    struct backend_handle *handle = stage->fixture->executor.handle;
    char *memory = handle->ops->allocate(handle, 0, (ld + ROWS) * (int64_t)type->size);
    if (!memory) {
        tap_skip("transfers with a long pitch", "they need 2 GiB on the GPU");
        return;
    }
    const struct view far = view_of(type, memory, ROWS, 2, ld);
    bool agrees = true;
    for (int64_t up = 1; up <= 2; up++) {
        const int64_t down = 3 - up;
        stage_clear(stage, type, 0);
        const struct mirrored from = stage_matrix(stage, IN_PINNED, ROWS, 2, 1000);
        const struct mirrored to = stage_matrix(stage, IN_PINNED, ROWS, 2, 1000);
        stage_send(stage);
        for (int64_t j = 0; j < 2; j += up)
            queue_upload(stage->queue, view_cols(far, j, j + up),
                         view_cols(from.actual, j, j + up));
        for (int64_t j = 0; j < 2; j += down)
            queue_download(stage->queue, view_cols(to.actual, j, j + down),
                           view_cols(far, j, j + down));
        matrix_copy(to.expected, from.expected);
        agrees = stage_agrees(stage) && agrees;
    }
    tap_check(agrees, "transfers with a pitch of %lld bytes",
              (long long)ld * (long long)type->size);
    handle->ops->release(handle, 0, memory);
}

static void test_capture(struct executor *executor, cudaStream_t captured, cudaStream_t awaited,
                         const char *name)
{
    cudaGraph_t graph = NULL;
    executor->monitor.status = STATUS_OK;
    cudaError_t error = cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
    executor->handle->ops->await_program(executor->handle, 0, awaited);
    if (error == cudaSuccess)
        error = cudaStreamEndCapture(captured, &graph);
    if (error == cudaSuccess)
        error = cudaGraphDestroy(graph);
    tap_check(error == cudaSuccess && executor->monitor.status == STATUS_NO_MEMORY,
              "a wait for %s is refused, and the capture goes on: %s; %s", name,
              executor->monitor.detail, cudaGetErrorString(error));
}

static void test_captures(struct executor *executor)
{
    cudaStream_t stream = NULL;
    if (cudaStreamCreate(&stream) != cudaSuccess)
        abort();
    test_capture(executor, stream, stream, "a stream in capture");
    test_capture(executor, stream, NULL, "the default stream, beside one in capture,");
    test_capture(executor, cudaStreamPerThread, cudaStreamPerThread,
                 "a per-thread stream in capture");
    cudaStreamDestroy(stream);
}

static void suite(struct fixture *fixture)
{
    if (!fixture->is_gpu) {
        test_missing_code();
        test_wide_leading_dimension();
        return;
    }
    struct stage stage;
    fixture->settings.threads = 2;
    stage_open(&stage, fixture);
    test_exact_products(&stage);
    test_ragged_gemms(&stage);
    test_pitch(&stage, (INT64_C(1) << 29) - 1);
    test_pitch(&stage, INT64_C(1) << 29);
    test_captures(&fixture->executor);
    stage_close(&stage);
}

int main(void)
{
    ask_for_coarse_arithmetic();
    run_on_fixtures("CUDA's limits", suite);
    return tap_finish();
}
