#include "engine/node.h"

#include "config.h"

#include <stdlib.h>

#ifdef LUGE_WITH_CUDA
#include <cublas_v2.h>
#else
enum { CUBLAS_VER_MAJOR };
#endif

/* cuBLAS's major version is in its soname, so it is the one that luge was built with. */
struct hardware hardware_of_gpu(const char *name, bool is_cuda)
{
    struct hardware hardware = {.cublas = is_cuda ? CUBLAS_VER_MAJOR : 0};
    model_name_set(hardware.gpu, word_trimmed(name));
    return hardware;
}

/* The first device of the same model. */
static int first_alike(const struct backend *backend, int device)
{
    int first = 0;
    while (strcmp(backend->facts[first].name, backend->facts[device].name) != 0)
        first++;
    return first;
}

static bool repeats_a_gpu(const struct backend *backend, int device)
{
    int first = 0;
    while (backend->facts[first].gpu != backend->facts[device].gpu)
        first++;
    return first < device;
}

static struct hardware hardware_around(const struct node *node, int device)
{
    const struct backend *backend = node->backend;
    struct hardware hardware =
        hardware_of_gpu(backend->facts[device].name, node->list.kind != DEVICES_HOST);
    for (int d = backend->devices - 1; d >= 0; d--) {
        hardware.gpus += d < node->own && !repeats_a_gpu(backend, d);
        if (first_alike(backend, d) != first_alike(backend, device))
            model_name_set(hardware.other_gpu, word_trimmed(backend->facts[d].name));
    }
    hardware.devices = node->own;
    model_name_set(hardware.cpu, word_trimmed(topology_cpu_model(node->topology)));
    hardware.threads = node->tuning_threads;
    return hardware;
}

/* The first device's tuning speaks for the node. */
static void put_in_force(struct node *node)
{
    for (int d = 0; d < node->backend->devices; d++) {
        struct tuning own = node->tuning[0];
        memcpy(own.gpu, node->tuning[first_alike(node->backend, d)].gpu, sizeof own.gpu);
        node->tuning[d] = own;
    }
}

void node_use_tuning(struct node *node, const struct tuning *tuning)
{
    node->tuning[0] = *tuning;
    node->tuning_source = (struct tuning_source){0};
    put_in_force(node);
}

void node_load_tuning(struct node *node, const struct settings *settings, int threads)
{
    node->tuning_threads = threads;
    node->tuning_source = (struct tuning_source){0};
    for (int d = 0; d < node->backend->devices; d++) {
        if (first_alike(node->backend, d) < d)
            continue;
        struct hardware hardware = hardware_around(node, d);
        if (d > 0)
            hardware.threads = 0;
        tuning_built_in(&node->tuning[d], node->backend->shapes[d]);
        const struct tuning_source source = tuning_load(settings, &hardware, &node->tuning[d]);
        if (!node->tuning_source.path)
            node->tuning_source = source;
    }
    put_in_force(node);
    node->is_untuned = settings->is_untuned;
    memcpy(node->tuning_asked, settings->tuning, sizeof node->tuning_asked);
}

bool node_is_tuned_for(const struct node *node, const struct settings *settings, int threads)
{
    return node->tuning_threads == threads && node->is_untuned == settings->is_untuned &&
           strcmp(node->tuning_asked, settings->tuning) == 0;
}

double node_gemm_flops(const struct node *node, int device, enum precision precision)
{
    return tuned_or(node->tuning[device].gpu[precision].gemm_flops,
                    node->backend->facts[device].flops[precision]);
}

void node_report_tuning(const struct node *node, struct node_report *report)
{
    const struct tuning *tuning = &node->tuning[0];
    report->tuning = node->tuning_source.path;
    report->is_tuned_whole = node->tuning_source.is_whole;
    report->offload.link_bytes = tuning->link_bytes;
    for (int p = 0; p < PRECISION_COUNT; p++) {
        report->offload.factor_from[p] = tuning->node[p].offload_factor;
        report->offload.invert_from[p] = tuning->node[p].offload_invert;
        for (int d = 0; d < node->own; d++)
            report->device[d].flops[p] = node_gemm_flops(node, d, (enum precision)p);
    }
}

bool node_save_tuning(const struct node *node, const struct settings *settings,
                      const struct tuning *tuning, const bool is_chosen[PRECISION_COUNT],
                      char message[TUNING_MESSAGE_SIZE])
{
    const struct hardware hardware = hardware_around(node, 0);
    struct text text = text_in(message, TUNING_MESSAGE_SIZE);
    return tuning_save(settings, &hardware, tuning, is_chosen, &text);
}

struct entry {
    struct entry *older;
    int gpu;
    struct tuning tuning;
    const char *path;
    char asked[]; /* LUGE_TUNING */
};

/* Threads that come at once each add the same entry. */
static struct entry *_Atomic newest;

static const struct entry *add_entry(int gpu, const struct settings *settings, gpu_namer *namer)
{
    char name[DEVICE_NAME_SIZE];
    const size_t size = strlen(settings->tuning) + 1;
    struct entry *entry = namer(gpu, name) ? calloc(1, sizeof *entry + size) : NULL;
    if (!entry)
        return NULL;
    entry->gpu = gpu;
    memcpy(entry->asked, settings->tuning, size);
    for (int p = 0; p < PRECISION_COUNT; p++)
        entry->tuning.gpu[p].shapes = plain_launch_shapes();
    const struct hardware hardware = hardware_of_gpu(name, true);
    entry->path = tuning_load(settings, &hardware, &entry->tuning).path;

    entry->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &entry->older, entry))
        continue;
    return entry;
}

struct resident_tuning resident_tuning_for(int gpu, enum precision precision,
                                           const struct settings *settings, gpu_namer *namer)
{
    const struct entry *entry = settings->is_untuned ? NULL : newest;
    while (entry && (entry->gpu != gpu || strcmp(entry->asked, settings->tuning) != 0))
        entry = entry->older;
    if (!entry && !settings->is_untuned)
        entry = add_entry(gpu, settings, namer);
    if (!entry)
        return (struct resident_tuning){plain_launch_shapes(), NULL};
    return (struct resident_tuning){entry->tuning.gpu[precision].shapes, entry->path};
}
