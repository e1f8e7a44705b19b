#include "engine/resident_tuning.h"

#include "engine/node_tuning.h"

#include <stdatomic.h>
#include <stdlib.h>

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
