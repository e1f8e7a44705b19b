/* Block tile, warp tile, depth, vector bytes and tensor depth, as in struct gemm_design. Tensor
 * cores would not keep single precision. */
#include "backend/cuda/gemm/kernel.cuh"

const gemm_variant single_variants[] = {
    variant<float, 256, 128, 64, 64, 8, 16, 0>(),
    variant<float, 128, 128, 64, 64, 8, 16, 0>(),
    variant<float, 128, 128, 64, 32, 8, 16, 0>(),
    variant<float, 128, 128, 64, 32, 16, 16, 0>(),
    variant<float, 128, 128, 64, 32, 16, 8, 0>(),
    variant<float, 128, 64, 64, 32, 16, 16, 0>(),
    {},
};

const gemm_variant single_complex_variants[] = {
    variant<Complex<float>, 128, 64, 64, 32, 8, 16, 0>(),
    variant<Complex<float>, 128, 64, 32, 32, 8, 16, 0>(),
    variant<Complex<float>, 128, 64, 32, 32, 16, 16, 0>(),
    variant<Complex<float>, 64, 64, 32, 32, 8, 16, 0>(),
    {},
};
