/* What the engine does for `luge tune` and `luge check`. Each function opens the devices that the
 * settings name. */
#ifndef LUGE_ENGINE_PROBE_TUNING_ENTRIES_H
#define LUGE_ENGINE_PROBE_TUNING_ENTRIES_H
#include "engine/probe/kernel_timer.h"
#include "front/engine_abi.h"
#include "tuning/tuning.h"

/* A call whose arrays are in host memory. */
struct timed_call {
    struct call call;
    const struct tuning *tuning; /* in force for it, and afterwards */
    bool is_resident;            /* it runs on a copy of A on the first device, made beforehand */
    bool wants_result;           /* or else that copy does not come back */

    struct outcome outcome;
    double seconds;
    bool has_allocated; /* so its time includes what later calls are spared */
};

/* The direct way from one device to another. */
struct link_test {
    int to, from;
    int64_t bytes;

    bool is_offered; /* by the driver */
    bool is_right;   /* now, and whenever a call has tried it */
    double rate;     /* bytes per second */
};

enum { SAVING_MESSAGE_SIZE = SETTING_PATH_SIZE + 512 };

struct tuning_entries {
    /* Of the first device. False, with the detail, if there is none. */
    bool (*get)(const struct settings *, struct tuning *in_force, struct tuning *built_in,
                char detail[STATUS_DETAIL_SIZE]);

    /* The user runs on the engine's own thread, and must not call the engine. */
    enum status (*lend_kernel_timer)(const struct settings *, const struct scalar *,
                                     int64_t most_order, kernel_timer_user *, void *context,
                                     char detail[STATUS_DETAIL_SIZE]);

    void (*time_call)(const struct settings *, struct timed_call *);

    /* As node_save_tuning, into the file that `place` names. */
    bool (*save)(const struct settings *, const struct settings *place, const struct tuning *,
                 const bool is_chosen[PRECISION_COUNT], char message[SAVING_MESSAGE_SIZE]);

    enum status (*test_link)(const struct settings *, struct link_test *,
                             char detail[STATUS_DETAIL_SIZE]);
};

extern const struct tuning_entries tuning_entries;
#endif
