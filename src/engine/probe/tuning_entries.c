#include "engine/probe/tuning_entries.h"

#include "engine/probe/kernel_operands.h"
#include "engine/run.h"
#include "matrix/workspace.h"
#include "os/clock.h"

static_assert((int)SAVING_MESSAGE_SIZE >= (int)TUNING_MESSAGE_SIZE, "the message must fit");

static void serve_get(struct executor *executor, void *context)
{
    struct tuning **wanted = context;
    *wanted[0] = executor->node->tuning[0];
    tuning_built_in(wanted[1], executor->node->backend->shapes[0]);
}

static bool get(const struct settings *settings, struct tuning *in_force, struct tuning *built_in,
                char detail[STATUS_DETAIL_SIZE])
{
    struct tuning *wanted[] = {in_force, built_in};
    return driver_run_when_open(settings, serve_get, wanted, detail) == STATUS_OK;
}

struct timer_request {
    const struct scalar *type;
    struct memory_cap cap;
    int64_t most_order;
    kernel_timer_user *user;
    void *context;
};

static void serve_lend(struct executor *executor, void *context)
{
    const struct timer_request *request = context;
    staging_limit_threads(executor->staging, 0);
    kernel_timer_lend(executor, request->type, request->cap, request->most_order, request->user,
                      request->context);
}

static enum status lend_kernel_timer(const struct settings *settings, const struct scalar *type,
                                     int64_t most_order, kernel_timer_user *user, void *context,
                                     char detail[STATUS_DETAIL_SIZE])
{
    struct timer_request request = {type, settings->memory, most_order, user, context};
    return driver_run_when_open(settings, serve_lend, &request, detail);
}

struct timing {
    const struct settings *settings;
    struct timed_call *timed;
};

static void time_as_given(struct executor *executor, const struct timing *timing,
                          const struct call *call)
{
    struct timed_call *timed = timing->timed;
    node_use_tuning(executor->node, timed->tuning); /* the command makes no other call meanwhile */
    executor_take_tuning(executor);
    const struct arenas before = executor->arenas;
    const double begin = clock_seconds();
    run_prepared(executor, call, timing->settings, &timed->outcome);
    timed->seconds = clock_seconds() - begin;
    timed->has_allocated =
        memcmp(executor->arenas.device, before.device, sizeof before.device) != 0;
}

/* With all the threads, whatever is being tried. */
static void move(struct executor *executor, enum op_kind kind, struct view to, struct view from)
{
    struct queue *lane = executor->device[0].lane[kind == OP_UPLOAD ? LANE_IN : LANE_OUT];
    staging_limit_threads(executor->staging, 0);
    staging_use_memory(executor->staging, 0, NULL, MAX_CHUNK_BYTES);
    queue_submit(lane, &(struct op){kind, .c = to, from});
    queue_finish(lane);
    pool_rest(executor->pool);
}

static void time_resident(struct executor *executor, const struct timing *timing)
{
    if (!executor_start_own(executor))
        return;
    struct backend_handle *handle = executor->handle;
    const struct view user = timing->timed->call.a.view;
    struct call call = timing->timed->call;
    call.a.at = (struct location){PLACE_DEVICE, handle->backend->facts[0].gpu};
    call.a.view.data =
        handle->ops->allocate(handle, 0, user.ld * user.cols * (int64_t)user.type->size);
    if (!call.a.view.data) {
        executor_lacks_memory(executor);
        return;
    }
    move(executor, OP_UPLOAD, call.a.view, user);
    time_as_given(executor, timing, &call);
    if (timing->timed->wants_result)
        move(executor, OP_DOWNLOAD, user, call.a.view);
    handle->ops->release(handle, 0, call.a.view.data);
}

static void serve_time(struct executor *executor, void *context)
{
    const struct timing *timing = context;
    struct timed_call *timed = timing->timed;
    if (!run_begin(executor, &timed->call, timing->settings, &timed->outcome))
        return;
    if (timed->is_resident)
        time_resident(executor, timing);
    else
        time_as_given(executor, timing, &timed->call);
    run_end(executor, &timed->outcome);
}

static void time_call(const struct settings *settings, struct timed_call *timed)
{
    struct outcome *outcome = &timed->outcome;
    const enum status status =
        driver_run(serve_time, &(struct timing){settings, timed}, outcome->detail);
    if (status != STATUS_OK)
        outcome->status = status;
}

static void serve_link(struct executor *executor, void *context)
{
    static const double seconds = 0.01;
    struct link_test *test = context;
    test->is_offered = executor->handle->ops->connect(executor->handle, test->to, test->from);
    if (!test->is_offered || executor->node->link[test->to][test->from] == LINK_UNUSABLE)
        return;
    const enum link link = executor_try_link(executor, test->to, test->from, test->bytes);
    if (link == LINK_UNTRIED)
        executor_lacks_memory(executor); /* unless a failure has come first */
    test->is_right = link == LINK_WORKS;
    if (!test->is_right)
        return;
    const struct arena *arena = executor->arenas.device;
    const struct range all = {0, test->bytes / (int64_t)sizeof(int32_t)};
    const struct op op = {OP_RECEIVE, .c = indices_as_view((int32_t *)arena[test->to].memory, all),
                          indices_as_view((int32_t *)arena[test->from].memory, all)};
    test->rate = (double)test->bytes / time_op(executor->device[test->to].transfer, &op, seconds);
}

static enum status test_link(const struct settings *settings, struct link_test *test,
                             char detail[STATUS_DETAIL_SIZE])
{
    return driver_run_when_open(settings, serve_link, test, detail);
}

struct saving {
    const struct settings *place;
    const struct tuning *tuning;
    const bool *is_chosen;
    char *message;
    bool is_saved;
};

static void serve_save(struct executor *executor, void *context)
{
    struct saving *saving = context;
    saving->is_saved = node_save_tuning(executor->node, saving->place, saving->tuning,
                                        saving->is_chosen, saving->message);
}

static bool save(const struct settings *settings, const struct settings *place,
                 const struct tuning *tuning, const bool is_chosen[PRECISION_COUNT],
                 char message[SAVING_MESSAGE_SIZE])
{
    struct saving saving = {place, tuning, is_chosen, message, false};
    driver_run_when_open(settings, serve_save, &saving, message);
    return saving.is_saved;
}

const struct tuning_entries tuning_entries = {get, lend_kernel_timer, time_call, save, test_link};
