#include "backend/cuda/kernels.h"

/* Machine code serves the later GPUs of its generation, and newer ones compile the last PTX. */
bool architectures_cover(int major, int minor)
{
    const int gpu = 100 * major + 10 * minor, built[] = {__CUDA_ARCH_LIST__};
    bool is_newest = true;
    for (const int architecture : built) {
        if (architecture / 100 == major && architecture <= gpu)
            return true;
        is_newest = is_newest && architecture < gpu;
    }
    return is_newest;
}
