#include "engine/node_tuning.h"

static bool are_alike(const struct backend *backend, int one, int other)
{
    return strcmp(backend->facts[one].name, backend->facts[other].name) == 0;
}

void node_built_in_tuning(const struct node *node, struct tuning *tuning)
{
    tuning_built_in(tuning, node->built_in_shapes[0]);
}

static void put_in_force(struct node *node)
{
    for (int d = 0; d < node->backend->devices; d++)
        for (int p = 0; p < PRECISION_COUNT; p++)
            node->backend->shapes[d][p] = node->tuning[d].card[p].shapes;
}

void node_use_tuning(struct node *node, const struct tuning *tuning)
{
    for (int d = 0; d < node->backend->devices; d++) {
        struct tuning *own = &node->tuning[d], mixed = *tuning;
        if (!are_alike(node->backend, 0, d))
            memcpy(mixed.card, own->card, sizeof mixed.card);
        *own = mixed;
    }
    put_in_force(node);
}

void node_load_tuning(struct node *node, const struct settings *settings)
{
    (void)settings;
    for (int d = 0; d < node->backend->devices; d++)
        tuning_built_in(&node->tuning[d], node->built_in_shapes[d]);
    put_in_force(node);
}
