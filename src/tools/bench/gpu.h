/* What the benchmark asks of the GPUs itself, apart from any implementation. A build without CUDA
 * has gpu_absent.c in place of gpu_cuda.c. */
#ifndef LUGE_TOOLS_BENCH_GPU_H
#define LUGE_TOOLS_BENCH_GPU_H
#include "base/view.h"
#include "tools/bench/energy.h"

struct gpu_facts {
    int count;
    char name[320];     /* of GPU 0, where the peers run; or why there is none */
    char versions[128]; /* of CUDA and its libraries */
};

void gpu_describe(struct gpu_facts *facts);

/* Those of the visible GPUs, up to MAX_DEVICES. Returns their number. */
int gpu_pci_addresses(char (*address)[PCI_ADDRESS_SIZE]);

/* The functions below give NaN where they cannot tell. */

/* cuBLAS's flops per second on GPU 0, in a large GEMM of random matrices. */
double gpu_gemm_rate(const struct scalar *type);

/* In sum over the GPUs, by any process. */
double gpu_bytes_in_use(void);
#endif
