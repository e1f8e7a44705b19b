/* What the engine says of the devices that it has found. */
#ifndef LUGE_MODEL_NODE_REPORT_H
#define LUGE_MODEL_NODE_REPORT_H
#include "base/scalar.h"
#include "base/status.h"
#include "settings/settings.h"

struct device_report {
    char name[64];
    int ordinal;
    int64_t total_bytes, free_bytes; /* the second is -1 if it would take a context to tell */
    int ranks;                       /* that share its memory */
    bool is_near;                    /* to the process's cores, or not known to be far */
    double flops[PRECISION_COUNT];   /* estimated GEMM rate, per second */
};

/* What luge tune found. Zero leaves it to the offload model. */
struct offload_tuning {
    double link_bytes;
    int factor_from[PRECISION_COUNT], invert_from[PRECISION_COUNT]; /* orders */
};

struct node_report {
    enum status status;
    char detail[STATUS_DETAIL_SIZE];
    const char *backend;
    int threads;                  /* set even if there is no device */
    int gpus_seen, ranks_sharing; /* usable GPUs, and the ranks that see them all */
    int devices;
    struct device_report device[MAX_DEVICES];
    const char *tuning;  /* the file in force, or null */
    bool is_tuned_whole; /* or else only its GPU's part is */
    struct offload_tuning offload;
};
#endif
