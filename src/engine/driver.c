#include "engine/driver.h"

#include "engine/executor.h"
#include "os/clock.h"
#include "os/descriptors.h"
#include "os/loader.h"
#include "os/process_watch.h"
#include "os/thread.h"
#include "os/thread_limit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    IDLE_SECONDS = 2,   /* without a call; then device memory goes back for others to use */
    GRACE_SECONDS = 2,  /* that exit() gives a call to finish */
    WRITE_SECONDS = 60, /* more, if the call is writing its result */
    STOP_SECONDS = 30,  /* that it then gives the call to leave the devices, however crowded */
    HOLD_SECONDS = 5,   /* that the caller of a stopped call waits for the process to end */
};

/* What all drivers share. */
static struct {
    _Atomic pid_t id; /* where they run; 0 until one does */
    atomic_bool exiting;
    struct executor *_Atomic newest; /* of those whose driver runs */
} process;

static const char EXITING[] = "the process is exiting";

static bool rests_within(struct driver *driver, int seconds)
{
    const struct timespec deadline = clock_deadline(seconds);
    if (pthread_mutex_timedlock(&driver->working, &deadline) != 0)
        return false;
    pthread_mutex_unlock(&driver->working);
    return true;
}

static void stop_call(struct executor *executor)
{
    struct driver *driver = &executor->driver;
    if (rests_within(driver, GRACE_SECONDS))
        return;
    const struct undo *undo = &executor->undo;
    const bool is_writing = executor->monitor.committed || (undo->is_open && undo->is_written);
    for (int second = 0; second < WRITE_SECONDS && is_writing; second++)
        if (rests_within(driver, 1))
            return;
    driver->has_stopped_call = true;
    for (int second = 0; second < STOP_SECONDS; second++) { /* preparing clears a failure */
        monitor_fail(&executor->monitor, STATUS_NO_DEVICE, "%s", EXITING);
        if (rests_within(driver, 1))
            return;
    }
}

/* The main executor comes first, since the others may be waiting for it. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each executor */
static void stop_oldest_first(struct executor *newest)
{
    if (!newest)
        return;
    stop_oldest_first(newest->driver.older);
    stop_call(newest);
}

/* False if another thread has begun to. */
static bool stop_all(void)
{
    const bool is_first = !atomic_exchange(&process.exiting, true);
    if (is_first)
        stop_oldest_first(process.newest);
    return is_first;
}

void driver_stop_at_exit(void)
{
    if (process.id == getpid())
        stop_all();
}

/* For exits that libluge.so does not see. The handler registered last runs first, and CUDA's
 * libraries register theirs as their parts are first used. None can be taken back, so ours is
 * renewed ever more rarely. */
static void watch_exit(uint64_t requests)
{
    if ((requests & (requests - 1)) != 0 || process.exiting)
        return;
    loader_enter();
    atexit(driver_stop_at_exit);
    loader_leave();
}

/* Null if the devices may be used. CUDA would take the program's new files for its own. */
static const char *obstacle(void)
{
    if (process.exiting)
        return EXITING;
    return process_closed_descriptors() ? "the program has closed luge's file descriptors" : NULL;
}

/* Returns the obstacle, if any. */
static const char *run_unless_refused(struct executor *executor, driver_request *request,
                                      void *context)
{
    pthread_mutex_lock(&executor->driver.working);
    const char *refusal = obstacle();
    if (!refusal) {
        request(executor, context);
        executor_leave(executor);
    }
    pthread_mutex_unlock(&executor->driver.working);
    return refusal;
}

static void release_memory(struct executor *executor, void *unused)
{
    (void)unused;
    executor_release_memory(executor);
}

static void await_request(struct executor *executor)
{
    for (bool has_released = false;; has_released = true) {
        const struct timespec deadline = clock_deadline(IDLE_SECONDS);
        if (sem_timedwait(&executor->driver.requested, &deadline) == 0)
            return;
        if (!has_released)
            run_unless_refused(executor, release_memory, NULL);
        /* libc does this as the last thread ends, which CUDA's never do. */
        if (!process.exiting && process_has_no_threads() && stop_all())
            exit(0); /* NOLINT(concurrency-mt-unsafe): the program has no thread left */
    }
}

static void *drive(void *executor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct driver *driver = &((struct executor *)executor)->driver;
    pthread_setname_np(pthread_self(), "luge-driver");
    pthread_once(&once, process_watch_descriptors);
    for (uint64_t requests = 1;; requests++) {
        await_request(executor);
        driver->refusal = run_unless_refused(executor, driver->request, driver->context);
        watch_exit(requests);
        sem_post(&driver->served);
    }
    return NULL;
}

static bool ensure_started(struct executor *executor)
{
    struct driver *driver = &executor->driver;
    if (driver->has_started)
        return true;
    pthread_t thread;
    sem_init(&driver->requested, 0, 0);
    sem_init(&driver->served, 0, 0);
    if (!thread_start(&thread, drive, executor))
        return false;
    pthread_detach(thread);
    driver->has_started = true;
    while (!atomic_compare_exchange_weak(&process.newest, &driver->older, executor))
        continue;
    process.id = getpid();
    watch_exit(0);
    return true;
}

