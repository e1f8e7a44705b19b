/* What solves with Bunch and Kaufman's factors need besides trsm and laswp. */
#include "backend/cuda/pivot_block.cuh"

namespace
{
constexpr int THREADS = 128;

/* A thread owns a column, and gives it the swaps of all later steps. The negative pivots that end
 * at a column tell whether it is the first or the second of a pair. */
template <class T>
__global__ void __launch_bounds__(THREADS)
    syconv(Strided<T> a, Strided<T> d, const int32_t *ipiv, int32_t *with)
{
    const int j = blockIdx.x * THREADS + threadIdx.x;
    if (j >= a.cols)
        return;
    bool begins_pair = false;
    for (int k = j; k >= 0 && ipiv[k] < 0; k--)
        begins_pair = !begins_pair;
    with[j] = begins_pair ? j + 1 : abs(ipiv[j]);
    d(j, 0) = a(j, j);
    d(j, 1) = T{};
    if (begins_pair)
        exchange(d(j, 1), a(j + 1, j));
    for (int k = j + 1 + begins_pair; k < a.rows; k++) {
        const int pivot = ipiv[k], partner = abs(pivot) - 1;
        k += pivot < 0;
        if (partner != k)
            exchange(a(k, j), a(partner, j));
    }
}

/* A thread owns an element of B, and the one below it if those are a pair. */
template <class T>
__global__ void __launch_bounds__(THREADS)
    divide_by_d(Strided<T> b, Strided<T> d, Symmetry symmetry)
{
    const int64_t at = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    const int64_t i = b.row_step == 1 ? at % b.rows : at / b.cols;
    const int64_t j = b.row_step == 1 ? at / b.rows : at % b.cols;
    if (at >= b.rows * b.cols || (i > 0 && magnitude(d(i - 1, 1)) != 0))
        return;
    const T first = symmetry.on_diagonal(d(i, 0)), below = d(i, 1);
    if (magnitude(below) == 0)
        b(i, j) = b(i, j) / first;
    else
        Pair<T>(first, symmetry.mirrored(below), below, symmetry.on_diagonal(d(i + 1, 0)))
            .divide(b(i, j), b(i + 1, j));
}
} // namespace

cudaError_t launch_syconv(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        syconv<<<ceil_div(op->c.cols, THREADS), THREADS, 0, stream>>>(
            Strided<T>(op->c), Strided<T>(op->a), op->ipiv, op->swaps.with);
    });
}

cudaError_t launch_divide_by_d(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        divide_by_d<<<ceil_div(op->c.rows * op->c.cols, THREADS), THREADS, 0, stream>>>(
            Strided<T>(op->c), Strided<T>(op->a), Symmetry(*op));
    });
}
