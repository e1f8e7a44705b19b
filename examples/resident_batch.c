/* Inverts many small matrices that are on the GPU already, in order on the program's stream.
 *
 *     cc resident_batch.c -I$CUDA_HOME/include $(pkg-config --cflags --libs luge) \
 *         -L$CUDA_HOME/lib64 -lcudart -lm && ./a.out */
#include <cuda_runtime_api.h>
#include <luge.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 8, COUNT = 10000 };

/* Each matrix is stored by columns. */
static double matrices[COUNT][N][N], inverses[COUNT][N][N];
static int32_t info[COUNT];

static void require(bool condition, const char *problem)
{
    if (condition)
        return;
    fprintf(stderr, "resident_batch: %s\n", problem);
    exit(EXIT_FAILURE); /* NOLINT(concurrency-mt-unsafe): one thread */
}

static void require_cuda(cudaError_t error)
{
    require(error == cudaSuccess, cudaGetErrorString(error));
}

static bool was_inverted(int k)
{
    bool right = info[k] == 0;
    for (int col = 0; col < N; col++)
        for (int row = 0; row < N; row++) {
            double product = 0;
            for (int i = 0; i < N; i++)
                product += inverses[k][i][row] * matrices[k][col][i];
            right = right && fabs(product - (row == col)) < 1e-13;
        }
    return right;
}

int main(void)
{
    for (int k = 0; k < COUNT; k++)
        for (int col = 0; col < N; col++)
            for (int row = 0; row < N; row++)
                matrices[k][col][row] =
                    sin(k + row + 2 * col * col) + 2 * N * (row == (col + 1) % N);

    cudaStream_t stream = NULL;
    void *a_on_gpu = NULL, *info_on_gpu = NULL;
    require_cuda(cudaStreamCreate(&stream));
    require_cuda(cudaMalloc(&a_on_gpu, sizeof matrices));
    require_cuda(cudaMalloc(&info_on_gpu, sizeof info));
    luge_context *context = luge_context_create();
    require(luge_context_set_stream(context, stream) == 0, "out of memory");

    require_cuda(cudaMemcpyAsync(a_on_gpu, matrices, sizeof matrices, cudaMemcpyDefault, stream));
    const int result =
        luge_dgeinv_batch(context, N, a_on_gpu, N, (int64_t)N * N, info_on_gpu, COUNT);
    require(result == 0, luge_strerror(result));
    require_cuda(cudaMemcpyAsync(inverses, a_on_gpu, sizeof inverses, cudaMemcpyDefault, stream));
    require_cuda(cudaMemcpyAsync(info, info_on_gpu, sizeof info, cudaMemcpyDefault, stream));
    require_cuda(cudaStreamSynchronize(stream));

    for (int k = 0; k < COUNT; k++)
        require(was_inverted(k), "an inverse is WRONG");
    printf("%d inverses of order %d: ok\n", COUNT, N);

    luge_context_destroy(context);
    require_cuda(cudaFree(a_on_gpu));
    require_cuda(cudaFree(info_on_gpu));
    require_cuda(cudaStreamDestroy(stream));
    return EXIT_SUCCESS;
}
