/* Block tile, warp tile, depth, vector bytes and tensor depth, as in struct gemm_design. */
#include "backend/cuda/gemm/kernel.cuh"

const gemm_variant double_variants[] = {
    variant<double, 128, 128, 64, 32, 16, 16, 4>(), variant<double, 128, 128, 64, 32, 32, 16, 4>(),
    variant<double, 128, 128, 64, 32, 16, 16, 8>(), variant<double, 128, 128, 32, 64, 16, 16, 8>(),
    variant<double, 128, 128, 32, 32, 32, 16, 4>(), variant<double, 128, 64, 64, 32, 16, 16, 4>(),
    variant<double, 128, 64, 64, 32, 8, 16, 4>(),   variant<double, 128, 64, 64, 32, 32, 16, 4>(),
    variant<double, 128, 64, 64, 32, 16, 16, 8>(),  variant<double, 128, 64, 64, 32, 16, 8, 4>(),
    variant<double, 128, 64, 32, 32, 16, 16, 4>(),  variant<double, 128, 64, 32, 32, 32, 16, 4>(),
    variant<double, 64, 128, 32, 64, 16, 16, 4>(),  variant<double, 64, 128, 32, 64, 16, 16, 8>(),
    variant<double, 64, 64, 32, 32, 16, 16, 4>(),   variant<double, 64, 64, 64, 32, 16, 16, 8>(),
    variant<double, 64, 64, 64, 32, 16, 16, 4>(),   variant<double, 128, 64, 64, 32, 8, 16, 0>(),
    variant<double, 64, 64, 32, 32, 8, 16, 0>(),    {},
};

const gemm_variant double_complex_variants[] = {
    variant<Complex<double>, 64, 128, 32, 32, 8, 16, 4>(),
    variant<Complex<double>, 64, 128, 32, 32, 16, 16, 4>(),
    variant<Complex<double>, 64, 64, 32, 32, 8, 16, 4>(),
    variant<Complex<double>, 64, 64, 32, 32, 16, 16, 4>(),
    variant<Complex<double>, 64, 64, 32, 16, 16, 16, 4>(),
    variant<Complex<double>, 64, 32, 32, 16, 8, 16, 4>(),
    variant<Complex<double>, 64, 32, 32, 16, 8, 16, 0>(),
    {},
};
