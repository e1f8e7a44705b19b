#include "testing/interpose/hosts/scenario.h"

#include "testing/support/library.h"
#include "testing/support/variables.h"

#include <dlfcn.h>
#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void require(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    dprintf(STDERR_FILENO, "%s:%d: false: %s\n", file, line, condition);
    _exit(1);
}

void skip_scenario(const char *why)
{
    dprintf(STDERR_FILENO, "%s", why);
    _exit(STATUS_SKIPPED);
}

void work(void)
{
    REQUIRE(jobs_are_right(ENTRY_LAPACK));
}

pthread_t start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

void require_exit_status(pid_t child, int expected)
{
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    if (status != W_EXITCODE(expected, 0))
        dprintf(STDERR_FILENO, "a child ended with wait status %#x\n", (unsigned)status);
    REQUIRE(status == W_EXITCODE(expected, 0));
}

void bind_to_one_cpu(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
}

bool is_on_gpu(void)
{
    return !strstr(test_variable("LUGE_DEVICES", ""), "host");
}

static _Atomic enum { FREE, ARMED, HELD } engine;
static void (*_Atomic start_action)(void);

void during_start(void (*action)(void))
{
    start_action = action;
}

/* The engine allocates so when it starts its workers. */
EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    void (*action)(void) = start_action ? atomic_exchange(&start_action, NULL) : NULL;
    if (action)
        action();
    if (engine == ARMED) {
        engine = HELD;
        while (engine == HELD)
            usleep(1000);
    }
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static bool set(luge_context *context, const char *name, const char *value)
{
    return LIBRARY_FUNCTION(luge_context_set)(context, name, value) == 0;
}

/* It makes one call first. The job's is then the first to ask for another number of workers. */
pthread_t start_held_job(struct job *job)
{
    struct job first = job_create(JOB_GETRF, ENTRY_NATIVE, JOB_ORDER);
    first.context = job->context = LIBRARY_FUNCTION(luge_context_create)();
    REQUIRE(set(job->context, "LUGE_MIN_SIZE", "1"));
    job_call(&first);
    REQUIRE(job_is_right(&first) && set(job->context, "LUGE_THREADS", "3"));
    job_destroy(&first);
    engine = ARMED;
    const pthread_t thread = start_thread(job_call, job);
    while (engine != HELD)
        usleep(1000);
    return thread;
}

void release_engine(void)
{
    engine = FREE;
}

static atomic_int timeouts, timeouts_handled;

/* The engine waits for requests in this, and comes back once it has acted on a timeout. */
EXPORTED int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    const __typeof__(&sem_timedwait) next = dlsym(RTLD_NEXT, "sem_timedwait");
    char thread[16] = "";
    pthread_getname_np(pthread_self(), thread, sizeof thread);
    if (strcmp(thread, "luge-driver") != 0)
        return next(semaphore, deadline);
    timeouts_handled = timeouts;
    const int result = next(semaphore, deadline);
    timeouts += result != 0 && errno == ETIMEDOUT;
    return result;
}

void await_idle_engine(void)
{
    for (const int before = timeouts; timeouts_handled <= before;)
        usleep(10000);
}
