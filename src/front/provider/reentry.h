/* Tells the inner calls of a forwarded one, such as the reference gesv and LAPACKE make, from new
 * calls. They are not decided, logged or counted again. It is inline, for tiny calls. */
#ifndef LUGE_FRONT_PROVIDER_REENTRY_H
#define LUGE_FRONT_PROVIDER_REENTRY_H
#include "front/provider/probe.h"
#include "front/provider/provider.h"

/* The call that this thread last handed to a provider. */
struct reentry_mark {
    uintptr_t frame; /* 0 once it has returned */
    const void *array;
    struct symbol symbol;
};
extern _Thread_local struct reentry_mark reentry_mark __attribute__((tls_model("initial-exec")));

/* `array` is one that the provider passes on as it is. */
static inline void reentry_enter(const struct provider *provider, const void *array)
{
    reentry_mark =
        (struct reentry_mark){(uintptr_t)__builtin_frame_address(0), array, provider->symbol};
}

static inline void reentry_leave(void)
{
    reentry_mark.frame = 0;
}

/* A longjmp or an exception skips reentry_leave, so the mark alone proves nothing. The call must
 * also come from a LAPACK's own code, by another name, and from deeper in the stack. */
static inline bool reentry_is_inner(const struct provider *provider, const void *a,
                                    const void *pivots)
{
    return probe_current || (provider->is_called_by_lapack &&
                             (uintptr_t)__builtin_frame_address(0) < reentry_mark.frame &&
                             (a == reentry_mark.array || pivots == reentry_mark.array) &&
                             !symbols_match(&provider->symbol, &reentry_mark.symbol));
}
#endif
