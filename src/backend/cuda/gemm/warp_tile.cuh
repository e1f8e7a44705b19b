/* A warp's part of a GEMM, summed in registers: on FP64 tensor cores, or by plain arithmetic.
 *
 * Either way the lanes form 8 rows of 4, and a lane owns `vectors` runs of 16 bytes in each of its
 * `cols` columns. A step multiplies `terms` lines of A and of B, which lie in shared memory. */
#ifndef LUGE_BACKEND_CUDA_GEMM_WARP_TILE_CUH
#define LUGE_BACKEND_CUDA_GEMM_WARP_TILE_CUH
#include "backend/cuda/strided.cuh"

constexpr int LANE_ROWS = 8, LANE_COLS = 4;

template <class T>
struct alignas(16) Vector {
    static constexpr int length = 16 / sizeof(T);
    T item[length];

    __device__ static Vector at(const T *aligned)
    {
        return *reinterpret_cast<const Vector *>(aligned);
    }
};

__device__ inline int lane_row()
{
    return threadIdx.x % WARP / LANE_COLS;
}

__device__ inline int lane_col()
{
    return threadIdx.x % LANE_COLS;
}

/* A lane's columns come in groups of GROUP neighbours. */
template <class T, int ROWS, int COLS, int GROUP>
struct Fragment {
    static constexpr int length = Vector<T>::length;
    static constexpr int vectors = ROWS / (LANE_ROWS * length), cols = COLS / LANE_COLS;
    static_assert(vectors * LANE_ROWS * length == ROWS && cols % GROUP == 0);

    __device__ static int row(int vector)
    {
        return (vector * LANE_ROWS + lane_row()) * length;
    }

    __device__ static int col(int j)
    {
        return (j / GROUP * LANE_COLS + lane_col()) * GROUP + j % GROUP;
    }
};

template <class T, int ROWS, int COLS>
struct PlainTile : Fragment<T, ROWS, COLS, Vector<T>::length> {
    using Layout = Fragment<T, ROWS, COLS, Vector<T>::length>;
    static constexpr int terms = 1, length = Layout::length;
    Vector<T> total[Layout::vectors][Layout::cols];

    struct Factors {
        Vector<T> a[Layout::vectors], b[Layout::cols / length];

        __device__ void load(const T *a_line, int, const T *b_line, int)
        {
#pragma unroll
            for (int i = 0; i < Layout::vectors; i++)
                a[i] = Vector<T>::at(a_line + Layout::row(i));
#pragma unroll
            for (int j = 0; j < Layout::cols; j += length)
                b[j / length] = Vector<T>::at(b_line + Layout::col(j));
        }
    };

    __device__ void add(const Factors &factors)
    {
#pragma unroll
        for (int j = 0; j < Layout::cols; j++)
#pragma unroll
            for (int i = 0; i < Layout::vectors * length; i++) {
                T &sum = total[i / length][j].item[i % length];
                sum = minus_product(sum, -factors.a[i / length].item[i % length],
                                    factors.b[j / length].item[j % length]);
            }
    }

    __device__ Vector<T> sum(int vector, int j) const
    {
        return total[vector][j];
    }
};

/* D += A B for a 16 x 4 QUADS by 4 QUADS x 8 product. A lane has rows r and r + 8 of A and D, as x
 * and y; one term of each quad; and two neighbouring columns of D. */
template <int QUADS>
__device__ __forceinline__ void tensor_add(double2 (&d)[2], const double2 (&a)[QUADS],
                                           const double (&b)[QUADS])
{
#if __CUDA_ARCH__ >= 900
    if constexpr (QUADS == 2)
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(d[0].x), "+d"(d[1].x), "+d"(d[0].y), "+d"(d[1].y)
            : "d"(a[0].x), "d"(a[0].y), "d"(a[1].x), "d"(a[1].y), "d"(b[0]), "d"(b[1]));
    else
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
            "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+d"(d[0].x), "+d"(d[1].x), "+d"(d[0].y), "+d"(d[1].y)
            : "d"(a[0].x), "d"(a[0].y), "d"(b[0]));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
    for (int quad = 0; quad < QUADS; quad++)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
            : "+&d"(d[0].x), "+&d"(d[1].x), "+d"(d[0].y), "+d"(d[1].y)
            : "d"(a[quad].x), "d"(a[quad].y), "d"(b[quad]));
#endif
}

/* The two halves of a lane's 16 bytes stand in for the instruction's rows r and r + 8. They are
 * neighbouring real rows, or the parts of a complex one. */
template <class T, int ROWS, int COLS, int TERMS>
struct TensorTile : Fragment<T, ROWS, COLS, 2> {
    using Layout = Fragment<T, ROWS, COLS, 2>;
    static constexpr int terms = TERMS, quads = TERMS / 4, parts = sizeof(T) / sizeof(double);
    static_assert(quads == 1 || quads == 2);
    double2 total[Layout::vectors][Layout::cols / 2][2];

    struct Factors {
        double2 a[Layout::vectors][quads];
        double b[Layout::cols / 2][parts][quads];

        __device__ void load(const T *a_lines, int a_pitch, const T *b_lines, int b_pitch)
        {
#pragma unroll
            for (int quad = 0; quad < quads; quad++) {
                const int term = 4 * quad + lane_col();
#pragma unroll
                for (int i = 0; i < Layout::vectors; i++)
                    a[i][quad] = *reinterpret_cast<const double2 *>(a_lines + term * a_pitch +
                                                                    Layout::row(i));
#pragma unroll
                for (int j = 0; j < Layout::cols / 2; j++)
                    split(b_lines[term * b_pitch + j * LANE_ROWS + lane_row()], b[j], quad);
            }
        }

        __device__ static void split(T x, double (&to)[parts][quads], int quad)
        {
            if constexpr (parts == 1) {
                to[0][quad] = x;
            } else {
                to[0][quad] = x.re;
                to[1][quad] = x.im;
            }
        }
    };

    /* For complex numbers, a b = a re(b) + (i a) im(b). */
    __device__ void add(const Factors &factors)
    {
#pragma unroll
        for (int i = 0; i < Layout::vectors; i++)
#pragma unroll
            for (int j = 0; j < Layout::cols / 2; j++)
                tensor_add(total[i][j], factors.a[i], factors.b[j][0]);
#pragma unroll
        for (int i = 0; i < Layout::vectors * (parts - 1); i++) {
            double2 turned[quads];
#pragma unroll
            for (int quad = 0; quad < quads; quad++)
                turned[quad] = {negated(factors.a[i][quad].y), factors.a[i][quad].x};
#pragma unroll
            for (int j = 0; j < Layout::cols / 2; j++)
                tensor_add(total[i][j], turned, factors.b[j][parts - 1]);
        }
    }

    /* Off the FP64 unit, which the tensor cores would wait for. */
    __device__ static double negated(double x)
    {
        return __hiloint2double(__double2hiint(x) ^ INT32_MIN, __double2loint(x));
    }

    __device__ Vector<T> sum(int vector, int j) const
    {
        const double2 pair = total[vector][j / 2][j % 2];
        return {{pair.x, pair.y}};
    }
};
#endif
