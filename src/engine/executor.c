#include "engine/executor.h"

#include "device/trace.h"
#include "settings/file_name.h"

#include <stdlib.h>
#include <unistd.h>

static void set_running(struct executor *executor, bool runs)
{
    struct node *node = executor->node;
    node->running += runs - executor->is_running;
    executor->is_running = runs;
    if (node->running == 0)
        pthread_cond_broadcast(&node->is_idle);
}

static void close_parts(struct executor *executor)
{
    if (!executor->handle)
        return;
    pool_close(executor->pool);
    cpu_queue_close(executor->cpu);
    staging_close(executor->staging);
    undo_release(&executor->undo);
    arenas_release(&executor->arenas);
    executor->handle->ops->close(executor->handle);
    executor->handle = NULL;
    executor->pool = NULL;
    executor->cpu = NULL;
    executor->staging = NULL;
    memset(executor->device, 0, sizeof executor->device);
    struct executor **link = &executor->node->executors;
    while (*link != executor)
        link = &(*link)->next;
    *link = executor->next;
}

static void close_node(struct node *node)
{
    while (node->executors)
        close_parts(node->executors);
    free(node->backend);
    node->backend = NULL;
}

static int team_for(const struct executor *executor, const struct settings *settings)
{
    return executor->pool && executor->pool_limit == executor->thread_limit
               ? executor->team
               : node_threads(executor->node, settings, executor->thread_limit);
}

static int pool_team(const struct executor *executor)
{
    return executor->side ? (int)min64(SIDE_THREADS, executor->team) : executor->team;
}

/* The driver does no staging, so even a team of one needs a worker. */
static int threads_for(int team)
{
    return (int)max64(2, team);
}

static void open_parts(struct executor *executor)
{
    const int team = pool_team(executor);
    struct node *node = executor->node;
    struct monitor *monitor = &executor->monitor;
    executor->handle = node->backend->open_handle(node->backend, monitor);
    if (!executor->handle) {
        monitor_lacks_memory(monitor);
        return;
    }
    executor->next = node->executors;
    node->executors = executor;
    executor->arenas = (struct arenas){executor->handle, .ranks = node->ranks};
    executor->pool =
        (executor->side ? pool_open_unbound : pool_open)(node->topology, threads_for(team), team);
    if (!executor->pool) {
        monitor_fail(monitor, STATUS_NO_THREADS, "cannot start %d threads", team);
        return;
    }
    executor->cpu = cpu_queue_open(executor->pool, monitor);
    if (!executor->cpu)
        monitor_lacks_memory(monitor);
    executor->staging =
        staging_open(executor->handle, executor->pool, node->topology, &executor->undo);
}

/* Returns once the node suits the call as it is, or is the executor's alone to change. */
static void await_turn(struct executor *executor, const struct settings *settings)
{
    struct node *node = executor->node;
    while (node->running > 0 &&
           (node->is_draining || !node_is_open_for(node, settings) ||
            !node_is_tuned_for(node, settings, team_for(executor, settings)))) {
        node->is_draining = true;
        pthread_cond_wait(&node->is_idle, &node->lock);
    }
    node->is_draining = false;
}

bool executor_prepare(struct executor *executor, const struct settings *settings, int gpu)
{
    struct node *node = executor->node;
    struct monitor *monitor = &executor->monitor;
    pthread_mutex_lock(&node->lock);
    set_running(executor, false);
    node_note_visit(node, settings, gpu);
    await_turn(executor, settings);
    const bool is_alone = node->running == 0;
    if (is_alone && !node_is_open_for(node, settings))
        close_node(node);
    executor->team = executor->pool ? team_for(executor, settings) : 0;
    const int wanted = pool_team(executor);
    if (executor->pool && wanted != pool_team_limit(executor->pool) &&
        !pool_resize(executor->pool, threads_for(wanted), wanted))
        close_parts(executor);
    executor->pool_limit = executor->thread_limit;

    monitor->status = STATUS_OK;
    monitor->committed = false;
    monitor->detail[0] = '\0';
    if (!node->backend)
        node_open(node, settings, monitor);
    const bool was_open = executor->handle;
    if (node->backend && !was_open) {
        executor->team = team_for(executor, settings);
        open_parts(executor);
    }
    if (executor->pool && is_alone && !node_is_tuned_for(node, settings, executor->team))
        node_load_tuning(node, settings, executor->team);
    set_running(executor, true);
    pthread_mutex_unlock(&node->lock);

    if (!was_open && executor->staging && settings->devices.kind != DEVICES_AUTO)
        executor_start_own(executor);
    if (!was_open && monitor->status != STATUS_OK) {
        executor_close(executor);
        return false;
    }
    executor_take_tuning(executor);
    for (int d = 0; d < node->backend->devices && settings->emulation != EMULATION_AUTO; d++)
        for (int p = 0; p < PRECISION_COUNT; p++)
            executor->handle->shapes[d][p].emulation_size =
                settings->emulation == EMULATION_ON && scalars[p].is_double;
    return true;
}

