/* An engine of the test's own, on host devices or on GPU 0. */
#ifndef LUGE_TESTING_UNIT_ENGINE_RIG_H
#define LUGE_TESTING_UNIT_ENGINE_RIG_H
#include "engine/executor.h"

struct rig {
    const char *name; /* "host" or "gpu", as in TEST_BACKEND */
    bool is_gpu;
    uint64_t random; /* starts at TEST_SEED */
    struct settings settings;
    struct node node;
    struct executor executor; /* closed at first */
};

/* Calls `suite` once for each back end that TEST_BACKEND allows, in a process of its own that
 * ends if it hangs. */
void run_on_rigs(const char *name, void (*suite)(struct rig *));

/* The same for a suite that has no GPU half. */
void run_on_host_rig(const char *name, void (*suite)(struct rig *));

/* Sets the settings' list: that many host devices, or logical ones on GPU 0. */
void rig_use_devices(struct rig *, int count);

/* Opens the node for the settings, or ends the test. */
void rig_open(struct rig *);

/* Opens the node, and makes all its host devices logical ones of that GPU. */
void rig_share_gpu(struct rig *, int gpu);

/* Makes the count-th operation or allocation of the next call fail, under a new schedule; and
 * cancels that, if the call did not get so far. For host devices. */
void rig_arm_failure(struct rig *, int64_t count);
void rig_disarm_failure(struct rig *);

/* In [low, high]. */
int64_t rig_draw(struct rig *, int64_t low, int64_t high);

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define RIG_PICK(rig, array) ((array)[rig_draw(rig, 0, COUNT_OF(array) - 1)])
#endif
