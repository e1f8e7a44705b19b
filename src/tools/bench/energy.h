/* What a run costs besides time: CPU-seconds, and joules by NVML's and RAPL's counters. It only
 * ever reads them. */
#ifndef LUGE_TOOLS_BENCH_ENERGY_H
#define LUGE_TOOLS_BENCH_ENERGY_H
#include "base/bounds.h"

#include <glob.h>

enum { MAX_PACKAGES = 32, PCI_ADDRESS_SIZE = 32 };

/* Each is NaN if it cannot be read. */
struct energy_use {
    double cpu_seconds; /* of this process */
    double gpu_joules, cpu_joules;
};

struct energy_meter {
    int (*read_gpu)(void *gpu, unsigned long long *millijoules);
    int gpus, packages;
    void *gpu[MAX_DEVICES];
    const char *package[MAX_PACKAGES]; /* their folders, among the zones */
    glob_t zones;

    /* At the start of a run. */
    double cpu_seconds, device_joules[MAX_DEVICES], package_joules[MAX_PACKAGES];
};

/* Finds the CPU packages under a folder like /sys/class/powercap. The meter starts zeroed. */
void energy_meter_add_packages(struct energy_meter *, const char *powercap);

/* `nvml` is from dlopen, or null. CUDA and NVML number the GPUs differently, so they go by their
 * PCI addresses. */
void energy_meter_add_gpus(struct energy_meter *, void *nvml, char (*address)[PCI_ADDRESS_SIZE],
                           int gpus);

void energy_meter_start(struct energy_meter *);

/* After a run of so many seconds. */
struct energy_use energy_meter_stop(const struct energy_meter *, double seconds);
#endif
