#include "front/device_cache.h"

#include <pthread.h>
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

static struct offload_rates guess;

static void make_guess(void)
{
    guess = offload_rates_assumed();
}

const struct offload_rates *device_cache_rates(const struct device_list *devices)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct device_cache_entry *entry = device_cache_find(devices);
    if (entry)
        return &entry->rates;
    pthread_once(&once, make_guess);
    return &guess;
}

void device_cache_learn(const struct device_list *devices, const struct node_report *node)
{
    struct device_cache_entry entry = {*devices, STATUS_OK, "", *device_cache_rates(devices)};
    offload_rates_learn(&entry.rates, node);
    device_cache_keep(&entry);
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
