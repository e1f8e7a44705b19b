/* The machine that the figures belong to. */
#ifndef LUGE_TOOLS_BENCH_PLATFORM_H
#define LUGE_TOOLS_BENCH_PLATFORM_H
#include "tools/bench/gpu.h"

#include <stdio.h>

struct platform {
    struct gpu_facts gpu;
    char cpu[128], openblas[320];
    const char *luge_devices; /* "host" if that must stand in for a GPU; otherwise null */
};

/* Also loads OpenBLAS. */
void platform_probe(struct platform *platform);
void platform_print(const struct platform *platform, FILE *stream);
#endif
