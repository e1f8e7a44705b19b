/* oneMKL's batch routines. */
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "front/serve.h"
#include "lapack_compat/exports.h"
#include "lapack_compat/mkl/sort.h"
#include "routine/arguments.h"

enum { ACCEPTED_SHAPES = 32 };

struct job {
    const void *call_site;
    struct provider provider;
    bool has_mkl;
    struct caller_state caller;
};

/* All groups from `begin` to `end`, of which `batch` may be only the last. */
static void forward_groups(struct job *job, const struct mkl_call *call, const struct call *batch,
                           struct mkl_place begin, struct mkl_place end)
{
    if (begin.group == end.group)
        return;
    union integer count;
    integer_store(call->width, &count, 0, end.group - begin.group);
    const struct mkl_call part = mkl_groups_from(call, begin, &count);
    const struct arguments given = mkl_arguments(&part);
    forward(batch, &job->provider, &given, &job->caller);
}

/* Groups that are left to oneMKL go there together, so that it can share them among its threads.
 * But a log needs the time of each; the summary can book small ones' to the last. */
static void run_groups(struct job *job, const struct mkl_call *call)
{
    for (struct mkl_place waiting = {0}, place = {0}; place.group < mkl_group_count(call);) {
        const struct mkl_place next = mkl_past_alike(call, place);
        struct call batch = mkl_batch(call, place, next);
        struct call_record record;
        serve_begin(&record, &batch, &job->caller, job->call_site);
        const bool has_run = serve_call(&record, job->has_mkl);
        if (!has_run && (record.settings->log[0] || record.missed_at > 0 ||
                         next.group == mkl_group_count(call))) {
            forward_groups(job, call, &batch, waiting, next);
            waiting = next;
            record.provider = job->provider.path;
            record.found_by = job->provider.found_by;
            record_result(&record, 0);
        }
        serve_end(&record);
        if (has_run) {
            forward_groups(job, call, &batch, waiting, place);
            waiting = next;
        }
        place = next;
    }
}

/* Threads and devices pay only on many members, so groups of one shape are brought together. */
static void run_sorted(struct job *job, const struct mkl_call *call)
{
    struct mkl_sorted sorted;
    const bool is_sorted = !job->has_mkl && mkl_sort(call, &sorted);
    run_groups(job, is_sorted ? &sorted.call : call);
    if (is_sorted)
        mkl_unsort(call, &sorted);
}

/* Nothing is computed, so every member gets the error, as far as the sizes of the groups tell. */
static void give_all_members(const struct mkl_call *call, int error)
{
    int64_t members = 0;
    for (struct mkl_place place = {0}; place.group < mkl_group_count(call); place.group++) {
        const void *at = mkl_argument_at(call, ARGUMENT_COUNT, place);
        const int64_t size = at ? integer_load(call->width, at, 0) : 0;
        if (size < 0 || __builtin_add_overflow(members, size, &members))
            return;
    }
    void *info = argument_pointer(mkl_arguments(call), ARGUMENT_ARRAY + OPERAND_INFO);
    for (int64_t k = 0; info && k < members; k++)
        integer_store(call->width, info, k, error);
}

/* For a call with a bad argument at that position, or else a query. */
static void answer(struct job *job, const struct mkl_call *call, struct call *batch, int bad)
{
    const struct arguments given = mkl_arguments(call);
    struct call_record record;
    serve_begin(&record, batch, &job->caller, job->call_site);
    record.reason = bad ? REASON_BAD_ARGUMENT : REASON_QUERY;
    if (job->has_mkl) {
        forward_recorded(&record, &job->provider, &given);
    } else if (bad) {
        record_failure(&record, -bad);
        give_all_members(call, -bad);
    } else {
        record_result(&record, 0);
    }
    serve_end(&record);
}

static void screen_and_run(struct job *job, const struct mkl_call *call)
{
    const struct signature *signature = call->signature;
    if (mkl_group_count(call) < 0) {
        struct call none =
            call_shaped(call->symbol->routine, &scalars[call->symbol->precision], 0, 0, 0);
        call_make_batch(&none, 0);
        answer(job, call, &none, signature->position[ARGUMENT_GROUP_COUNT]);
        return;
    }
    /* Checking a group in full would cost as much as factoring a small matrix. */
    struct mkl_shape accepted[ACCEPTED_SHAPES] = {0};
    for (struct mkl_place place = {0}, next; place.group < mkl_group_count(call); place = next) {
        next = mkl_past_alike(call, place);
        const struct mkl_shape shape = mkl_shape_at(call, place);
        struct mkl_shape *known = &accepted[(uint64_t)shape.n % ACCEPTED_SHAPES];
        if (known->lda > 0 && memcmp(known, &shape, sizeof shape) == 0 &&
            mkl_has_members(call, place, next))
            continue;
        struct call batch = mkl_batch(call, place, next);
        const int bad = call_bad_argument(&batch, signature);
        const int null = call_null_entry(&batch, signature);
        if (bad || null || call_is_query(&batch)) {
            answer(job, call, &batch, bad && (!null || bad < null) ? bad : null);
            return;
        }
        if (batch.count > 0)
            *known = shape;
    }
    run_sorted(job, call);
}

void serve_mkl(const struct symbol *symbol, const void *call_site, const union value *words)
{
    struct job job = {.call_site = call_site};
    caller_state_save(&job.caller);
    job.provider = provider_of_caller(symbol, call_site);
    job.has_mkl = provider_takes_as_given(&job.provider);
    const struct signature *signature = symbol_signature(symbol);
    struct mkl_call call = {symbol, signature, job.provider.caller_width, {{0}}};
    memcpy(call.word, words, (size_t)signature->count * sizeof *words);
    if (probe_current && job.provider.function)
        signature->invoke[symbol->precision](job.provider.function, words);
    else
        screen_and_run(&job, &call);
    caller_state_restore(&job.caller);
}
