#include "cuda/architectures.h"

/* Machine code serves the later cards of its generation, and newer ones compile the last PTX. */
bool architectures_cover(int major, int minor)
{
    const int card = 100 * major + 10 * minor, built[] = {__CUDA_ARCH_LIST__};
    bool is_newest = true;
    for (const int architecture : built) {
        if (architecture / 100 == major && architecture <= card)
            return true;
        is_newest = is_newest && architecture < card;
    }
    return is_newest;
}
