#include "backend/cuda/getf2/kernel.cuh"

cudaError_t launch_cgetf2(cudaStream_t stream, const op *op, leaf_state *state)
{
    return launch_leaf<Complex<float>>(stream, op, state);
}
