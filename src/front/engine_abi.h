/* All that libluge.so and the command know of libluge-engine.so. The two are built together, so
 * this is not a public interface: a differing `abi` or `version` refuses the engine. */
#ifndef LUGE_FRONT_ENGINE_ABI_H
#define LUGE_FRONT_ENGINE_ABI_H
#include "model/node_report.h"
#include "os/descriptors.h"
#include "routine/call.h"
#include "settings/settings.h"

#define ENGINE_FILE "libluge-engine.so"
#define ENGINE_SYMBOL "luge_engine"
enum { ENGINE_ABI = 14, START_NO_DEVICE = -2 };

struct outcome {
    enum status status;
    bool committed;   /* arrays on a device were written; after a failure, the host's are intact */
    int64_t info;     /* LAPACK's INFO, if the status is STATUS_OK */
    bool declines;    /* nothing has changed, and the call is for LAPACK */
    int64_t finished; /* of a batch's members, from the first; see run */

    /* For the log. Strings are static. */
    int devices;
    int gpus, gpu[MAX_DEVICES];      /* their GPUs; none for host devices */
    int64_t block, slabs;            /* more than one slab: the matrix did not fit on the devices */
    int64_t device_bytes;            /* the most that any one device held */
    double steal;                    /* the CPU's fraction of each update */
    const char *backend;             /* "cuda" or "host" */
    const char *panel;               /* "cpu", "gpu", "both", or "none" if nothing was factored */
    const char *method;              /* "lu", "two-sweeps", ... */
    const char *guard;               /* the accuracy guard that chose a safer method, or null */
    const char *tuning;              /* the file in force, or null */
    const char *green;               /* "threads" or "frequency"; null if it was off */
    double cpu_speed;                /* that it left the CPU's panels, as a share of the full one */
    char detail[STATUS_DETAIL_SIZE]; /* the cause of a failure, for people */
};

/* From backend/sim/prediction.h, for the command alone. */
struct prediction;
struct rates;
struct scenario;

/* The functions may be called from any thread, need little stack, and block until done; the
 * engine runs them on threads of its own. Never call them in a forked child of a process
 * that has called them, or with DEVICES_NONE. */
struct engine {
    int abi;
    const char *version; /* PACKAGE_VERSION */

    /* Opens the devices that the settings name. Under DEVICES_AUTO it starts no context. */
    void (*describe)(const struct settings *, struct node_report *);

    /* The same, but it starts one device, for a call with arrays on `gpu` or -1. An exit allows
     * this more time than it does a call. START_NO_DEVICE stops before the first context. It reads
     * only the shapes of the `next` call, which is no batch and may be null. */
    void (*open_devices)(const struct settings *, int gpu, const struct call *next,
                         struct node_report *);

    /* The call is valid and measured, its integers have 32 bits, and at most one GPU holds any of
     * it. One matrix is not empty, and its pivots on the host are regular. After a failure a
     * batch's finished members are right, and the rest are as they were, but for what is committed.
     * A resident batch needs no open_devices() first, and may run beside other calls. */
    void (*run)(const struct call *, const struct settings *, struct outcome *);

    /* How many calls like this one can run side by side. It returns at once. */
    int (*calls_at_once)(const struct call *, const struct settings *);

    /* Measures the simulator's rates on the first device, or explains why not. */
    enum status (*calibrate)(const struct settings *, const struct scalar *, struct rates *,
                             char detail[STATUS_DETAIL_SIZE]);
    const struct rates *reference_rates;

    /* Simulates a call, of which only the shapes are read. It opens no device. */
    void (*predict)(const struct call *, bool b_is_identity, const struct settings *,
                    const struct scenario *, struct prediction *);

    const struct tuning_entries *tuning; /* see engine/probe/tuning_entries.h */

    void (*stop_at_exit)(void); /* ends the calls under way, and refuses any further */
    void (*share_descriptors)(struct reservations *); /* descriptors_share, if it opens files */
};
#endif
