/* One call into luge, under every check that applies to all calls: nothing outside the arrays is
 * touched, inputs stay as they were, the call runs on the devices, and a memory cap is kept. */
#ifndef LUGE_TESTING_SUPPORT_TRIAL_H
#define LUGE_TESTING_SUPPORT_TRIAL_H
#include "testing/support/call_log.h"
#include "testing/support/entry.h"
#include "testing/support/guard_pages.h"

struct route {
    enum entry entry;
    const char *devices;
    int block, threads; /* 0: luge's choice */
    int schedule;
    const char *panel; /* null: luge's choice */
    bool capped;       /* each device has room for only about eight block columns */
    enum layout layout;
    /* Makes the call in place of enter(), on arrays that it may first move elsewhere. */
    int (*detour)(const struct route *, luge_context *, const struct call *);
};

/* A phrase for the name of a test. The next call overwrites it. */
const char *route_name(const struct route *route);

/* Reports a refusal to expect(). */
void context_set(luge_context *context, const char *name, const char *value);

/* A context that takes the route for a matrix like `a`. */
luge_context *route_context(const struct route *route, struct view a);

/* These return INFO, and report what the checks find to expect(). One thread at a time. */
int try_getrf(const struct route *route, struct view a, int32_t *pivots);
int try_getri(const struct route *route, struct view a, int32_t *pivots);
int try_getrs(const struct route *route, enum trans op, struct view a, int32_t *pivots,
              struct view b);
int try_gesv(const struct route *route, struct view a, int32_t *pivots, struct view b);
int try_geinv(const struct route *route, struct view a);

/* What luge logged about the last of them. */
const struct logged_call *last_trial(void);
#endif
