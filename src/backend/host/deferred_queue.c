#include "backend/host/deferred_queue.h"

#include <stdlib.h>

struct entry *deferred_queue_add(struct deferred_queue *deferred_queue, struct entry contents)
{
    struct entry *entry = malloc(sizeof *entry);
    if (!entry && deferred_queue->first)
        return NULL;
    if (!entry)
        entry = &deferred_queue->spare;
    *entry = contents;
    *(deferred_queue->first ? &deferred_queue->last->next : &deferred_queue->first) = entry;
    deferred_queue->last = entry;
    deferred_queue->added++;
    return entry;
}

void deferred_queue_remove_first(struct deferred_queue *deferred_queue)
{
    struct entry *entry = deferred_queue->first;
    deferred_queue->first = entry->next;
    deferred_queue->done++;
    if (entry != &deferred_queue->spare)
        free(entry);
}

bool deferred_queue_passed(struct fence fence)
{
    return !fence.queue || ((struct deferred_queue *)fence.queue)->done >= fence.ticket;
}

bool deferred_queue_is_ready(struct deferred_queue *deferred_queue)
{
    while (deferred_queue->first && deferred_queue->first->awaited.queue) {
        if (!deferred_queue_passed(deferred_queue->first->awaited))
            return false;
        deferred_queue_remove_first(deferred_queue);
    }
    return deferred_queue->first != NULL;
}
