/* Inverses above order 32, from the matrix or from its factors. A thread solves Y U = I and then
 * X L = Y for its own rows, a panel at a time, while the block stages the triangles in tiles. Each
 * panel overwrites the part of the factors that it was the last to need. */
#include "backend/cuda/batch/block_factor.cuh"
#include "backend/cuda/kernels.h"

template <class Class>
struct BlockInversion {
    using T = typename Class::T;
    static constexpr int ROWS = Class::rows, WIDTH = Class::width;
    using MyPack = Pack<T, WARP>;
    static constexpr int AHEAD = MyPack::count * (ROWS == 1 ? 2 : 1);

    const int n;
    const Columns<T> global;
    typename Class::Panel &x;

    /* Rows [top, bottom) of the factors beside a panel, padded with zeros. */
    __device__ Tile<T> stage(int top, int bottom, int begin, bool inverts_diagonal) const
    {
        __shared__ alignas(16) T staged[WIDTH * WARP];
        const int row = top + threadIdx.x % WARP;
        __syncthreads();
#pragma unroll 4
        for (int j = threadIdx.x / WARP; j < WIDTH; j += blockDim.x / WARP)
            staged[threadIdx.x % WARP + j * WARP] =
                row < bottom && begin + j < n ? global(row, begin + j) : T{};
        __syncthreads();
        if (inverts_diagonal) {
            if (threadIdx.x < bottom - top)
                staged[threadIdx.x * (WARP + 1)] = reciprocal(staged[threadIdx.x * (WARP + 1)]);
            __syncthreads();
        }
        return {staged};
    }

    /* Takes the finished columns [first, last) of the result, times the factors, from the panel.
     * Y is upper triangular, and L is stored where its zeros would be. */
    __device__ __forceinline__ void subtract_finished(int first, int last, int begin, bool is_y)
    {
        for (int top = first; top < last; top += WARP) {
            const int bottom = min(last, top + WARP);
            const Tile<T> tile = stage(top, bottom, begin, false);
            if (is_y && Class::row(0) >= bottom)
                continue;
            for (int k = top; k < bottom; k += AHEAD) {
                T known[AHEAD][ROWS];
#pragma unroll
                for (int e = 0; e < AHEAD * ROWS; e++) {
                    const int row = Class::row(e % ROWS), col = k + e / ROWS;
                    const bool is_stored = col < bottom && row < (is_y ? col + 1 : n);
                    known[e / ROWS][e % ROWS] = is_stored ? global(row, col) : T{};
                }
                Class::for_each(n - begin, [&](int r, int j) {
#pragma unroll
                    for (int i = 0; i < AHEAD; i++) {
                        constexpr int count = MyPack::count;
                        const MyPack pack = MyPack::at(&tile(k - top + i / count * count, j));
                        x[r][j] = minus_product(x[r][j], known[i][r], pack.item[i % count]);
                    }
                });
            }
        }
    }

    __device__ __forceinline__ void invert_u()
    {
        for (int begin = 0; begin < n; begin += WIDTH) {
            const int end = min(n, begin + WIDTH);
            Class::for_each(
                WIDTH, [&](int r, int j) { x[r][j] = from_real<T>(Class::row(r) == begin + j); });
            subtract_finished(0, begin, begin, true);
            const Tile<T> u = stage(begin, end, begin, true);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (Class::row(r) < end)
                    divide_by_upper(x[r], u, end - begin);
            Class::for_each(end - begin, [&](int r, int j) {
                if (Class::row(r) <= begin + j && begin + j < end)
                    global(Class::row(r), begin + j) = x[r][j];
            });
        }
    }

    __device__ __forceinline__ void divide_by_l()
    {
        for (int begin = (n - 1) / WIDTH * WIDTH; begin >= 0; begin -= WIDTH) {
            const int end = min(n, begin + WIDTH);
            Class::for_each(WIDTH, [&](int r, int j) {
                const bool is_stored = Class::row(r) <= begin + j && begin + j < end;
                x[r][j] = is_stored ? global(Class::row(r), begin + j) : T{};
            });
            subtract_finished(end, n, begin, false);
            const Tile<T> l = stage(begin, end, begin, false);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                divide_by_unit_lower(x[r], l, end - begin);
            Class::for_each(end - begin, [&](int r, int j) {
                if (Class::row(r) < n && begin + j < end)
                    global(Class::row(r), begin + j) = x[r][j];
            });
        }
    }

    /* Moves column j to column destination[j], a strip of rows at a time. */
    __device__ __forceinline__ void scatter_columns(const int16_t *destination)
    {
        const auto col_of = [&](int r, int j) {
            return int(threadIdx.x / WIDTH + (r + j * ROWS) * (blockDim.x / WIDTH));
        };
        __syncthreads();
        for (int top = 0; top < n; top += WIDTH) {
            const int row = top + threadIdx.x % WIDTH;
            Class::for_each(WIDTH, [&](int r, int j) {
                x[r][j] = row < n && col_of(r, j) < n ? global(row, col_of(r, j)) : T{};
            });
            __syncthreads();
            Class::for_each(WIDTH, [&](int r, int j) {
                if (row < n && col_of(r, j) < n)
                    global(row, destination[col_of(r, j)]) = x[r][j];
            });
        }
    }
};

