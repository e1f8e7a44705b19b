/* The benchmark's meter, on made-up counters. */
#include "testing/support/tap.h"
#include "testing/unit/green/green.h"
#include "tools/bench/energy.h"

#include <dlfcn.h>
#include <math.h>

#define EXPORTED __attribute__((visibility("default")))

/* What is `due` shows at the second look. */
static struct gpu {
    const char *address;
    unsigned long long millijoules, due;
    int looks;
} gpus[] = {{.address = "0000:18:00.0"}, {.address = "0000:2A:00.0"}, {.address = "0000:3B:00.0"}};

EXPORTED int nvmlInit_v2(void);
EXPORTED int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **gpu);
EXPORTED int nvmlDeviceGetTotalEnergyConsumption(void *handle, unsigned long long *millijoules);

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **gpu)
{
    for (int c = 0; c < COUNT_OF(gpus); c++)
        if (strcmp(address, gpus[c].address) == 0) {
            *gpu = &gpus[c];
            return 0;
        }
    return 1;
}

int nvmlDeviceGetTotalEnergyConsumption(void *handle, unsigned long long *millijoules)
{
    struct gpu *gpu = handle;
    *millijoules = gpu->millijoules + (gpu->looks++ > 0 ? gpu->due : 0);
    return 0;
}

static void check_gpus(void)
{
    char address[][PCI_ADDRESS_SIZE] = {"0000:3B:00.0", "0000:18:00.0", "0000:FF:00.0"};
    void *nvml = dlopen(NULL, RTLD_NOW);
    struct energy_meter meter = {0};
    energy_meter_add_gpus(&meter, nvml, address, 2);
    gpus[0].millijoules = 9000;
    energy_meter_start(&meter);
    for (int c = 0; c < COUNT_OF(gpus); c++)
        gpus[c] = (struct gpu){gpus[c].address, gpus[c].millijoules + (100000 << c), 4000, 0};
    const struct energy_use use = energy_meter_stop(&meter, 1);
    tap_check(fabs(use.gpu_joules - 508) < 1e-9 && isnan(use.cpu_joules),
              "joules are summed over the GPUs asked for, once their counters have caught up");
    tap_check(isnan(energy_meter_stop(&meter, 0.1).gpu_joules), "a short run has none");
    energy_meter_add_gpus(&meter, nvml, address, 3);
    tap_check(isnan(energy_meter_stop(&meter, 1).gpu_joules), "nor has one with an unknown GPU");
    dlclose(nvml);
}

static void check_packages(void)
{
    static const char *const files[][3] = {
        {"intel-rapl:0/name", "package-0\n"},
        {"intel-rapl:0/energy_uj", "1000000\n", "31000000\n"},
        {"intel-rapl:0:0/name", "core\n"},
        {"intel-rapl:0:0/energy_uj", "0\n", "20000000\n"},
        {"intel-rapl:1/name", "package-1\n"},
        {"intel-rapl:1/max_energy_range_uj", "262143000000\n"},
        {"intel-rapl:1/energy_uj", "262140000000\n", "9000000\n"},
    };
    for (int f = 0; f < COUNT_OF(files); f++)
        tree_write(files[f][0], files[f][1]);
    struct energy_meter meter = {0};
    energy_meter_add_packages(&meter, tree_root);
    energy_meter_start(&meter);
    for (int f = 0; f < COUNT_OF(files); f++)
        if (files[f][2])
            tree_write(files[f][0], files[f][2]);
    tap_check(fabs(energy_meter_stop(&meter, 1).cpu_joules - 42) < 1e-6,
              "joules are summed over the packages, also where a counter goes round");
    tree_remove("intel-rapl:1/energy_uj");
    tap_check(isnan(energy_meter_stop(&meter, 1).cpu_joules), "one unreadable package leaves none");
    globfree(&meter.zones);
}

void test_joules(void)
{
    check_gpus();
    check_packages();
}
