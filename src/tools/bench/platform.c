#include "tools/bench/platform.h"

#include "luge.h"
#include "tools/bench/implementations/with_luge.h"
#include "tools/measure/lapack.h"
#include "tools/measure/parallel.h"
#include "tools/measure/proc.h"

#include <stdlib.h>

void platform_probe(struct platform *platform)
{
    *platform = (struct platform){.cpu = "unknown"};
    proc_field("/proc/cpuinfo", "model name", platform->cpu, sizeof platform->cpu);
    openblas_load(platform->openblas, sizeof platform->openblas);
    gpu_describe(&platform->gpu);
    if (platform->gpu.count == 0 && devices_in_environment() == DEVICES_AUTO)
        platform->luge_devices = "host";
}

void platform_print(const struct platform *platform, FILE *stream)
{
    fprintf(stream, "luge:     %s", luge_version());
    for (int i = 0; i < SETTING_COUNT; i++) {
        const char *value = getenv(setting_table[i].name);
        if (value)
            fprintf(stream, " %s=%s", setting_table[i].name, value);
    }
    if (platform->gpu.count > 0)
        fprintf(stream, "\nGPU:      %s; GPUs visible: %d\nCUDA:     %s\n", platform->gpu.name,
                platform->gpu.count, platform->gpu.versions);
    else
        fprintf(stream, "\nGPU:      none (%s)\n", platform->gpu.name);
    fprintf(stream, "CPU:      %s; CPUs usable: %d\nOpenBLAS: %s\n", platform->cpu, usable_cpus(),
            platform->openblas);
    if (platform->luge_devices || devices_in_environment() == DEVICES_HOST)
        fputs("luge runs on its host back end, which is for testing: its times say nothing of a "
              "GPU.\n",
              stream);
    fputc('\n', stream);
}
