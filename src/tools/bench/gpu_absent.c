#include "tools/bench/gpu.h"

#include <math.h>

void gpu_describe(struct gpu_facts *facts)
{
    *facts = (struct gpu_facts){.name = "this build has no CUDA"};
}

int gpu_pci_addresses(char (*address)[PCI_ADDRESS_SIZE])
{
    (void)address;
    return 0;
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
