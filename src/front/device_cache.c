#include "front/device_cache.h"

#include <stdatomic.h>
#include <stdlib.h>

struct link {
    struct link *older;
    struct device_cache_entry entry;
};

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct link *_Atomic newest;

const struct device_cache_entry *device_cache_find(const struct device_list *devices)
{
    for (const struct link *link = newest; link; link = link->older)
        if (device_lists_match(&link->entry.devices, devices))
            return &link->entry;
    return NULL;
}

void device_cache_keep(const struct device_cache_entry *entry)
{
    struct link *link = malloc(sizeof *link);
    if (!link)
        return;
    *link = (struct link){newest, *entry};
    while (!atomic_compare_exchange_weak(&newest, &link->older, link))
        continue;
}
