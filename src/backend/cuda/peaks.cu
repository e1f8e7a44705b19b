/* In each kernel a thread repeats one kind of instruction, in chains that do not wait for each
 * other, and stores a sum so that none can be left out. */
#include "backend/cuda/gemm/warp_tile.cuh"
#include "backend/cuda/kernels.h"

#include <algorithm>

namespace
{
constexpr int THREADS = 256, BLOCKS_PER_PROCESSOR = 8, CHAINS = 8, UNROLLED = 16;
constexpr int FIRST_ROUNDS = 4, MOST_ROUNDS = 1 << 20;
constexpr float ENOUGH_MILLISECONDS = 5;

template <class R>
__global__ void __launch_bounds__(THREADS) multiply_plainly(R *sink, int rounds, R factor)
{
    R chain[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++)
        chain[c] = R(threadIdx.x + c);
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < CHAINS * UNROLLED; i++)
            chain[i % CHAINS] = fma(chain[i % CHAINS], factor, R(1));
    for (R x : chain)
        sum += x;
    sink[threadIdx.x] = sum;
}

/* A thread's part of each instruction is 32 flops. */
__global__ void __launch_bounds__(THREADS)
    multiply_on_tensors(double *sink, int rounds, double factor)
{
    double2 chain[CHAINS][2] = {};
    const double2 a[1] = {{factor / (threadIdx.x + 1), -factor}};
    for (int c = 0; c < CHAINS; c++)
        chain[c][0].x = c;
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (auto &d : chain)
            tensor_add(d, a, {factor});
    double sum = 0;
    for (const auto &d : chain)
        sum += d[0].x + d[0].y + d[1].x + d[1].y;
    sink[threadIdx.x] = sum;
}

__global__ void __launch_bounds__(THREADS) read_shared(unsigned *sink, int rounds)
{
    __shared__ uint4 room[2 * THREADS];
    room[threadIdx.x] = room[THREADS + threadIdx.x] = {threadIdx.x, 1, 2, 3};
    __syncthreads();
    const unsigned own = __cvta_generic_to_shared(&room[threadIdx.x]);
    unsigned sum = 0;
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < UNROLLED; i++) {
            uint4 x;
            asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
                         : "r"(own + i * unsigned(sizeof x) * 8));
            sum += x.x ^ x.y ^ x.z ^ x.w;
        }
    sink[threadIdx.x] = sum;
}

/* Past the first level of cache. `count` is a multiple of the grid's threads. */
__global__ void __launch_bounds__(THREADS) read_global(uint4 *data, int rounds, int64_t count)
{
    unsigned sum = 0;
    for (int round = 0; round < rounds; round++)
#pragma unroll 4
        for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
            uint4 x;
            asm volatile("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
                         : "l"(data + i));
            sum += x.x ^ x.y ^ x.z ^ x.w;
        }
    data[threadIdx.x].x = sum;
}

struct Stopwatch {
    cudaStream_t stream = nullptr;
    cudaEvent_t start = nullptr, stop = nullptr;
    int blocks;

    explicit Stopwatch(int blocks) : blocks(blocks)
    {
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaEventCreate(&start);
        cudaEventCreate(&stop);
    }

    ~Stopwatch()
    {
        cudaEventDestroy(stop);
        cudaEventDestroy(start);
        cudaStreamDestroy(stream);
    }

    /* Rounds per second, times the grid's threads. Longer and longer runs also raise the clock. */
    template <class Sink, class... Rest>
    double rate(void (*kernel)(Sink *, int, Rest...), void *memory, Rest... rest) const
    {
        double best = 0;
        float milliseconds = 0;
        for (int rounds = FIRST_ROUNDS, long_runs = 0; rounds <= MOST_ROUNDS && long_runs < 3;) {
            cudaEventRecord(start, stream);
            kernel<<<blocks, THREADS, 0, stream>>>(static_cast<Sink *>(memory), rounds, rest...);
            cudaEventRecord(stop, stream);
            if (cudaEventSynchronize(stop) != cudaSuccess ||
                cudaEventElapsedTime(&milliseconds, start, stop) != cudaSuccess)
                return 0;
            best = std::max(best, 1e3 * rounds * blocks * THREADS / milliseconds);
            if (milliseconds < ENOUGH_MILLISECONDS)
                rounds *= 2;
            else
                long_runs++;
        }
        return best;
    }

    double reading_rate(void *memory, int64_t bytes) const
    {
        const int64_t grid = int64_t(blocks) * THREADS, each = bytes / sizeof(uint4) / grid;
        return each > 0 ? rate(read_global, memory, each * grid) * each * sizeof(uint4) : 0;
    }
};
} // namespace

cudaError_t peaks_measure(void *memory, int64_t bytes, device_peaks *peaks)
{
    int device = 0, processors = 0, cache = 0;
    cudaFuncAttributes tensors = {};
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&cache, cudaDevAttrL2CacheSize, device);
    cudaFuncGetAttributes(&tensors, multiply_on_tensors);
    if (cudaPeekAtLastError() != cudaSuccess || bytes < THREADS * int64_t(sizeof(uint4)))
        return cudaGetLastError();

    const Stopwatch watch(processors * BLOCKS_PER_PROCESSOR);
    const double in_single =
        2 * CHAINS * UNROLLED * watch.rate(multiply_plainly<float>, memory, 0.3F);
    double in_double = 2 * CHAINS * UNROLLED * watch.rate(multiply_plainly<double>, memory, 0.3);
    if (tensors.ptxVersion >= 80)
        in_double = std::max(in_double, 32 * CHAINS * watch.rate(multiply_on_tensors, memory, 0.3));
    for (int p = 0; p < PRECISION_COUNT; p++)
        peaks->flops[p] = scalars[p].is_double ? in_double : in_single;

    peaks->shared_bytes = UNROLLED * sizeof(uint4) * watch.rate(read_shared, memory);
    peaks->cache_bytes = watch.reading_rate(memory, min64(bytes, cache / 3));
    if (bytes >= 4 * int64_t(cache))
        peaks->memory_bytes = watch.reading_rate(memory, min64(bytes, 32 * int64_t(cache)));
    return cudaGetLastError();
}
