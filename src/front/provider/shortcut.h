/* The way of a tiny call to its provider. It is inline, as it takes only nanoseconds. */
#ifndef LUGE_FRONT_PROVIDER_SHORTCUT_H
#define LUGE_FRONT_PROVIDER_SHORTCUT_H
#include "front/provider/reentry.h"
#include "front/report/stats.h"

enum { SHORTCUT_COUNTED = 1 };

struct shortcut {
    void *function;  /* null if the call must go the long way */
    uintptr_t flags; /* that, and the provider's width: the struct travels in two registers */
};

__attribute__((noinline, unused)) static struct shortcut
shortcut_counted(const struct provider *provider, const void *a)
{
    if (reentry_is_inner(provider, a))
        return (struct shortcut){provider->function, provider->width};
    reentry_enter(provider, a);
    stats_tiny(provider->symbol.routine, provider->symbol.precision);
    return (struct shortcut){provider->function, provider->width | SHORTCUT_COUNTED};
}

/* For a tiny call. */
static inline struct shortcut shortcut_to(const struct provider *provider, const void *a)
{
    if (stats_is_kept())
        return shortcut_counted(provider, a);
    return (struct shortcut){provider->function, provider->width};
}

/* After the provider. As that is no tail call, one that it makes is seen to come from luge. */
static inline void shortcut_end(struct shortcut shortcut)
{
    if (shortcut.flags & SHORTCUT_COUNTED)
        reentry_leave();
    __asm__ volatile("");
}
#endif
