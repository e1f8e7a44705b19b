#include "engine/peer_links.h"

#include "matrix/workspace.h"

#include <string.h>

static const int64_t PATTERN_BYTES = 1 << 20;

/* No two words are alike, on one link or on two, so stale and misplaced ones show too. */
static void write_pattern(int32_t *words, int64_t count, int to, int from)
{
    for (int64_t i = 0; i < count; i++)
        words[i] = (int32_t)((uint32_t)((i * MAX_DEVICES + to) * MAX_DEVICES + from + 1) *
                             UINT32_C(2654435761));
}

static enum link try_link(struct node *node, int to, int from, int64_t bytes)
{
    const struct range all = {0, bytes / (int64_t)sizeof(int32_t)};
    int32_t *sent = (int32_t *)arenas_reserve_pinned(&node->arenas, 2 * bytes);
    int32_t *source = (int32_t *)arenas_reserve(&node->arenas, from, bytes);
    int32_t *target = (int32_t *)arenas_reserve(&node->arenas, to, bytes);
    if (!sent || !source || !target)
        return LINK_UNTRIED;
    struct queue *sender = node->device[from].transfer, *receiver = node->device[to].transfer;
    write_pattern(sent, all.end, to, from);
    queue_upload(sender, indices_as_view(source, all), indices_as_view(sent, all));
    queue_laset(receiver, UPLO_GENERAL, 0, 0, indices_as_view(target, all));
    queue_after(receiver, queue_mark(sender));
    queue_receive(receiver, indices_as_view(target, all), indices_as_view(source, all));
    queue_download(receiver, indices_as_view(sent + all.end, all), indices_as_view(target, all));
    if (queue_finish(receiver) != STATUS_OK)
        return LINK_UNTRIED;
    return memcmp(sent, sent + all.end, (size_t)view_bytes(indices_as_view(sent, all))) == 0
               ? LINK_WORKS
               : LINK_UNUSABLE;
}

static bool link_works(struct node *node, int to, int from, int64_t bytes)
{
    enum link *link = &node->link[to][from];
    if (*link == LINK_UNTRIED)
        *link = node->backend->ops->connect(node->backend, to, from)
                    ? try_link(node, to, from, bytes)
                    : LINK_UNUSABLE;
    return *link == LINK_WORKS;
}

bool peer_links_work(struct node *node, const struct plan *plan)
{
    const int64_t bytes = min64(PATTERN_BYTES, plan->layout.bytes); /* within LUGE_MEMORY */
    for (int d = 0; d < plan->devices; d++)
        for (int other = 0; other < plan->devices; other++)
            if (other != d && !link_works(node, plan->device[d], plan->device[other], bytes))
                return false;
    return true;
}
