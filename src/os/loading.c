#include "os/loading.h"

#include "os/clock.h"
#include "os/loader.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* glibc has it from 2.32 on. */
extern char __libc_single_threaded __attribute__((weak));

/* A job of luge's own may rightly hold the lock for long: CUDA's libraries are large. */
static const double URGENT_SECONDS = 10, JOB_SECONDS = 30;
static atomic_int jobs_awaited;

static double patience(enum urgency urgency)
{
    return urgency == URGENCY_HIGH ? URGENT_SECONDS : LOADER_PATIENCE_SECONDS;
}

/* One of luge's own jobs has the list for as long as it loads. */
static bool await_list(enum urgency urgency)
{
    return loader_await(LOADER_LIST_LOCK, patience(urgency)) ||
           (jobs_awaited > 0 && loader_is_loading());
}

bool loading_await(enum urgency urgency)
{
    return loader_await(LOADER_LOAD_LOCK, patience(urgency)) ||
           (jobs_awaited > 0 && loader_await(LOADER_LOAD_LOCK, JOB_SECONDS));
}

/* Whichever of its two threads lets go last frees it. */
struct task {
    atomic_int owners;
    void (*job)(void *);
    max_align_t context[];
};

static void let_go(struct task *task)
{
    if (--task->owners == 0)
        free(task);
}

static void *run_task(void *argument)
{
    struct task *task = argument;
    task->job(task->context);
    let_go(task);
    return NULL;
}

static bool ends_soon(pthread_t thread)
{
    const struct timespec deadline = clock_deadline(1);
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

static bool join_unless_stuck(pthread_t thread, enum urgency urgency)
{
    const double deadline = clock_seconds() + JOB_SECONDS;
    while (!ends_soon(thread)) {
        if (!await_list(urgency) ||
            (clock_seconds() > deadline && !loader_await(LOADER_LOAD_LOCK, patience(urgency)))) {
            pthread_detach(thread);
            return false;
        }
    }
    return true;
}

static bool can_be_locked_out(void)
{
    return !(&__libc_single_threaded && __libc_single_threaded) && !loader_is_held_by_caller();
}

/* A lock may be taken just after it was seen free, and no one can leave dlopen. So the job gets a
 * thread of its own, which the caller can leave behind. */
static bool run_apart(enum urgency urgency, void (*job)(void *), void *context, size_t size)
{
    struct task *task = can_be_locked_out() ? malloc(sizeof *task + size) : NULL;
    if (task) {
        *task = (struct task){2, job};
        memcpy(task->context, context, size);
    }
    pthread_t thread;
    if (!task || !thread_start(&thread, run_task, task)) {
        free(task);
        job(context);
        return true;
    }
    const bool has_ended = join_unless_stuck(thread, urgency);
    if (has_ended)
        memcpy(context, task->context, size);
    let_go(task);
    return has_ended;
}

bool loading_run(enum urgency urgency, void (*job)(void *), void *context, size_t size)
{
    if (!loading_await(urgency) || !await_list(urgency))
        return false;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    jobs_awaited++;
    const bool has_run = run_apart(urgency, job, context, size);
    jobs_awaited--;
    pthread_setcancelstate(cancellation, &cancellation);
    return has_run;
}
