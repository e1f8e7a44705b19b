#include "engine/probe/tuning_entries.h"

#include "engine/driver.h"
#include "engine/node_start.h"
#include "engine/node_tuning.h"
#include "engine/run.h"
#include "os/clock.h"

static_assert((int)SAVING_MESSAGE_SIZE >= (int)TUNING_MESSAGE_SIZE, "the message must fit");

static void get_from_node(struct node *node, void *context)
{
    struct tuning **wanted = context;
    *wanted[0] = node->tuning[0];
    node_built_in_tuning(node, wanted[1]);
}

static bool get(const struct settings *settings, struct tuning *in_force, struct tuning *built_in,
                char detail[STATUS_DETAIL_SIZE])
{
    struct tuning *wanted[] = {in_force, built_in};
    return driver_run_on_open_node(settings, get_from_node, wanted, detail) == STATUS_OK;
}

struct timer_request {
    const struct scalar *type;
    struct memory_cap cap;
    int64_t most_order;
    kernel_timer_user *user;
    void *context;
};

static void lend_from_node(struct node *node, void *context)
{
    const struct timer_request *request = context;
    staging_limit_threads(node->staging, 0);
    kernel_timer_lend(node, request->type, request->cap, request->most_order, request->user,
                      request->context);
}

static enum status lend_kernel_timer(const struct settings *settings, const struct scalar *type,
                                     int64_t most_order, kernel_timer_user *user, void *context,
                                     char detail[STATUS_DETAIL_SIZE])
{
    struct timer_request request = {type, settings->memory, most_order, user, context};
    return driver_run_on_open_node(settings, lend_from_node, &request, detail);
}

struct timing {
    const struct settings *settings;
    struct timed_call *timed;
};

static void time_as_given(struct node *node, const struct timing *timing, const struct call *call)
{
    struct timed_call *timed = timing->timed;
    node_use_tuning(node, timed->tuning);
    const struct arenas before = node->arenas;
    const double begin = clock_seconds();
    run_on_open_node(node, call, timing->settings, &timed->outcome);
    timed->seconds = clock_seconds() - begin;
    timed->has_allocated = node->arenas.pinned.bytes != before.pinned.bytes ||
                           memcmp(node->arenas.device, before.device, sizeof before.device) != 0;
}

/* With all the threads, whatever is being tried. */
static void move(struct node *node, enum op_kind kind, struct view to, struct view from)
{
    struct queue *lane = node->device[0].lane[kind == OP_UPLOAD ? LANE_IN : LANE_OUT];
    staging_limit_threads(node->staging, 0);
    staging_use_memory(node->staging, 0, NULL, MAX_CHUNK_BYTES);
    queue_submit(lane, &(struct op){kind, .c = to, from});
    queue_finish(lane);
    pool_rest(node->pool);
}

static void time_resident(struct node *node, const struct timing *timing)
{
    if (!node_start_own(node))
        return;
    struct backend *backend = node->backend;
    const struct view home = timing->timed->call.a.view;
    struct call call = timing->timed->call;
    call.a.at = (struct location){PLACE_DEVICE, backend->facts[0].gpu};
    call.a.view.data =
        backend->ops->allocate(backend, 0, home.ld * home.cols * (int64_t)home.type->size);
    if (!call.a.view.data) {
        node_lacks_memory(node);
        return;
    }
    move(node, OP_UPLOAD, call.a.view, home);
    time_as_given(node, timing, &call);
    if (timing->timed->wants_result)
        move(node, OP_DOWNLOAD, home, call.a.view);
    backend->ops->release(backend, 0, call.a.view.data);
}

static void time_on_node(struct node *node, void *context)
{
    const struct timing *timing = context;
    struct timed_call *timed = timing->timed;
    if (!run_begin(node, &timed->call, timing->settings, &timed->outcome))
        return;
    if (timed->is_resident)
        time_resident(node, timing);
    else
        time_as_given(node, timing, &timed->call);
    run_end(node, &timed->outcome);
}

static void time_call(const struct settings *settings, struct timed_call *timed)
{
    struct outcome *outcome = &timed->outcome;
    const enum status status =
        driver_run(time_on_node, &(struct timing){settings, timed}, outcome->detail);
    if (status != STATUS_OK)
        outcome->status = status;
}

struct saving {
    const struct settings *place;
    const struct tuning *tuning;
    const bool *is_chosen;
    char *message;
    bool is_saved;
};

static void save_from_node(struct node *node, void *context)
{
    struct saving *saving = context;
    saving->is_saved =
        node_save_tuning(node, saving->place, saving->tuning, saving->is_chosen, saving->message);
}

static bool save(const struct settings *settings, const struct settings *place,
                 const struct tuning *tuning, const bool is_chosen[PRECISION_COUNT],
                 char message[SAVING_MESSAGE_SIZE])
{
    struct saving saving = {place, tuning, is_chosen, message, false};
    driver_run_on_open_node(settings, save_from_node, &saving, message);
    return saving.is_saved;
}

const struct tuning_entries tuning_entries = {get, lend_kernel_timer, time_call, save};
