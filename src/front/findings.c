#include "front/findings.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    struct entry *older;
    struct finding finding;
};

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct entry *_Atomic newest;

static bool are_same_devices(const struct device_list *a, const struct device_list *b)
{
    return a->kind == b->kind && a->count == b->count &&
           memcmp(a->ordinal, b->ordinal, (size_t)a->count * sizeof *a->ordinal) == 0;
}

const struct finding *finding_for(const struct device_list *devices)
{
    for (const struct entry *entry = newest; entry; entry = entry->older)
        if (are_same_devices(&entry->finding.devices, devices))
            return &entry->finding;
    return NULL;
}

void finding_keep(const struct finding *finding)
{
    struct entry *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    *entry = (struct entry){newest, *finding};
    while (!atomic_compare_exchange_weak(&newest, &entry->older, entry))
        continue;
}
