/* Views as kernels see them: typed, with a step per dimension. */
#ifndef LUGE_BACKEND_CUDA_STRIDED_CUH
#define LUGE_BACKEND_CUDA_STRIDED_CUH
#include "backend/cuda/kernels.h"
#include "backend/cuda/number.cuh"

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffff;

template <class T>
__device__ T from_lane(T x, int source)
{
    if constexpr (std::is_floating_point_v<T>)
        return __shfl_sync(WHOLE_WARP, x, source);
    else
        return {from_lane(x.re, source), from_lane(x.im, source)};
}

template <class T>
struct Strided {
    T *data;
    int64_t row_step, col_step;
    int64_t rows, cols;

    explicit Strided(view a)
        : data(reinterpret_cast<T *>(a.data)), row_step(view_row_step(a)),
          col_step(view_col_step(a)), rows(a.rows), cols(a.cols)
    {
    }

    __device__ Strided(T *data, int64_t row_step, int64_t col_step, int64_t rows, int64_t cols)
        : data(data), row_step(row_step), col_step(col_step), rows(rows), cols(cols)
    {
    }

    __device__ T &operator()(int64_t row, int64_t col) const
    {
        return data[row * row_step + col * col_step];
    }

    void reverse_rows()
    {
        data += (rows - 1) * row_step;
        row_step = -row_step;
    }

    void reverse_cols()
    {
        data += (cols - 1) * col_step;
        col_step = -col_step;
    }
};

/* Calls launch(T{}) for the element type T, and returns the error of what it launched. */
template <class Launch>
cudaError_t with_element_type(const scalar *type, Launch launch)
{
    switch (type->precision) {
    case PRECISION_S:
        launch(float{});
        break;
    case PRECISION_D:
        launch(double{});
        break;
    case PRECISION_C:
        launch(Complex<float>{});
        break;
    default:
        launch(Complex<double>{});
    }
    return cudaGetLastError();
}

/* Calls launch with the value as a constant: the next power of two, but at most MOST. */
template <int LEAST, int MOST, class Launch>
void with_power_of_two(int value, Launch launch)
{
    if constexpr (LEAST < MOST)
        if (value > LEAST)
            return with_power_of_two<2 * LEAST, MOST>(value, launch);
    launch(std::integral_constant<int, LEAST>{});
}
#endif
