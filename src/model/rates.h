/* Every built-in figure of speed. Rates are per second, and those of arithmetic are for double
 * precision; the rest are in seconds unless they say otherwise. */
#ifndef LUGE_MODEL_RATES_H
#define LUGE_MODEL_RATES_H
#include "base/blas.h"
#include "routine/call.h"

/* Measured on an H200 on PCIe 5, and its host. So are reference_rates and batch_speeds_for. */
enum { MEASURED_THREADS = 16, MEASURED_MULTIPROCESSORS = 132 };
#define MEASURED_LINK_BYTES 46.9e9    /* from the caller's memory to the GPU, through staging */
#define MEASURED_DUPLEX_BYTES 100.5e9 /* over the link, both ways at once */
#define MEASURED_MEMORY_BYTES 90e9    /* that all cores read */
#define MEASURED_CPU_FLOPS 447e9      /* of GEMM, on all cores */
#define MEASURED_GPU_FLOPS 54.6e12    /* of a deep GEMM */

/* An estimate takes a measured rate times a factor, in whole units. */
#define SCALED(rate, factor, unit) ((unit) * (int)((rate) * (factor) / (unit) + 0.5))

/* Whether to offload. It takes the CPU for a better one and the devices for worse, so that
 * offloading seldom makes a program slower. */
#define OFFLOAD_CORE_FLOPS SCALED(MEASURED_CPU_FLOPS / MEASURED_THREADS, 1.43, 1e9)
static const double OFFLOAD_LINK_BYTES = SCALED(MEASURED_LINK_BYTES, 0.53, 1e9);
static const double OFFLOAD_GPU_FLOPS = SCALED(MEASURED_GPU_FLOPS, 0.37, 1e12); /* until seen */
static const double OFFLOAD_CALL_SECONDS = 0.5e-3;
static const double offload_startup_seconds = 1; /* of the engine, in the first call */

/* Per column: factored; in a solve or an inversion; and more in getrs, where nothing hides it. */
static const double OFFLOAD_PANEL_SECONDS = 2.5e-6, OFFLOAD_SWEEP_SECONDS = 1e-6,
                    OFFLOAD_SOLVE_SECONDS = 2e-6;

/* Per column of Bunch and Kaufman's method, which searches twice and has no look-ahead. */
static const double OFFLOAD_LASYF_SECONDS = 11e-6;

/* LAPACK does much of that method with matrix-vector products: at n = 12000 on 16 cores, its dsytrf
 * takes four times as long as its dpotrf. */
static const double LAPACK_INDEFINITE_SLOWDOWN = 4;

/* LAPACK reaches half its rate at this order times the cores. getrs has no panel to wait for. */
static const double LAPACK_HALF_ORDER = 128, LAPACK_GETRS_HALF_ORDER = 24;

/* A product has no panels, but its calls are many, and come while the BLAS's threads still spin. */
static const double OFFLOAD_PRODUCT_SECONDS = 1e-3;
static const double OFFLOAD_THREAD_BYTES = 4e9; /* that one of luge's threads stages */

/* With a few right-hand sides OpenBLAS reads A at one core's speed. LAPACK's estimate of a
 * condition number takes as long as so many solves, since it guards each against overflow; luge's,
 * so many. */
static const double LAPACK_NARROW_BYTES = 12e9, LAPACK_CONDITION_SOLVES = 10, CONDITION_SOLVES = 4;

/* Assumed, and not measured. ScaLAPACK reaches half its rate at this order times the root of its
 * cores. Ranks gather a matrix at the first rate within a node, and at the second by messages. */
static const double SCALAPACK_HALF_ORDER = 512;
static const double GATHER_SHARED_BYTES = 4e9, GATHER_MESSAGE_BYTES = 1e9;

/* From a 1 x 1 grid: cuSOLVERMp's share of the GEMM rate, its start for each call, and the rate at
 * which a rank moves and checks its part. */
static const double CUSOLVERMP_EFFICIENCY = 0.15, CUSOLVERMP_START_SECONDS = 1.5;
static const double CUSOLVERMP_RANK_BYTES = 1.5e9;

/* numpy and SciPy copy a matrix at this rate, at best, before they give it to LAPACK. */
static const double PYTHON_COPY_BYTES = 2e9;

