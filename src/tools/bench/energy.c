#include "tools/bench/energy.h"

#include "os/clock.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 64, POLL_MICROSECONDS = 5000 };

/* NVML's counter moves every 20 to 100 ms, and RAPL's every millisecond. */
static const double GPU_TICK_SECONDS = 0.12, LEAST_GPU_SECONDS = 0.5;
static const double LEAST_PACKAGE_SECONDS = 0.01;

static bool read_line(const char *folder, const char *name, char line[LINE_BYTES])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_read = fgets(line, LINE_BYTES, file) != NULL;
    fclose(file);
    return is_read;
}

static double read_joules(const char *folder, const char *name)
{
    char line[LINE_BYTES], *end = line;
    const double microjoules = read_line(folder, name, line) ? strtod(line, &end) : NAN;
    return end == line ? NAN : 1e-6 * microjoules;
}

/* The other zones lie within a package, or hold them all. */
void energy_meter_add_packages(struct energy_meter *meter, const char *powercap)
{
    static const char prefix[] = "package";
    char pattern[PATH_MAX], name[LINE_BYTES];
    snprintf(pattern, sizeof pattern, "%s/intel-rapl:*", powercap);
    if (glob(pattern, 0, NULL, &meter->zones) != 0)
        return;
    for (char **zone = meter->zones.gl_pathv; *zone && meter->packages < MAX_PACKAGES; zone++)
        if (read_line(*zone, "name", name) && strncmp(name, prefix, strlen(prefix)) == 0)
            meter->package[meter->packages++] = *zone;
}

/* NVML's functions return 0 on success. */
void energy_meter_add_gpus(struct energy_meter *meter, void *nvml,
                           char (*address)[PCI_ADDRESS_SIZE], int gpus)
{
    if (!nvml)
        return;
    int (*start)(void) = dlsym(nvml, "nvmlInit_v2");
    int (*find)(const char *, void **) = dlsym(nvml, "nvmlDeviceGetHandleByPciBusId_v2");
    meter->read_gpu = dlsym(nvml, "nvmlDeviceGetTotalEnergyConsumption");
    bool has_all = start && find && meter->read_gpu && start() == 0;
    for (int gpu = 0; gpu < gpus; gpu++)
        has_all = has_all && find(address[gpu], &meter->gpu[gpu]) == 0;
    meter->gpus = has_all ? gpus : 0;
}

static double device_joules(const struct energy_meter *meter, int gpu)
{
    unsigned long long millijoules = 0;
    return meter->read_gpu(meter->gpu[gpu], &millijoules) == 0 ? 1e-3 * (double)millijoules : NAN;
}

/* The run's last moments are not in a counter until it moves again. */
static double gpus_use(const struct energy_meter *meter)
{
    const double deadline = clock_seconds() + GPU_TICK_SECONDS;
    double stale[MAX_DEVICES], joules = meter->gpus > 0 ? 0 : NAN;
    for (int gpu = 0; gpu < meter->gpus; gpu++)
        stale[gpu] = device_joules(meter, gpu);
    for (int gpu = 0; gpu < meter->gpus; gpu++) {
        double fresh = device_joules(meter, gpu);
        while (fresh == stale[gpu] && clock_seconds() < deadline) {
            usleep(POLL_MICROSECONDS);
            fresh = device_joules(meter, gpu);
        }
        joules += fresh - meter->device_joules[gpu];
    }
    return joules;
}

/* A counter takes minutes to go round, so it has done so once at most. */
static double packages_use(const struct energy_meter *meter)
{
    double joules = meter->packages > 0 ? 0 : NAN;
    for (int p = 0; p < meter->packages; p++) {
        const double rise = read_joules(meter->package[p], "energy_uj") - meter->package_joules[p];
        joules += rise < 0 ? rise + read_joules(meter->package[p], "max_energy_range_uj") : rise;
    }
    return joules;
}

static double process_cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

void energy_meter_start(struct energy_meter *meter)
{
    for (int gpu = 0; gpu < meter->gpus; gpu++)
        meter->device_joules[gpu] = device_joules(meter, gpu);
    for (int p = 0; p < meter->packages; p++)
        meter->package_joules[p] = read_joules(meter->package[p], "energy_uj");
    meter->cpu_seconds = process_cpu_seconds();
}

struct energy_use energy_meter_stop(const struct energy_meter *meter, double seconds)
{
    struct energy_use use = {process_cpu_seconds() - meter->cpu_seconds, NAN, NAN};
    if (seconds >= LEAST_PACKAGE_SECONDS)
        use.cpu_joules = packages_use(meter);
    if (seconds >= LEAST_GPU_SECONDS)
        use.gpu_joules = gpus_use(meter);
    return use;
}
