/* LU with partial pivoting, for members above order 32. */
#include "backend/cuda/batch/block_factor.cuh"
#include "backend/cuda/kernels.h"

template <class Class, class T = typename Class::T>
__global__ void __launch_bounds__(BLOCK_MAX_THREADS) factor_in_blocks(const Members<T> members)
{
    BlockFactoring<Class> lu{members.rows, members.cols, members.a[blockIdx.x], {}, {}, {}};
    lu.factor(members.pivots_of(members.row_pivots, blockIdx.x));
    lu.put_rows_in_order();
    if (threadIdx.x == 0)
        members.info[blockIdx.x] = lu.rules.info;
}

cudaError_t launch_block_factor(cudaStream_t stream, const call *given)
{
    return with_block_class<WARP>(*given, [&](auto block_class) {
        using Class = decltype(block_class);
        factor_in_blocks<Class><<<given->count, Class::threads(*given), 0, stream>>>(
            Members<typename Class::T>(*given));
    });
}
