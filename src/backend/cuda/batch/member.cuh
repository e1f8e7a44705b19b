/* A batch as kernels see it. */
#ifndef LUGE_BACKEND_CUDA_BATCH_MEMBER_CUH
#define LUGE_BACKEND_CUDA_BATCH_MEMBER_CUH
#include "backend/cuda/strided.cuh"

/* A matrix with contiguous columns. */
template <class T>
struct Columns {
    T *data;
    int64_t ld;

    __device__ T &operator()(int row, int col) const
    {
        return data[row + col * ld];
    }
};

template <class T>
struct Matrices {
    char *data;
    int64_t stride; /* negative for a table */
    int64_t ld;

    explicit Matrices(const operand &given)
        : data(given.view.data), stride(given.is_table ? -1 : max64(0, given.stride)),
          ld(given.view.ld)
    {
    }

    __device__ Columns<T> operator[](int64_t member) const
    {
        char *first = stride < 0 ? reinterpret_cast<char **>(data)[member] : data + member * stride;
        __builtin_assume(__isGlobal(first));
        return {reinterpret_cast<T *>(first), ld};
    }
};

/* Kept small, as each cache line of arguments delays a kernel's start. On a GPU, pivots and INFO
 * are packed. Pivots that the routine does not have are null. */
template <class T>
struct Members {
    Matrices<T> a;
    int count, rows, cols, order; /* the order is the number of pivots */
    int32_t *row_pivots, *info, *col_pivots;

    explicit Members(const call &given)
        : a(given.a), count(given.count), rows(given.m), cols(given.n), order(call_order(&given)),
          row_pivots(reinterpret_cast<int32_t *>(given.ipiv.view.data)),
          info(reinterpret_cast<int32_t *>(given.info.view.data)),
          col_pivots(reinterpret_cast<int32_t *>(given.jpiv.view.data))
    {
    }

    __device__ int32_t *pivots_of(int32_t *all, int64_t member) const
    {
        return all + member * order;
    }
};

/* One triangle of each member. An upper one is read as its transpose, which is the lower triangle
 * of conj(A), and has the factor U^T. */
template <class T>
struct LowerTriangles {
    Members<T> members;
    bool is_upper;

    explicit LowerTriangles(const call &given) : members(given), is_upper(given.uplo == UPLO_UPPER)
    {
    }

    __device__ Strided<T> operator[](int64_t member) const
    {
        const Columns<T> a = members.a[member];
        return {a.data, is_upper ? a.ld : 1, is_upper ? 1 : a.ld, members.order, members.order};
    }
};

/* Whether getrf could have given step k this pivot, which counts from 1. */
__device__ inline bool is_regular(int pivot, int k, int order)
{
    return k < pivot && pivot <= order;
}

/* Where a line is after lines `one` and `other` have traded places. */
__device__ inline int after_swap(int position, int one, int other)
{
    return position == one ? other : position == other ? one : position;
}
#endif