/* luge's threads on such a solve: each of them, all of them, and in turn for each element of X. */
static const double NARROW_THREAD_BYTES = 5e9, NARROW_THREAD_FLOPS = 10e9;
static const double NARROW_MEMORY_BYTES = SCALED(MEASURED_MEMORY_BYTES, 0.8, 1e9);
static const double NARROW_ELEMENT_SECONDS = 0.1e-6;

/* A BLAS whose small GEMM is slower than this has no vector kernels, and as a rule no threads. */
static const double SLOW_BLAS_FLOPS = 8e9;

/* LAPACK's ?getc2, which has one thread. */
static const double GETC2_FLOPS = 0.35e9, GETC2_CACHED_FLOPS = 1.5e9, GETC2_CACHE_BYTES = 2e6;

/* A batch on the link: one way alone, and each way at once. Its first bytes overlap nothing. */
static const double BATCH_UPLOAD_BYTES = SCALED(MEASURED_LINK_BYTES, 0.94, 1e9);
static const double BATCH_TWO_WAY_BYTES = SCALED(MEASURED_DUPLEX_BYTES / 2, 0.48, 1e9);
static const double BATCH_CALL_SECONDS = 0.1e-3, BATCH_FILL_SECONDS = 0.5e-3,
                    BATCH_FILL_BYTES = 2e6;
static const double BATCH_PACKING_BYTES = 8e9; /* that one core copies to or from pinned memory */
static const double BATCH_LOOP_SLOWDOWN = 2.5; /* of a core among busy ones, beyond the caches */

/* Rough: these rank plans against each other, and say how long an early start lasts. */
static const double PLAN_LINK_BYTES = SCALED(MEASURED_LINK_BYTES, 0.64, 1e9);
static const double PLAN_MEMORY_BYTES = SCALED(MEASURED_MEMORY_BYTES, 0.67, 1e9);
static const double PLAN_COLUMN_SECONDS = 3e-6, PLAN_DEVICE_SECONDS = 1e-3;

/* A column of a panel. The CPU's include the trips there and back, and staging on its cores. */
static const double CPU_COLUMN_SECONDS = 14e-6, CPU_COLUMN_BYTE_SECONDS = 2e-10;
static const double GPU_COLUMN_SECONDS = 2e-6, GPU_TALL_COLUMN_SECONDS = 30e-6;

/* Stealing is for GPUs with weak FP64, which often have only PCIe 3. A core counts for about half
 * of what its vector unit can do, since it may be a hyperthread or a slow one. */
static const double STEAL_LINK_BYTES = SCALED(MEASURED_LINK_BYTES, 0.21, 1e9),
                    STEAL_STEP_SECONDS = 2e-4;
static const double STEAL_BASELINE_FLOPS = SCALED(OFFLOAD_CORE_FLOPS, 0.1, 1e9),
                    STEAL_AVX2_FLOPS = SCALED(OFFLOAD_CORE_FLOPS, 0.35, 1e9),
                    STEAL_AVX512_FLOPS = SCALED(OFFLOAD_CORE_FLOPS, 0.5, 1e9);

/* A staged byte is read, written to a pinned buffer, and read again; caches may spare some. */
static const double STAGING_PASSES = 3;

/* How fast a GPU works on a batch's members. */
struct batch_speeds {
    double block_flops;                             /* with a block for each */
    double call_seconds, column_seconds, gpu_flops; /* with the whole GPU for each in turn */
};

struct batch_speeds batch_speeds_for(const struct call *);

enum { CURVE_POINTS = 5, RATED_LEAF_COLS = 64, RATED_DEPTH = 1024 };

/* Straight lines between points of rising x. */
struct curve {
    double x[CURVE_POINTS], y[CURVE_POINTS];
};

/* An operation takes latency + op_amount() / rate seconds. */
struct price {
    double latency, rate;
};

/* All that the simulator knows of real hardware: how fast one GPU and its host do each kind of
 * work, in one precision, with nothing else going on. */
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

extern const struct rates reference_rates;

/* Level before the first point. Beyond the last, the last line goes on if it rises. */
double curve_at(const struct curve *, double x);
#endif