bool executor_open(struct executor *executor, const struct settings *settings)
{
    if (executor_prepare(executor, settings, -1) && executor_start_own(executor))
        return true;
    executor_close(executor);
    return false;
}

void executor_leave(struct executor *executor)
{
    pthread_mutex_lock(&executor->node->lock);
    set_running(executor, false);
    pthread_mutex_unlock(&executor->node->lock);
}

void executor_close(struct executor *executor)
{
    struct node *node = executor->node;
    pthread_mutex_lock(&node->lock);
    set_running(executor, false);
    close_parts(executor);
    node->is_stale = true;
    if (node->running == 0)
        close_node(node);
    pthread_mutex_unlock(&node->lock);
}

/* Not under the lock, since freeing a GPU's memory waits for other executors' kernels. */
void executor_release_memory(struct executor *executor)
{
    struct node *node = executor->node;
    pthread_mutex_lock(&node->lock);
    const bool is_open = executor->handle, is_intact = is_open && backend_is_intact(node->backend);
    set_running(executor, is_open);
    pthread_mutex_unlock(&node->lock);
    if (is_intact) {
        undo_release(&executor->undo);
        arenas_release(&executor->arenas);
    } else if (is_open) {
        executor_close(executor);
    }
    pthread_mutex_lock(&node->lock);
    if (executor->side)
        close_parts(executor);
    set_running(executor, false);
    pthread_mutex_unlock(&node->lock);
}

void executor_take_tuning(struct executor *executor)
{
    const struct node *node = executor->node;
    for (int d = 0; d < node->backend->devices; d++)
        for (int p = 0; p < PRECISION_COUNT; p++)
            executor->handle->shapes[d][p] = node->tuning[d].gpu[p].shapes;
    staging_limit_threads(executor->staging, node->tuning[0].staging_threads);
}

/* A null cause is in errno. */
static void give_up_tracing(struct monitor *monitor, const char *cause)
{
    char buffer[LINE_SIZE], error[STATUS_DETAIL_SIZE];
    if (!cause)
        cause = errno == TRACE_NOT_A_TIMELINE
                    ? "it holds something else than a timeline of this version of luge"
                    : strerror_r(errno, error, sizeof error);
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: cannot write the file in LUGE_TRACE: %s", cause);
    text_write_line(&line, STDERR_FILENO);
    trace_close(monitor->trace);
    monitor->trace = NULL;
}

void executor_begin_trace(struct executor *executor, const struct settings *settings)
{
    struct monitor *monitor = &executor->monitor;
    if (strcmp(settings->trace, executor->trace_asked) == 0)
        return;
    memcpy(executor->trace_asked, settings->trace, sizeof executor->trace_asked);
    trace_close(monitor->trace);
    monitor->trace = NULL;
    if (!settings->trace[0])
        return;
    char buffer[FILE_NAME_SIZE];
    struct text name = text_in(buffer, sizeof buffer);
    file_name_append(&name, settings->trace);
    const int descriptor = file_name_descriptor(buffer);
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO ||
        strcmp(settings->trace, settings->log) == 0) {
        give_up_tracing(monitor, "it is also the program's output, or the log");
        return;
    }
    pthread_mutex_lock(&executor->node->timeline_lock);
    monitor->trace = trace_open(buffer);
    if (!monitor->trace)
        give_up_tracing(monitor, NULL);
    pthread_mutex_unlock(&executor->node->timeline_lock);
}

void executor_end_trace(struct executor *executor)
{
    if (!executor->monitor.trace)
        return;
    pthread_mutex_lock(&executor->node->timeline_lock);
    if (!trace_flush(executor->monitor.trace))
        give_up_tracing(&executor->monitor, NULL);
    pthread_mutex_unlock(&executor->node->timeline_lock);
}
