#include "backend/cuda/kernels.h"

cudaError_t launch_getf2(cudaStream_t stream, const struct op *op, struct leaf_state *state,
                         void *scratch)
{
    static leaf_launcher *const launchers[PRECISION_COUNT] = {[PRECISION_S] = launch_sgetf2,
                                                              [PRECISION_D] = launch_dgetf2,
                                                              [PRECISION_C] = launch_cgetf2,
                                                              [PRECISION_Z] = launch_zgetf2};
    if (op->c.rows > (int64_t)LEAF_BLOCK_ROWS * state->max_blocks)
        return launch_tall_column(stream, op, scratch);

    /* No stamp may be used twice while old messages lie about. */
    if (state->stamps_used == 0 || state->stamps_used + LEAF_MAX_COLS > UINT16_MAX) {
        state->stamps_used = 0;
        const cudaError_t error = cudaMemsetAsync(state->mailboxes, 0, LEAF_MAILBOX_BYTES, stream);
        if (error != cudaSuccess)
            return error;
    }
    return launchers[op->c.type->precision](stream, op, state);
}
