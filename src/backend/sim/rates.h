/* How fast one GPU and its host do each kind of work, in one precision, with nothing else going
 * on. These are all that the simulator knows of real hardware. */
#ifndef LUGE_BACKEND_SIM_RATES_H
#define LUGE_BACKEND_SIM_RATES_H
#include "device/op.h"

enum { CURVE_POINTS = 5, RATED_LEAF_COLS = 64, RATED_DEPTH = 1024 };

/* Straight lines between points of rising x. */
struct curve {
    double x[CURVE_POINTS], y[CURVE_POINTS];
};

/* An operation takes latency + op_amount() / rate seconds. */
struct price {
    double latency, rate;
};

/* Rates are per second; the rest are in seconds unless they say otherwise. */
struct rates {
    char device[64];
    int64_t device_bytes; /* that a call may use */
    int64_t trsm_rows;    /* as in struct queue */
    int threads;

    struct price price[OP_KIND_COUNT]; /* on a device's queues; a GEMM has only its latency here */
    struct curve gemm;                 /* sustained real flops per second, by inner size */
    struct curve cpu_leaf, gpu_leaf;   /* for RATED_LEAF_COLS columns, by rows */
    double cpu_gemm;          /* real flops of all threads on a tile of plan/steal_plan.h */
    double leaf_rows_per_gpu; /* a leaf this tall takes the whole GPU */
    double retirement;        /* a critical kernel's wait under a GEMM of RATED_DEPTH */

    double duplex;                /* bytes over the link, both ways at once */
    double stage_in, stage_out;   /* bytes through a lane */
    double thread_in, thread_out; /* bytes that one staging thread copies, while all do */
    double host_swaps;            /* bytes of a matrix whose rows the CPU swaps */

    double launch;      /* of the driver's time, to queue an operation or a wait */
    double held_launch; /* the same on a lane that is held up, whose threads vie for its lock */
    double wake;        /* until the driver sees that a fence has passed */
};

/* An H200 on PCIe 5 with 16 cores, in double precision. */
extern const struct rates reference_rates;

/* Level before the first point. Beyond the last, the last line goes on if it rises. */
double curve_at(const struct curve *, double x);

/* What an operation's time grows with: real flops for arithmetic, and otherwise bytes. */
double op_amount(const struct op *);
#endif
