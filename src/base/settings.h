/* What the environment and contexts can set. */
#ifndef LUGE_BASE_SETTINGS_H
#define LUGE_BASE_SETTINGS_H
#include <stdbool.h>
#include <stdint.h>

enum { MAX_DEVICES = 16, MAX_BLOCK = 4096, MAX_THREADS = 256, SETTING_PATH_SIZE = 4096 };

enum device_kind { DEVICES_AUTO, DEVICES_NONE, DEVICES_CUDA, DEVICES_HOST };

struct device_list {
    enum device_kind kind;
    int count;                /* for DEVICES_CUDA and DEVICES_HOST */
    int ordinal[MAX_DEVICES]; /* for DEVICES_CUDA; a repeated one is a further logical device */
};

enum panel_place { PANEL_AUTO, PANEL_CPU, PANEL_GPU };

/* Per device. At most one is set; neither means whatever is free. */
struct memory_cap {
    int64_t bytes;
    double fraction; /* of the device's whole memory */
};

struct settings {
    struct device_list devices;
    int64_t min_size; /* 0: the cost model decides */
    int64_t block;    /* 0: the plan decides */
    enum panel_place panel;
    struct memory_cap memory;
    int64_t threads;  /* 0: one per core that the process may use */
    int64_t schedule; /* seeds the order in which the host back end runs operations */
    bool strict;
    char lapack[SETTING_PATH_SIZE], log[SETTING_PATH_SIZE], trace[SETTING_PATH_SIZE];
};
#endif
