#include "front/provider/forward.h"

#include "front/provider/reentry.h"
#include "luge.h"
#include "routine/arguments.h"

#include <stdlib.h>

_Thread_local struct reentry_mark reentry_mark __attribute__((tls_model("initial-exec")));

static void invoke(const struct forwarding *call, const struct lapack_arguments *arguments,
                   struct caller_state *caller)
{
    caller_state_restore(caller);
    provider_invoke(&call->provider, call->routine, arguments);
    caller_state_save(caller);
}

/* Redirects one size to a copy in the provider's width. False if it does not fit. */
static bool convert_size(const struct forwarding *call, const void **size, union integer *copy)
{
    const int64_t value = integer_argument(call->width, *size);
    const bool fits = call->provider.width == WIDTH_64 || value <= INT32_MAX;
    integer_store(call->provider.width, copy, 0, fits ? max64(value, INT32_MIN) : INT32_MAX);
    *size = copy;
    return fits;
}

static int64_t pivot_count(const struct forwarding *call)
{
    const struct lapack_arguments *x = call->arguments;
    if (!x->ipiv || integer_argument(call->width, x->lwork) == -1)
        return 0;
    const int64_t n = integer_argument(call->width, x->n);
    return max64(0, x->m ? min64(integer_argument(call->width, x->m), n) : n);
}

static int64_t invoke_converted(const struct forwarding *call, struct caller_state *caller)
{
    const enum integer_width width = call->provider.width;
    struct lapack_arguments x = *call->arguments;
    union integer m, n, nrhs, lda, ldb, lwork, info = {.wide = 0};
    if (!convert_size(call, &x.m, &m) || !convert_size(call, &x.n, &n) ||
        !convert_size(call, &x.nrhs, &nrhs) || !convert_size(call, &x.lda, &lda) ||
        !convert_size(call, &x.ldb, &ldb))
        return LUGE_ERROR_TOO_LARGE;
    convert_size(call, &x.lwork, &lwork); /* using part of the workspace is fine */
    x.info = &info;

    const int64_t count = call->pivot_width == width ? 0 : pivot_count(call);
    void *pivots = count > 0 ? calloc((size_t)count, sizeof(union integer)) : NULL;
    if (count > 0 && !pivots)
        return LUGE_ERROR_NO_MEMORY;
    for (int64_t i = 0; i < count; i++)
        integer_store(width, pivots, i, integer_load(call->pivot_width, x.ipiv, i));
    if (pivots)
        x.ipiv = pivots;

    invoke(call, &x, caller);

    if (routine_writes_pivots(call->routine))
        for (int64_t i = 0; i < count; i++)
            integer_store(call->pivot_width, call->arguments->ipiv, i,
                          integer_load(width, pivots, i));
    free(pivots);
    return integer_load(width, &info, 0);
}

int64_t forward(const struct forwarding *call, struct caller_state *caller)
{
    void *info = call->arguments->info;
    if (!call->provider.function)
        integer_store(call->width, info, 0, LUGE_ERROR_NO_LAPACK);
    else if (call->width == call->provider.width && call->pivot_width == call->provider.width)
        invoke(call, call->arguments, caller);
    else
        integer_store(call->width, info, 0, invoke_converted(call, caller));
    return integer_load(call->width, info, 0);
}

void forward_recorded(const struct forwarding *call, struct caller_state *caller,
                      struct call_record *record)
{
    reentry_enter(&call->provider, call->arguments->a);
    const int64_t info = forward(call, caller);
    reentry_leave();
    record->provider = call->provider.path;
    record->found_by = call->provider.found_by;
    if (info < -1000)
        record_failure(record, (int)info);
    else
        record_result(record, info);
}
