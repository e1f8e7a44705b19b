#include "engine/node_cards.h"

#include "config.h"
#include "cuda/backend.h"
#include "host/backend.h"
#include "plan/deal.h"

static void share_all_with(struct node *node, int rivals)
{
    node->rivals = rivals;
    for (int d = 0; d < MAX_DEVICES; d++)
        node->arenas.ranks[d] = rivals;
}

static bool is_listed(const struct device_list *list, int card)
{
    for (int d = 0; d < list->count; d++)
        if (list->ordinal[d] == card)
            return true;
    return false;
}

#ifdef LUGE_WITH_CUDA
static void add_card(struct node *node, struct device_list *list, int card, int ranks)
{
    node->arenas.ranks[list->count] = ranks;
    list->ordinal[list->count++] = card;
}

/* Its own cards, those beside its cores first; and then those of other ranks that it visits. */
static struct device_list choose_cards(struct node *node, const struct device_facts *seen)
{
    struct site site[MAX_DEVICES];
    for (int c = 0; c < node->cards_seen; c++)
        site[c] =
            (struct site){topology_first_core(node->topology, seen[c].numa_node), seen[c].address};
    const struct deal deal = deal_cards(rank_of_process(), node->rivals,
                                        topology_binding(node->topology), site, node->cards_seen);
    struct device_list list = {DEVICES_CUDA, .count = 0};
    for (int near = 1; near >= 0; near--)
        for (const int *c = deal.card; c < deal.card + deal.own; c++)
            if (topology_is_near(node->topology, 0, 1, seen[*c].numa_node) == near)
                add_card(node, &list, seen[*c].card, deal.ranks[*c]);
    node->own = list.count;
    for (int c = 0; c < node->cards_seen; c++)
        if (is_listed(&node->visited, seen[c].card) && !is_listed(&list, seen[c].card))
            add_card(node, &list, seen[c].card, deal.ranks[c] + 1);
    return list;
}

static struct backend *open_gpus(struct node *node, const struct settings *settings)
{
    struct device_facts seen[MAX_DEVICES];
    node->cards_seen = cuda_survey(&node->monitor, seen);
    if (node->cards_seen == 0)
        return NULL;
    share_all_with(node, deal_rivals(rank_of_process(), settings->ranks, node->cards_seen));
    const struct device_list list =
        settings->devices.kind == DEVICES_AUTO ? choose_cards(node, seen) : settings->devices;
    return cuda_backend_open(&node->monitor, &list);
}
#else
static struct backend *open_gpus(struct node *node, const struct settings *settings)
{
    (void)settings;
    monitor_fail(&node->monitor, STATUS_NO_DEVICE, "this luge was built without CUDA");
    return NULL;
}
#endif

void node_open_backend(struct node *node, const struct settings *settings)
{
    node->own = settings->devices.count;
    if (settings->devices.kind != DEVICES_HOST) {
        node->backend = open_gpus(node, settings);
        return;
    }
    const int locals = rank_of_process()->locals;
    share_all_with(node, settings->ranks > 0 ? (int)min64(settings->ranks, locals) : locals);
    node->backend = host_backend_open(&node->monitor, settings->devices.count);
}

bool node_note_visit(struct node *node, const struct settings *settings, int card)
{
    struct device_list *visited = &node->visited;
    if (card < 0 || settings->devices.kind != DEVICES_AUTO || is_listed(visited, card) ||
        visited->count == MAX_DEVICES)
        return false;
    visited->ordinal[visited->count++] = card;
    for (int d = 0; node->backend && d < node->backend->devices; d++)
        if (node->backend->facts[d].card == card)
            return false;
    return true;
}
