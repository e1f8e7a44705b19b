#include "backend/cuda/getf2/kernel.cuh"

cudaError_t launch_sgetf2(cudaStream_t stream, const op *op, leaf_state *state)
{
    return launch_leaf<float>(stream, op, state);
}
