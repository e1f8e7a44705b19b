/* A block's part of A or B, on its way from device memory into a ring of stages in shared memory.
 * A line has one term's factors for all of the block's rows, or columns. */
#ifndef LUGE_BACKEND_CUDA_GEMM_FEED_CUH
#define LUGE_BACKEND_CUDA_GEMM_FEED_CUH
#include "backend/cuda/gemm/variant.h"
#include "backend/cuda/strided.cuh"

/* In the background. What does not exist is not read, and arrives as zeros. */
template <int BYTES>
__device__ __forceinline__ void start_copy(unsigned to, const char *from, bool exists)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (BYTES == 16)
        asm volatile("{.reg .pred absent; setp.eq.u32 absent, %2, 0;"
                     " cp.async.cg.shared.global [%0], [%1], 16, absent;}" ::"r"(to),
                     "l"(from), "r"(int(exists)));
    else
        asm volatile("{.reg .pred absent; setp.eq.u32 absent, %2, 0;"
                     " cp.async.ca.shared.global [%0], [%1], %3, absent;}" ::"r"(to),
                     "l"(from), "r"(int(exists)), "n"(BYTES));
#endif
}

__device__ __forceinline__ void close_stage()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* Returns once this thread's part of the oldest stage in flight has arrived. */
template <int STAGES = LEAST_STAGES>
__device__ __forceinline__ void await_stage(int stages)
{
    if constexpr (STAGES < MOST_STAGES)
        if (stages > STAGES)
            return await_stage<STAGES + 1>(stages);
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
}

/* A thread copies the same BYTES of every so many lines. */
template <class T, int LENGTH, int LINES, int BYTES, int THREADS>
struct Feed {
    /* Four lines together, as tensor cores read them, then start in different banks. */
    static constexpr int pitch = LENGTH + 32 / sizeof(T), elements = pitch * LINES;
    static constexpr int per_line = LENGTH * sizeof(T) / BYTES, at_once = THREADS / per_line;
    static_assert(at_once * per_line == THREADS && LINES % at_once == 0);

    const char *from;
    int64_t step;
    int lines_left;

    /* Of each line, `length` elements from `first` exist. A copy that straddles their end reads
     * on, within the line's pitch; what it finds there only reaches sums that are dropped. */
    __device__ Feed(const T *first, int64_t ld, int length, int lines)
        : from(reinterpret_cast<const char *>(first + line() * ld) + offset()),
          step(at_once * ld * sizeof(T)),
          lines_left(offset() / int(sizeof(T)) < length ? lines - line() : 0)
    {
    }

    __device__ static int line()
    {
        return threadIdx.x / per_line;
    }

    __device__ static int offset()
    {
        return threadIdx.x % per_line * BYTES;
    }

    __device__ void start(T *stage)
    {
        const unsigned to = __cvta_generic_to_shared(stage + line() * pitch) + offset();
#pragma unroll
        for (int ahead = 0; ahead < LINES; ahead += at_once, from += step)
            start_copy<BYTES>(to + ahead * pitch * sizeof(T), from, ahead < lines_left);
        lines_left -= LINES;
    }
};
#endif
