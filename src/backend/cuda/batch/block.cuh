/* Members above order 32: a block has one, and a thread owns ROWS of its rows. It holds a panel of
 * them in registers, and the rest stays in the member, where the caches keep it near. */
#ifndef LUGE_BACKEND_CUDA_BATCH_BLOCK_CUH
#define LUGE_BACKEND_CUDA_BATCH_BLOCK_CUH
#include "backend/cuda/batch/member.cuh"
#include "backend/cuda/batch/row.cuh"
#include "backend/cuda/batch/team.cuh"
#include "device/batch.h"

constexpr int PANEL_BYTES_PER_THREAD = 256, BLOCK_MAX_THREADS = 512, BLOCK_MAX_ROWS_PER_THREAD = 8;
static_assert(BLOCK_MAX_THREADS * BLOCK_MAX_ROWS_PER_THREAD == BATCH_BLOCK_ORDER);

template <class Element, int ROWS, int MAX_WIDTH>
struct BlockClass {
    using T = Element;
    static constexpr int rows = ROWS, room = PANEL_BYTES_PER_THREAD / sizeof(T) / ROWS;
    static constexpr int width = room < MAX_WIDTH ? room : MAX_WIDTH;
    using Panel = T[ROWS][width];

    static int threads(const call &given)
    {
        return int(round_up(ceil_div(given.m, ROWS), WARP));
    }

    __device__ static int row(int r)
    {
        return threadIdx.x + r * blockDim.x;
    }

    /* Calls act(r, j) for the thread's rows and the first `cols` columns of a panel, and up to
     * seven more: one branch for several columns lets their instructions overlap. */
    template <class Act>
    __device__ __forceinline__ static void for_each(int cols, Act act)
    {
#pragma unroll
        for (int j = 0; j < width; j++) {
            if (j % 8 == 0 && j > 0 && j >= cols)
                break;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                act(r, j);
        }
    }
};

/* Calls launch(BlockClass{}) for the class with the widest panels that takes the batch, or with
 * one warp if two rows a thread allow that: its barriers cost next to nothing. */
template <int MAX_WIDTH, class Launch>
cudaError_t with_block_class(const call &given, Launch launch)
{
    const int64_t rows = given.m;
    return with_element_type(given.type, [&](auto element) {
        using T = decltype(element);
        if (rows > 2 * WARP && rows <= BLOCK_MAX_THREADS)
            launch(BlockClass<T, 1, MAX_WIDTH>{});
        else if (rows <= 2 * BLOCK_MAX_THREADS)
            launch(BlockClass<T, 2, MAX_WIDTH>{});
        else if (rows <= 4 * BLOCK_MAX_THREADS)
            launch(BlockClass<T, 4, MAX_WIDTH>{});
        else
            launch(BlockClass<T, BLOCK_MAX_ROWS_PER_THREAD, MAX_WIDTH>{});
    });
}
#endif
