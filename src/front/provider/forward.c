#include "front/provider/forward.h"

#include "front/lapack_speed.h"
#include "os/clock.h"
#include "routine/arguments.h"
#include "routine/stand_in.h"

#include <stdlib.h>

/* As many as LAPACK's blocked routines can use. */
enum { WORKSPACE_COLUMNS = 64 };

_Thread_local struct reentry_mark reentry_mark __attribute__((tls_model("initial-exec")));

/* Leaves a function's value in the call's result. */
static union value invoke(const struct call *call, const struct provider *provider,
                          const union value *words, struct caller_state *caller)
{
    caller_state_restore(caller);
    const union value value = symbol_signature(&provider->symbol)
                                  ->invoke[provider->symbol.precision](provider->function, words);
    caller_state_save(caller);
    const struct scalar *type =
        provider->returns_double ? &scalars[PRECISION_D] : scalar_real(call->type);
    if (call_row(call)->is_function)
        scalar_store(call->result.view.type, call->result.view.data, scalar_load(type, &value));
    return value;
}

static int64_t invoke_as_given(const struct call *call, const struct provider *provider,
                               struct arguments given, struct caller_state *caller)
{
    const union value value = invoke(call, provider, given.word, caller);
    if (call->is_batch || call_row(call)->is_function || call_row(call)->is_blas)
        return 0;
    return given.signature->interface == INTERFACE_LAPACKE
               ? value_integer(value, given.width)
               : argument_integer(given, ARGUMENT_ARRAY + OPERAND_INFO);
}

static int64_t invoke_fortran(const struct call *call, const struct provider *provider,
                              struct caller_state *caller)
{
    union integer info = {.wide = 0};
    struct fortran_arguments arguments;
    if (!call_to_fortran(call, provider->width, &info, &arguments))
        return LUGE_ERROR_TOO_LARGE;
    reentry_follow(call->a.view.data);
    invoke(call, provider, arguments.word, caller);
    return integer_load(provider->width, &info, 0);
}

static int64_t workspace_columns(const struct call *call, bool takes_size)
{
    if (takes_size)
        return min64(call->n + 1, WORKSPACE_COLUMNS);
    return call_row(call)->estimates_condition ? CONDITION_WORK_COLUMNS : 2; /* for zsytri */
}

/* A query or a bad call ends before it has used an array, so none is copied for it. */
static int64_t invoke_converted(struct call call, const struct provider *provider,
                                struct caller_state *caller)
{
    const struct signature *signature = symbol_signature(&provider->symbol);
    const bool is_idle =
        call_is_query(&call) || (!call.is_measured && call_bad_argument(&call, signature));
    if (!is_idle && !call.is_measured && !call_measure(&call))
        return LUGE_ERROR_TOO_LARGE;
    for (int name = 0; is_idle && name < OPERAND_COUNT; name++)
        if (operand_is_integer(name) || call.operand[name].view.by_rows)
            call.operand[name].view.data = NULL;

    double _Complex unused = 0;
    void *workspace = NULL;
    const bool takes_size = signature->position[ARGUMENT_LWORK];
    if (signature->position[ARGUMENT_WORK] && !(call.has_workspace && takes_size)) {
        call.lwork = max64(1, call.m) * workspace_columns(&call, takes_size);
        workspace = is_idle ? NULL : reallocarray(NULL, (size_t)call.lwork, call.type->size);
        call.work = is_idle ? &unused : workspace;
        if (!call.work)
            return LUGE_ERROR_NO_MEMORY;
    }
    struct stand_in twin;
    const int64_t info = stand_in_open(&twin, &call, provider->width, true)
                             ? invoke_fortran(&twin.call, provider, caller)
                             : LUGE_ERROR_NO_MEMORY;
    stand_in_close(&twin, info >= 0);
    free(workspace);
    return info;
}

static bool suits(const struct provider *provider, const struct arguments *given)
{
    return given && provider_takes_as_given(provider);
}

int64_t forward(const struct call *call, const struct provider *provider,
                const struct arguments *given, struct caller_state *caller)
{
    if (suits(provider, given))
        return invoke_as_given(call, provider, *given, caller);
    if (!provider->function)
        return LUGE_ERROR_NO_LAPACK;
    const bool is_ready = call->is_measured && !stand_in_is_needed(call, provider->width, true) &&
                          !symbol_signature(&provider->symbol)->position[ARGUMENT_WORK];
    return is_ready ? invoke_fortran(call, provider, caller)
                    : invoke_converted(*call, provider, caller);
}

int64_t forward_watched(const struct call_record *record, const struct call *call,
                        const struct provider *provider, const struct arguments *given)
{
    const struct reentry_mark outer = reentry_mark; /* a LAPACK may have made this call */
    const bool is_timed = record->expected_seconds > 0 && call == record->call;
    const double begin = is_timed ? clock_seconds() : 0;
    reentry_enter(provider, call->a.view.data);
    const int64_t info = forward(call, provider, given, record->caller);
    reentry_mark = call_row(call)->is_blas ? outer : (struct reentry_mark){0};
    if (is_timed && info == 0)
        lapack_speed_learn(record, clock_seconds() - begin);
    return info;
}

void forward_recorded(struct call_record *record, const struct provider *provider,
                      const struct arguments *given)
{
    record->provider = provider->path;
    record->found_by = provider->found_by;
    record->is_logged = record->reason == REASON_BAD_ARGUMENT && provider->function;
    if (record->is_logged) /* first, because the program's xerbla may never return */
        record_log(record);
    const int64_t info = forward_watched(record, record->call, provider, given);
    if (info < -1000 && !suits(provider, given))
        record_failure(record, (int)info);
    else
        record_result(record, info);
}
