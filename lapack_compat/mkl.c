#include "lapack_compat/mkl.h"

#include "front/context.h"
#include "front/fatal.h"
#include "front/provider/probe.h"
#include "front/provider/provider_cache.h"
#include "front/report/stats.h"
#include "lapack_compat/mkl_sort.h"
#include "lapack_compat/named_batch.h"
#include "lapack_compat/workspace.h"

struct job {
    const struct mkl_call *call;
    const void *call_site;
    const struct settings *settings;
    struct provider provider;
    bool has_mkl;
    struct caller_state caller;
};

/* Neighbouring groups of one shape, and their line in the log. The record points into it. */
struct group {
    struct named_batch given;
    struct call shape;
    struct call_record record;
};

static void group_begin(struct group *group, const struct job *job, struct batch batch)
{
    group->given = (struct named_batch){batch, job->call->width, job->has_mkl, job->call_site};
    group->shape = batch_shape(&batch);
    group->record = fatal_record_begin(&group->shape, job->settings);
    group->record.batch = &group->given.batch;
}

static void note_provider(struct call_record *record, const struct job *job)
{
    record->provider = job->provider.path;
    record->found_by = job->provider.found_by;
}

/* In the C calling convention, a routine is not troubled by arguments after its last. */
static void invoke(struct job *job, const struct mkl_call *call)
{
    typedef const void *in;
    typedef void routine(in, in, in, in, in, in, in, in, in, in, in, in, in);
    const in *x = call->arguments;
    caller_state_restore(&job->caller);
    ((routine *)job->provider.function)(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9],
                                        x[10], x[11], x[12]);
    caller_state_save(&job->caller);
}

static void forward_groups(struct job *job, struct mkl_place begin, struct mkl_place end)
{
    if (begin.group == end.group)
        return;
    union integer count;
    integer_store(job->call->width, &count, 0, end.group - begin.group);
    const struct mkl_call part = mkl_groups_from(job->call, begin, &count);
    invoke(job, &part);
}

/* A log needs the time of each group. The summary can book small ones' to the last. */
static bool is_timed(const struct job *job, const struct call_record *record, struct mkl_place next)
{
    return job->settings->log[0] || record->missed_at > 0 ||
           (stats_is_kept() && next.group == mkl_group_count(job->call));
}

/* Groups that are left to oneMKL go there together, so that it can share them among its threads. */
static void run_groups(struct job *job)
{
    struct mkl_place waiting = {0}, place = {0};
    void *work = mkl_argument(job->call, ARGUMENT_WORK);
    while (place.group < mkl_group_count(job->call)) {
        const struct mkl_place next = mkl_past_alike(job->call, place);
        struct batch alike = mkl_group(job->call, place);
        alike.count = next.member - place.member;
        struct group group;
        group_begin(&group, job, alike);
        const bool has_run = named_batch_run(&group.given, &group.record, &job->caller);
        if (!has_run && is_timed(job, &group.record, next)) {
            forward_groups(job, waiting, next);
            waiting = next;
            note_provider(&group.record, job);
            record_result(&group.record, 0);
        }
        fatal_record_log(&group.record);
        if (has_run) {
            forward_groups(job, waiting, place);
            waiting = next;
        }
        if (has_run && work && group.record.reason != REASON_EMPTY)
            report_workspace(group.shape.a, work);
        place = next;
    }
    forward_groups(job, waiting, place);
}

/* Threads and devices pay only on many members, so groups of one shape are brought together. */
static void run_sorted(struct job *job)
{
    const struct mkl_call *given = job->call;
    struct mkl_sorted sorted;
    if (job->has_mkl || !mkl_sort(given, &sorted)) {
        run_groups(job);
        return;
    }
    job->call = &sorted.call;
    run_groups(job);
    job->call = given;
    mkl_unsort(given, &sorted);
}

static void answer_query(struct job *job)
{
    struct group group;
    group_begin(&group, job, mkl_group(job->call, (struct mkl_place){0}));
    group.record.reason = REASON_QUERY;
    void *work = mkl_argument(job->call, ARGUMENT_WORK);
    if (job->has_mkl) {
        invoke(job, job->call);
        note_provider(&group.record, job);
    }
    if (!job->has_mkl || workspace_is_short(group.shape.a, work))
        report_workspace(group.shape.a, work);
    record_result(&group.record, 0);
    record_log(&group.record);
}

/* Nothing is computed, so every member gets the error, as far as the sizes of the groups tell. */
static void refuse(struct job *job, struct batch culprit, int position)
{
    const struct mkl_call *call = job->call;
    struct group group;
    group_begin(&group, job, culprit);
    group.record.reason = REASON_BAD_ARGUMENT;
    if (job->has_mkl) {
        /* Logged first, because the program's xerbla may never return. */
        note_provider(&group.record, job);
        record_log(&group.record);
        invoke(job, call);
        return;
    }
    int64_t members = 0;
    for (int64_t g = 0; g < mkl_group_count(call); g++) {
        const int64_t size = mkl_group(call, (struct mkl_place){.group = g}).count;
        if (size < 0 || __builtin_add_overflow(members, size, &members)) {
            members = 0;
            break;
        }
    }
    named_batch_fail(&group.record, REASON_BAD_ARGUMENT, -position, call->width,
                     mkl_argument(call, ARGUMENT_INFO), members);
    record_log(&group.record);
}

static bool refuses_any(struct job *job)
{
    const struct mkl_call *call = job->call;
    if (mkl_group_count(call) < 0) {
        refuse(job,
               (struct batch){.routine = call->symbol->routine,
                              .type = &scalars[call->symbol->precision]},
               call->position[ARGUMENT_GROUP_COUNT]);
        return true;
    }
    for (struct mkl_place place = {0}; place.group < mkl_group_count(call);) {
        const struct batch group = mkl_group(call, place);
        const int position = mkl_bad_argument(call, &group);
        if (position > 0) {
            refuse(job, group, position);
            return true;
        }
        place = (struct mkl_place){place.group + 1, place.member + group.count};
    }
    return false;
}

void intercept_mkl(struct mkl_call *call, const void *call_site)
{
    struct job job = {.call = call, .call_site = call_site, .settings = context_settings(NULL)};
    caller_state_save(&job.caller);
    job.provider = provider_of_caller(call->symbol, call_site);
    job.has_mkl = provider_takes_as_given(&job.provider);
    mkl_call_begin(call, job.provider.caller_width);
    if (probe_current && job.provider.function) {
        invoke(&job, call);
    } else if (!refuses_any(&job)) {
        if (mkl_is_query(call))
            answer_query(&job);
        else
            run_sorted(&job);
    }
    caller_state_restore(&job.caller);
}
