#include "tools/bench/gpu.h"

#include <math.h>

void gpu_describe(struct gpu_facts *facts)
{
    *facts = (struct gpu_facts){.name = "this build has no CUDA"};
}

double gpu_gemm_rate(const struct scalar *type)
{
    (void)type;
    return NAN;
}

double gpu_bytes_in_use(void)
{
    return NAN;
}
