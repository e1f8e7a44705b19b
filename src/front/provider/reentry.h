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

static inline void reentry_enter(const struct provider *provider, const void *array)
{
    reentry_mark =
        (struct reentry_mark){(uintptr_t)__builtin_frame_address(0), array, provider->symbol};
}

static inline void reentry_leave(void)
{
    reentry_mark.frame = 0;
}

/* The provider is given a copy of the matrix. */
static inline void reentry_follow(const void *a)
{
    reentry_mark.array = a;
}

/* A longjmp or an exception skips reentry_leave, so the mark alone proves nothing. The call must
 * also come from a LAPACK's own code, by another name, and from deeper in the stack. It has the
 * same matrix, or is what a LAPACKE makes of the call with a copy. */
static inline bool reentry_is_inner(const struct provider *provider, const void *a)
{
    const struct symbol *outer = &reentry_mark.symbol;
    if (probe_current)
        return true;
    if (!provider->is_called_by_lapack ||
        (uintptr_t)__builtin_frame_address(0) >= reentry_mark.frame ||
        symbols_match(&provider->symbol, outer))
        return false;
    if (symbol_is_blas(&provider->symbol)) /* a LAPACK's products are calls of their own */
        return symbol_is_cblas(outer) && provider->symbol.routine == outer->routine;
    if (symbol_is_lapackes(outer) && provider->symbol.routine == outer->routine)
        reentry_follow(a);
    return a == reentry_mark.array;
}
#endif
