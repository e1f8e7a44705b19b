/* What luge info says of this machine, as text or as JSON. */
#ifndef LUGE_TOOLS_INFO_FACTS_H
#define LUGE_TOOLS_INFO_FACTS_H
#include "model/offload.h"

enum { THRESHOLD_COUNT = 14 };

struct facts {
    char *library; /* null if it has been removed */
    struct settings settings;
    struct node_report node;
    const char *why_none; /* null if there is a device */
    int threads;
    struct threshold {
        const char *label;
        int64_t cold[PRECISION_COUNT], warm[PRECISION_COUNT]; /* 0 for never */
    } thresholds[THRESHOLD_COUNT];
};

/* The library's path is to be freed. */
void facts_find(struct facts *);
void facts_print_json(const struct facts *);
#endif
