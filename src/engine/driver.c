#include "engine/driver.h"

#include "os/clock.h"
#include "os/descriptors.h"
#include "os/loader.h"
#include "os/process_watch.h"
#include "os/thread.h"
#include "os/thread_limit.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    IDLE_SECONDS = 2,   /* without a call; then device memory goes back for others to use */
    GRACE_SECONDS = 2,  /* that exit() gives a call to finish */
    WRITE_SECONDS = 60, /* more, if the call is writing its result */
    STOP_SECONDS = 5,   /* that it then gives the call to leave the devices */
    HOLD_SECONDS = 5,   /* that the caller of a stopped call waits for the process to end */
};

/* Requests pass by semaphores: a signal handler may call exit() on a thread that is waiting here,
 * which must then hold nothing that the driver or stop_at_exit needs. */
static struct {
    pthread_mutex_t turn;    /* held by the caller being served, for its whole call */
    pthread_mutex_t working; /* held by the driver while it uses the node */
    sem_t requested, served;
    driver_request *request;
    void *context;
    const char *refusal;   /* why the request did not run, or null */
    _Atomic pid_t process; /* where the thread runs; 0 until it does */
    atomic_bool exiting, has_stopped_call;
    struct node node;
} driver = {.turn = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP, .working = PTHREAD_MUTEX_INITIALIZER};

static const char EXITING[] = "the process is exiting";

static bool rests_within(int seconds)
{
    const struct timespec deadline = clock_deadline(seconds);
    if (pthread_mutex_timedlock(&driver.working, &deadline) != 0)
        return false;
    pthread_mutex_unlock(&driver.working);
    return true;
}

/* CUDA takes itself down in exit handlers. This one runs first, and keeps the driver away from CUDA
 * from then on. */
static void stop_at_exit(void)
{
    if (driver.process != getpid() || atomic_exchange(&driver.exiting, true) ||
        rests_within(GRACE_SECONDS))
        return;
    const struct undo *undo = &driver.node.undo;
    const bool is_writing = driver.node.monitor.committed || (undo->is_open && undo->is_written);
    for (int second = 0; second < WRITE_SECONDS && is_writing; second++)
        if (rests_within(1))
            return;
    driver.has_stopped_call = true;
    for (int second = 0; second < STOP_SECONDS; second++) { /* opening the node clears a failure */
        monitor_fail(&driver.node.monitor, STATUS_NO_DEVICE, "%s", EXITING);
        if (rests_within(1))
            return;
    }
}

/* The handler registered last runs first, and CUDA's libraries register theirs as their parts are
 * first used. None can be taken back, so ours is renewed ever more rarely. */
static void watch_exit(uint64_t requests)
{
    if ((requests & (requests - 1)) != 0 || driver.exiting)
        return;
    loader_enter();
    atexit(stop_at_exit);
    loader_leave();
}

/* Null if the devices may be used. CUDA would take the program's new files for its own. */
static const char *obstacle(void)
{
    if (driver.exiting)
        return EXITING;
    return process_closed_descriptors() ? "the program has closed luge's file descriptors" : NULL;
}

static void run_unless_refused(driver_request *request, void *context, const char **refusal)
{
    pthread_mutex_lock(&driver.working);
    *refusal = obstacle();
    if (!*refusal)
        request(&driver.node, context);
    pthread_mutex_unlock(&driver.working);
}

static void release_memory(struct node *node, void *unused)
{
    (void)unused;
    node_release_memory(node);
}

static void await_request(void)
{
    for (bool has_released = false;; has_released = true) {
        const struct timespec deadline = clock_deadline(IDLE_SECONDS);
        if (sem_timedwait(&driver.requested, &deadline) == 0)
            return;
        if (!has_released)
            run_unless_refused(release_memory, NULL, &(const char *){NULL});
        /* libc does this as the last thread ends, which CUDA's never do. */
        if (!driver.exiting && process_has_no_threads()) {
            driver.exiting = true;
            exit(0); /* NOLINT(concurrency-mt-unsafe): the program has no thread left */
        }
    }
}

static void *drive(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "luge-driver");
    process_watch_descriptors();
    for (uint64_t requests = 1;; requests++) {
        await_request();
        run_unless_refused(driver.request, driver.context, &driver.refusal);
        watch_exit(requests);
        sem_post(&driver.served);
    }
    return NULL;
}

static bool ensure_started(void)
{
    if (driver.process != 0)
        return true;
    pthread_t thread;
    sem_init(&driver.requested, 0, 0);
    sem_init(&driver.served, 0, 0);
    if (!thread_start(&thread, drive, NULL))
        return false;
    pthread_detach(thread);
    driver.process = getpid();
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

static enum status hand_over(driver_request *request, void *context, const char **refusal)
{
    RESERVE_STANDARD_DESCRIPTORS();
    driver.node.thread_limit = thread_limit().threads;
    if (!ensure_started()) {
        *refusal = "cannot start a thread";
        return STATUS_NO_THREADS;
    }
    driver.request = request;
    driver.context = context;
    sem_post(&driver.requested);
    while (sem_wait(&driver.served) != 0)
        continue;
    *refusal = driver.refusal;
    if (!*refusal && driver.has_stopped_call)
        await_end_of_process();
    return *refusal ? STATUS_NO_DEVICE : STATUS_OK;
}

static enum status take_turn(driver_request *request, void *context, const char **refusal)
{
    if (driver.exiting) {
        *refusal = EXITING;
        return STATUS_NO_DEVICE;
    }
    if (pthread_mutex_lock(&driver.turn) != 0) {
        *refusal = "a signal handler has interrupted this thread's last call";
        return STATUS_NO_THREADS;
    }
    /* A cancelled caller would leave the engine writing to arrays that are gone. */
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const enum status status = hand_over(request, context, refusal);
    pthread_mutex_unlock(&driver.turn);
    pthread_setcancelstate(cancellation, &cancellation);
    return status;
}

enum status driver_run(driver_request *request, void *context, char detail[STATUS_DETAIL_SIZE])
{
    const char *refusal = NULL;
    const enum status status = take_turn(request, context, &refusal);
    if (status != STATUS_OK)
        snprintf(detail, STATUS_DETAIL_SIZE, "%s", refusal);
    return status;
}

struct node_request {
    const struct settings *settings;
    driver_request *run;
    void *context;
    enum status status;
    char *detail;
};

static void run_node_request(struct node *node, void *context)
{
    struct node_request *request = context;
    if (node_open(node, request->settings))
        request->run(node, request->context);
    request->status = node->monitor.status;
    if (request->status != STATUS_OK)
        memcpy(request->detail, node->monitor.detail, STATUS_DETAIL_SIZE);
}

enum status driver_run_on_open_node(const struct settings *settings, driver_request *run,
                                    void *context, char detail[STATUS_DETAIL_SIZE])
{
    struct node_request request = {settings, run, context, .detail = detail};
    const enum status status = driver_run(run_node_request, &request, detail);
    return status == STATUS_OK ? request.status : status;
}
