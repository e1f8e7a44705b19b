/* Operations that treat each element alone. A block owns a run of one stored line (a column, or a
 * row of a matrix stored by rows), and a thread every THREADS-th element of it. */
#include "backend/cuda/strided.cuh"

namespace
{
constexpr int THREADS = 128, RUN = 8 * THREADS;

template <class T>
struct Fill {
    double diagonal;
    bool below_diagonal_only;

    __device__ void visit(T &x, int64_t row, int64_t col) const
    {
        if (!below_diagonal_only || row > col)
            x = from_real<T>(row == col ? diagonal : 0);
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
    return with_element_type(op->to.type, [&](auto element) {
        using T = decltype(element);
        if (op->kind == OP_LASET)
            visit<T>(stream, op->to, Fill<T>{op->diagonal, op->part == PART_BELOW_DIAGONAL});
        else
            visit<T>(stream, op->to, FlipSigns<T>{op->signs == SIGNS_NEGATE});
    });
}
