#include "front/findings.h"

#include <stdatomic.h>
#include <stdlib.h>

struct entry {
    struct entry *older;
    struct finding finding;
};

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct entry *_Atomic newest;

const struct finding *finding_for(const struct device_list *devices)
{
    for (const struct entry *entry = newest; entry; entry = entry->older)
        if (device_lists_match(&entry->finding.devices, devices))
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
