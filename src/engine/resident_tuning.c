#include "engine/resident_tuning.h"

#include "engine/node_tuning.h"

#include <stdatomic.h>
#include <stdlib.h>

struct entry {
    struct entry *older;
    int card;
    struct tuning tuning;
    const char *path;
    char asked[]; /* LUGE_TUNING */
};

/* Threads that come at once each add the same entry. */
static struct entry *_Atomic newest;

static const struct entry *add_entry(int card, const struct settings *settings, card_namer *namer)
{
    char name[DEVICE_NAME_SIZE];
    const size_t size = strlen(settings->tuning) + 1;
    struct entry *entry = namer(card, name) ? calloc(1, sizeof *entry + size) : NULL;
    if (!entry)
        return NULL;
    entry->card = card;
    memcpy(entry->asked, settings->tuning, size);
    for (int p = 0; p < PRECISION_COUNT; p++)
        entry->tuning.card[p].shapes = plain_launch_shapes();
    const struct hardware hardware = hardware_of_card(name, true);
    entry->path = tuning_load(settings, &hardware, &entry->tuning).path;

    entry->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &entry->older, entry))
        continue;
    return entry;
}

struct resident_tuning resident_tuning_for(int card, enum precision precision,
                                           const struct settings *settings, card_namer *namer)
{
    const struct entry *entry = settings->is_untuned ? NULL : newest;
    while (entry && (entry->card != card || strcmp(entry->asked, settings->tuning) != 0))
        entry = entry->older;
    if (!entry && !settings->is_untuned)
        entry = add_entry(card, settings, namer);
    if (!entry)
        return (struct resident_tuning){plain_launch_shapes(), NULL};
    return (struct resident_tuning){entry->tuning.card[precision].shapes, entry->path};
}
