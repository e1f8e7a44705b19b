#include "tools/info/share.h"

#include "os/rank.h"
#include "os/thread_budget.h"
#include "os/thread_limit.h"

#include <stdio.h>

void print_rank(void)
{
    const struct rank *rank = rank_of_process();
    if (rank->launcher)
        printf("Rank: %d; local rank %d of %d, according to %s\n", rank->world, rank->local,
               rank->locals, rank->launcher);
    else if (rank->fault)
        printf("Rank: none, since %s is missing or makes no sense\n", rank->fault);
}

static void print_share(const struct settings *settings, const struct node_report *node)
{
    const int locals = rank_of_process()->locals;
    if (settings->devices.kind == DEVICES_AUTO)
        printf("Share: %d of the %d GPUs", node->devices, node->gpus_seen);
    else
        printf("Share: the devices in LUGE_DEVICES, of those");
    printf(" that %d of the node's %d ranks can see", node->ranks_sharing, locals);
    if (node->ranks_sharing < locals)
        printf(", according to %s", settings->ranks > 0 ? "LUGE_RANKS" : "Slurm");
    putchar('\n');
}

static void print_gpu(const struct device_report *device)
{
    printf("GPU %d, %s, ", device->ordinal, device->name);
    if (device->free_bytes < 0)
        printf("%.1f GiB", (double)device->total_bytes / 0x1p30);
    else
        printf("%.1f of %.1f GiB free", (double)device->free_bytes / 0x1p30,
               (double)device->total_bytes / 0x1p30);
}

void print_devices(const struct settings *settings, const struct node_report *node)
{
    if (rank_of_process()->locals > 1)
        print_share(settings, node);
    for (int i = 0; i < node->devices; i++) {
        const struct device_report *device = &node->device[i];
        printf("Device %d: ", i);
        if (settings->devices.kind == DEVICES_HOST)
            printf("host back end, on the CPU");
        else
            print_gpu(device);
        if (device->ranks > 1)
            printf("; %d ranks share its memory", device->ranks);
        puts(device->is_near ? "" : "; not beside this process's cores");
    }
}

void print_threads(const struct settings *settings, int threads)
{
    const struct thread_budget budget = thread_budget_of_process();
    printf("CPU threads: %d\n", threads);
    if (settings->threads > 0)
        return;
    if (budget.ranks_on_cores > 1)
        printf("  %d ranks share this one's %d CPUs.\n", budget.ranks_on_cores, budget.cpus);
    const struct thread_limit limit = thread_limit();
    if (limit.threads > 0)
        printf("  %s allows %d.\n", limit.source, limit.threads);
}
