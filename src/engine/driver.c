#include "engine/driver.h"

#include "cpu/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* After this long without a call, device memory goes back for others to use. */
static const double IDLE_SECONDS = 2;

static struct {
    pthread_mutex_t turn; /* held by the caller being served, for its whole call */
    pthread_mutex_t lock; /* guards the rest, and is held while the driver works */
    pthread_cond_t changed;
    driver_request *request;
    void *context;
    pid_t process; /* where the thread runs; 0 until it does */
    bool exiting, watches_exit;
    struct node node;
} driver = {.turn = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};

/* CUDA takes itself down in exit handlers. This one is registered later, so it runs first: it lets
 * a call under way finish, and keeps the driver away from CUDA from then on. */
static void stop_at_exit(void)
{
    if (driver.process != getpid())
        return;
    pthread_mutex_lock(&driver.lock);
    driver.exiting = true;
    pthread_mutex_unlock(&driver.lock);
}

static void await_request(void)
{
    while (!driver.request && condition_wait_for(&driver.changed, &driver.lock, IDLE_SECONDS))
        ;
    if (!driver.request && !driver.exiting)
        node_release_memory(&driver.node);
    while (!driver.request)
        pthread_cond_wait(&driver.changed, &driver.lock);
}

static void *drive(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "luge-driver");
    pthread_mutex_lock(&driver.lock);
    for (;;) {
        await_request();
        if (!driver.exiting) {
            driver.request(&driver.node, driver.context);
            driver.context = NULL;
        }
        if (!driver.watches_exit && driver.node.backend && driver.node.list.kind != DEVICES_HOST)
            driver.watches_exit = atexit(stop_at_exit) == 0;
        driver.request = NULL;
        pthread_cond_broadcast(&driver.changed);
    }
    return NULL;
}

static bool ensure_started(void)
{
    if (driver.process != 0)
        return true;
    pthread_t thread;
    condition_init(&driver.changed);
    if (!thread_start(&thread, drive, NULL))
        return false;
    pthread_detach(thread);
    driver.process = getpid();
    return true;
}

static enum status hand_over(driver_request *request, void *context)
{
    if (!ensure_started())
        return STATUS_NO_THREADS;
    driver.request = request;
    driver.context = context;
    pthread_cond_broadcast(&driver.changed);
    while (driver.request)
        pthread_cond_wait(&driver.changed, &driver.lock);
    return driver.context ? STATUS_NO_DEVICE : STATUS_OK; /* the driver clears it if it ran */
}

enum status driver_run(driver_request *request, void *context, char detail[STATUS_DETAIL_SIZE])
{
    /* A cancelled caller would leave the engine writing to arrays that are gone. */
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_mutex_lock(&driver.turn);
    pthread_mutex_lock(&driver.lock);
    const enum status status = hand_over(request, context);
    pthread_mutex_unlock(&driver.lock);
    pthread_mutex_unlock(&driver.turn);
    pthread_setcancelstate(cancellation, &cancellation);

    if (status != STATUS_OK)
        snprintf(detail, STATUS_DETAIL_SIZE, "%s",
                 status == STATUS_NO_THREADS ? "cannot start a thread" : "the process is exiting");
    return status;
}