/* The failure would be news to no one, unless an exit handler is waiting for this thread. */
static void await_end_of_process(void)
{
    struct timespec left = {HOLD_SECONDS, 0};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static enum status refuse(enum status status, const char *why, char detail[STATUS_DETAIL_SIZE])
{
    snprintf(detail, STATUS_DETAIL_SIZE, "%s", why);
    return status;
}

static enum status hand_over(struct executor *executor, driver_request *request, void *context,
                             char detail[STATUS_DETAIL_SIZE])
{
    RESERVE_STANDARD_DESCRIPTORS();
    struct driver *driver = &executor->driver;
    executor->thread_limit = thread_limit().threads;
    if (!ensure_started(executor))
        return refuse(STATUS_NO_THREADS, "cannot start a thread", detail);
    driver->request = request;
    driver->context = context;
    sem_post(&driver->requested);
    while (sem_wait(&driver->served) != 0)
        continue;
    if (driver->refusal)
        return refuse(STATUS_NO_DEVICE, driver->refusal, detail);
    if (driver->has_stopped_call)
        await_end_of_process();
    return STATUS_OK;
}

enum status driver_run_on(struct executor *executor, driver_request *request, void *context,
                          char detail[STATUS_DETAIL_SIZE])
{
    if (process.exiting)
        return refuse(STATUS_NO_DEVICE, EXITING, detail);
    if (pthread_mutex_lock(&executor->driver.turn) != 0)
        return refuse(STATUS_NO_THREADS, "a signal handler has interrupted this thread's last call",
                      detail);
    /* A cancelled caller would leave the engine writing to arrays that are gone. */
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const enum status status = hand_over(executor, request, context, detail);
    pthread_mutex_unlock(&executor->driver.turn);
    pthread_setcancelstate(cancellation, &cancellation);
    return status;
}

static struct node node;
static struct executor main_executor = EXECUTOR_ON(&node), side_executors[MOST_SIDE_CALLS];

enum status driver_run(driver_request *request, void *context, char detail[STATUS_DETAIL_SIZE])
{
    return driver_run_on(&main_executor, request, context, detail);
}

/* A cap on memory holds for all calls together, and arithmetic on the CPU needs all its cores. */
int driver_calls_at_once(const struct call *call, const struct settings *settings)
{
    int64_t bytes = 0;
    for (int name = 0; name < MATRIX_OPERANDS; name++)
        bytes += call->operand[name].access ? view_bytes(call->operand[name].view) : 0;
    const bool suits = !call_runs_as_batch(call) && bytes <= node.side_bytes &&
                       settings->memory.bytes == 0 && settings->memory.fraction == 0 &&
                       settings->panel != PANEL_CPU && settings->steal.fraction == 0 &&
                       settings->green == GREEN_OFF;
    return suits ? (int)max64(1, node.side_calls) : 1;
}

static void set_up_side_executors(void)
{
    for (int i = 0; i < MOST_SIDE_CALLS; i++) {
        side_executors[i] = (struct executor)EXECUTOR_ON(&node);
        side_executors[i].side = i + 1;
    }
}

/* The first of those that have the fewest callers. */
static struct executor *join_side_executor(int count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_side_executors);
    for (int least = 0;; least++) {
        for (struct executor *each = side_executors; each < side_executors + count; each++) {
            if (each->driver.callers++ <= least)
                return each;
            each->driver.callers--;
        }
    }
}

enum status driver_run_beside(int calls_at_once, driver_request *request, void *context,
                              char detail[STATUS_DETAIL_SIZE])
{
    static atomic_int callers;
    static _Thread_local struct executor *chosen;
    if (chosen) /* a signal handler has interrupted it, and is refused there */
        return driver_run_on(chosen, request, context, detail);
    const bool is_beside = callers++ > 0 && calls_at_once > 1;
    chosen = is_beside ? join_side_executor(calls_at_once) : &main_executor;
    const enum status status = driver_run_on(chosen, request, context, detail);
    chosen->driver.callers -= is_beside;
    chosen = NULL;
    callers--;
    return status;
}

struct open_request {
    const struct settings *settings;
    driver_request *run;
    void *context;
    enum status status;
    char *detail;
};

static void open_and_run(struct executor *executor, void *context)
{
    struct open_request *request = context;
    if (executor_open(executor, request->settings))
        request->run(executor, request->context);
    request->status = executor->monitor.status;
    if (request->status != STATUS_OK)
        memcpy(request->detail, executor->monitor.detail, STATUS_DETAIL_SIZE);
}

enum status driver_run_when_open(const struct settings *settings, driver_request *run,
                                 void *context, char detail[STATUS_DETAIL_SIZE])
{
    struct open_request request = {settings, run, context, .detail = detail};
    const enum status status = driver_run(open_and_run, &request, detail);
    return status == STATUS_OK ? request.status : status;
}
