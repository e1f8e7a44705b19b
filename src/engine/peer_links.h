/* Which devices may copy from each other. Behind an IOMMU, GPUs can claim that they do and deliver
 * wrong data without any error, so each link carries a pattern before its first use. */
#ifndef LUGE_ENGINE_PEER_LINKS_H
#define LUGE_ENGINE_PEER_LINKS_H
#include "engine/node.h"

/* Whether each of the plan's devices can receive from every other. It may overwrite the arenas. */
bool peer_links_work(struct node *, const struct plan *);
#endif
