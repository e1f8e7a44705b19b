#include "backend/cuda/getf2/kernel.cuh"

cudaError_t launch_dgetf2(cudaStream_t stream, const op *op, leaf_state *state)
{
    return launch_leaf<double>(stream, op, state);
}
