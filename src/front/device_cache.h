/* What this process has found out about each list of devices that it has tried. */
#ifndef LUGE_FRONT_DEVICE_CACHE_H
#define LUGE_FRONT_DEVICE_CACHE_H
#include "model/offload.h"

struct device_cache_entry {
    struct device_list devices;
    enum status status; /* anything but STATUS_OK is for good */
    char detail[STATUS_DETAIL_SIZE];
    struct offload_rates rates;
};

/* The latest one, or null. It stays valid and unchanged. */
const struct device_cache_entry *device_cache_find(const struct device_list *);

/* Its rates, or what is assumed until there is one. */
const struct offload_rates *device_cache_rates(const struct device_list *);

/* Keeps what a successful report says. */
void device_cache_learn(const struct device_list *, const struct node_report *);

/* Without memory for the copy, the next call just finds it out again. */
void device_cache_keep(const struct device_cache_entry *);
#endif
