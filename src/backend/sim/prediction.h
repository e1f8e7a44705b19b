/* What the simulator is asked, and what it answers. */
#ifndef LUGE_BACKEND_SIM_PREDICTION_H
#define LUGE_BACKEND_SIM_PREDICTION_H
#include "base/status.h"
#include "device/op.h"
#include "model/rates.h"

enum peer_link { PEER_NONE, PEER_PCIE, PEER_NVLINK };

/* A node that need not exist. Its GPUs, their links and its cores are as fast as the rates say. */
struct server {
    int gpus;
    int gpus_per_link; /* neighbours that share one link to the host, as behind a PCIe switch */
    int cores;
    enum peer_link peer_link;
    double nvlink_rate, memory_rate; /* bytes per second: out of one GPU, and of host memory */
};

struct scenario {
    const struct rates *rates;
    struct server server;
    bool is_resident; /* the matrices get to the devices and back in no time */
};

/* What a device's compute queue is doing, or else what it is waiting for in the end. */
enum activity {
    ACTIVITY_UPDATES,
    ACTIVITY_UPLOAD,
    ACTIVITY_DOWNLOAD,
    ACTIVITY_PANELS,
    ACTIVITY_BROADCAST,
    ACTIVITY_IMBALANCE, /* another device's updates */
    ACTIVITY_HOST,      /* launches, row swaps in the caller's array, and stolen GEMMs */
    ACTIVITY_COUNT,
};

enum resource {
    RESOURCE_GPU,
    RESOURCE_LINK_UP,
    RESOURCE_LINK_DOWN,
    RESOURCE_LINK_DUPLEX,
    RESOURCE_NVLINK,
    RESOURCE_MEMORY,
    RESOURCE_CORES,
    RESOURCE_COUNT,
};

struct prediction {
    enum status status;
    int devices; /* that the plan uses */
    int64_t block, slabs;
    double steal;
    double cpu_flops, gpu_flops; /* of the CPU's GEMM, and of all GPUs' at that block */
    double seconds;

    /* Those seconds, for the average device, by activity and the resource that set its pace. */
    double spent[ACTIVITY_COUNT][RESOURCE_COUNT];
};
#endif
