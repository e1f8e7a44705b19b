/* Operations that treat each element alone. A block owns a run of one stored line (a column, or a
 * row of a matrix stored by rows), and a thread every THREADS-th element of it. */
#include "backend/cuda/strided.cuh"

namespace
{
constexpr int THREADS = 128, RUN = 8 * THREADS;

template <class T>
struct Laset {
    uplo part;
    T alpha, beta;

    __device__ void visit(T &x, int64_t row, int64_t col) const
    {
        if ((part != UPLO_UPPER || row <= col) && (part != UPLO_LOWER || row >= col))
            x = row == col ? beta : alpha;
    }
};

template <class T>
struct Scale {
    T beta;

    __device__ void visit(T &x, int64_t, int64_t) const
    {
        x = magnitude(beta) == 0 ? T{} : x * beta;
    }
};

template <class T>
struct FlipSigns {
    bool negate;

    __device__ void visit(T &x, int64_t, int64_t) const
    {
        x = negate ? -x : conjugate(x);
    }
};

template <class T, class Visitor>
__global__ void __launch_bounds__(THREADS)
    visit_elements(Strided<T> stored, bool by_rows, unsigned runs_per_line, Visitor visitor)
{
    const int64_t line = blockIdx.x / runs_per_line;
    const int64_t begin = int64_t(blockIdx.x % runs_per_line) * RUN + threadIdx.x;
#pragma unroll
    for (int offset = 0; offset < RUN; offset += THREADS) {
        const int64_t i = begin + offset;
        if (i < stored.rows)
            visitor.visit(stored(i, line), by_rows ? line : i, by_rows ? i : line);
    }
}

template <class T, class Visitor>
void visit(cudaStream_t stream, view a, Visitor visitor)
{
    const Strided<T> stored(view_as_stored(a));
    const unsigned runs_per_line = ceil_div(stored.rows, RUN);
    visit_elements<<<runs_per_line * stored.cols, THREADS, 0, stream>>>(stored, a.by_rows,
                                                                        runs_per_line, visitor);
}
} // namespace

cudaError_t launch_elementwise(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        T alpha, beta;
        scalar_store(op->c.type, &alpha, op->alpha);
        scalar_store(op->c.type, &beta, op->beta);
        if (op->kind == OP_LASET)
            visit<T>(stream, op->c, Laset<T>{op->uplo, alpha, beta});
        else if (op->kind == OP_GEMM)
            visit<T>(stream, op->c, Scale<T>{beta});
        else
            visit<T>(stream, op->c, FlipSigns<T>{op->signs == SIGNS_NEGATE});
    });
}