/* Fills in where the columns of inv(L U) belong, and returns the member's INFO. */
template <class T>
__device__ int inspect_factors(Columns<T> factors, const int32_t *pivots, int n,
                               int16_t *destination)
{
    bool are_regular = true;
    Candidate first_zero = Candidate::none();
    for (int j = threadIdx.x; j < n; j += blockDim.x) {
        are_regular &= is_regular(pivots[j], j, n);
        if (first_zero.rank == 0 && magnitude(factors(j, j)) == 0)
            first_zero = {1, unsigned(j)};
    }
    if (!__syncthreads_and(are_regular))
        return MEMBER_BAD_PIVOTS;
    for (int j = threadIdx.x; j < n; j += blockDim.x) {
        int origin = j;
#pragma unroll 4
        for (int k = j; k >= 0; k--)
            origin = after_swap(origin, k, pivots[k] - 1);
        destination[j] = origin;
    }
    first_zero = best_in_block(first_zero);
    return first_zero.rank == 0 ? 0 : first_zero.row + 1;
}

/* With the factoring's rows, so that it finds them in the cache. */
template <class Class, class T>
__device__ __forceinline__ void copy_member(Columns<T> to, Columns<T> from, int n,
                                            typename Class::Panel &held)
{
    for (int begin = 0; begin < n; begin += Class::width) {
        const auto exists = [&](int r, int j) { return Class::row(r) < n && begin + j < n; };
        Class::for_each(n - begin, [&](int r, int j) {
            held[r][j] = exists(r, j) ? from(Class::row(r), begin + j) : T{};
        });
        Class::for_each(n - begin, [&](int r, int j) {
            if (exists(r, j))
                to(Class::row(r), begin + j) = held[r][j];
        });
    }
}

/* If `kept` has memory, a singular member comes back from there. */
template <class Class, class T>
__device__ __forceinline__ void invert_member(const Members<T> &members, int member,
                                              Columns<T> kept)
{
    __shared__ int16_t destination[BLOCK_MAX_THREADS * Class::rows];
    const int n = members.order;
    const Columns<T> global = members.a[member];

    BlockFactoring<Class> lu{n, n, global, {}, {}, {}};
    if (members.row_pivots) {
        const int32_t *pivots = members.pivots_of(members.row_pivots, member);
        lu.rules.info = inspect_factors(global, pivots, n, destination);
    } else {
        if (kept.data)
            copy_member<Class>(kept, global, n, lu.a);
        lu.factor(nullptr);
        if (lu.rules.info == 0)
            lu.put_rows_in_order();
        else if (kept.data)
            copy_member<Class>(global, kept, n, lu.a);
#pragma unroll
        for (int r = 0; r < Class::rows; r++)
            if (lu.position[r] >= 0)
                destination[lu.position[r]] = Class::row(r);
    }
    if (threadIdx.x == 0)
        members.info[member] = lu.rules.info;
    if (lu.rules.info != 0)
        return;

    BlockInversion<Class> inversion{n, global, lu.a};
    inversion.invert_u();
    inversion.divide_by_l();
    inversion.scatter_columns(destination);
}

/* A block takes members in turn, so that `room` need only hold one for each block. */
template <class Class, class T = typename Class::T>
__global__ void __launch_bounds__(BLOCK_MAX_THREADS)
    invert_in_blocks(const Members<T> members, T *room)
{
    const int64_t n = members.order;
#pragma unroll 1
    for (int member = blockIdx.x; member < members.count; member += gridDim.x) {
        invert_member<Class>(members, member,
                             Columns<T>{room ? room + blockIdx.x * n * n : room, n});
        __syncthreads();
    }
}

/* Room for a member in each block that the GPU runs at once, or in as many as memory allows. */
static cudaError_t take_room(cudaStream_t stream, const void *kernel, int threads,
                             int64_t member_bytes, int64_t &blocks, void **room)
{
    constexpr int64_t MOST_BYTES = INT64_C(4) << 30;
    int device = 0, multiprocessors = 0, each = 0;
    cudaError_t error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (error == cudaSuccess)
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0);
    if (error != cudaSuccess)
        return error;
    blocks = min64(blocks, min64(multiprocessors * each, MOST_BYTES / member_bytes));
    for (;; blocks /= 2) {
        error = cudaMallocAsync(room, size_t(blocks * member_bytes), stream);
        if (error != cudaErrorMemoryAllocation || blocks <= 1)
            return error;
        cudaGetLastError();
    }
}

/* Wider panels than these spill registers. */
cudaError_t launch_block_invert(cudaStream_t stream, const call *given)
{
    void *room = nullptr;
    cudaError_t refusal = cudaSuccess;
    const cudaError_t error = with_block_class<WARP / 2>(*given, [&](auto block_class) {
        using Class = decltype(block_class);
        using T = typename Class::T;
        const int threads = Class::threads(*given);
        int64_t blocks = given->count;
        if (call_row(given)->factors && !given->a_is_copy)
            refusal = take_room(stream, (const void *)invert_in_blocks<Class>, threads,
                                given->m * given->n * sizeof(T), blocks, &room);
        if (refusal == cudaSuccess)
            invert_in_blocks<Class>
                <<<blocks, threads, 0, stream>>>(Members<T>(*given), static_cast<T *>(room));
    });
    if (room)
        cudaFreeAsync(room, stream);
    return refusal != cudaSuccess ? refusal : error;
}
