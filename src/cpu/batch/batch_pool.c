#include "cpu/batch/batch_pool.h"

#include "os/clock.h"
#include "os/thread.h"
#include "settings/settings.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What one more thread costs the caller if it is spinning, asleep, or not there. */
static const double OFFER_SECONDS = 0.1e-6, WAKE_SECONDS = 8e-6, START_SECONDS = 35e-6;
const double batch_pool_least_seconds = 5e-6;

static const double SPIN_SECONDS = 1e-3;
static const struct timespec IDLE_TIME = {2, 0}, POLL_TIME = {0, 50000};

/* The caller makes an offer and may take it back. Every other step is the worker's own. There is no
 * lock, which a worker could hold while it has no core. */
enum state { ABSENT, SPINNING, ASLEEP, OFFERED, WORKING };

struct worker {
    _Alignas(CACHE_LINE) atomic_int state;
    bool is_done; /* with its part; it may lack the memory */
    unsigned cores_version;
    struct batch_pool_job job;
};

/* All but the workers belongs to the caller that has reserved the pool. */
static struct {
    atomic_bool is_reserved;
    double last_job_end;
    double work_seconds; /* of all jobs since the pool was last idle */

    struct cores cores;
    unsigned cores_version; /* 0 while they are unknown */
    double cores_read_at;
    pthread_t cores_reader;

    struct worker worker[MAX_THREADS]; /* by part, so the first is unused */
} pool;

static bool changes(struct worker *worker, int from, enum state to)
{
    return atomic_compare_exchange_strong(&worker->state, &from, to);
}

/* Not a cancellation point. A worker blocks signals, so only an offer ends its sleep early. */
static void sleep_while(struct worker *worker, enum state state, const struct timespec *longest)
{
    syscall(SYS_futex, &worker->state, FUTEX_WAIT_PRIVATE, state, longest, NULL, 0);
}

/* False if there has been no offer for too long. The worker's place is then free for a new thread.
 */
static bool take_offer(struct worker *worker)
{
    double since = clock_seconds();
    for (unsigned turns = 0; worker->state != OFFERED || !changes(worker, OFFERED, WORKING);) {
        if (clock_seconds() - since < SPIN_SECONDS) {
            thread_spin(&turns);
        } else if (changes(worker, SPINNING, ASLEEP)) {
            sleep_while(worker, ASLEEP, &IDLE_TIME);
            if (changes(worker, ASLEEP, ABSENT))
                return false;
            since = clock_seconds();
        }
    }
    return true;
}

/* Mapped, since malloc would give each thread a lasting arena. */
struct scratch {
    void *data;
    size_t bytes;
};

static void scratch_free(struct scratch *scratch)
{
    if (scratch->bytes > 0)
        munmap(scratch->data, scratch->bytes);
    scratch->bytes = 0;
}

static bool scratch_grow(struct scratch *scratch, size_t bytes)
{
    if (bytes <= scratch->bytes)
        return true;
    scratch_free(scratch);
    scratch->data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    scratch->bytes = scratch->data == MAP_FAILED ? 0 : bytes;
    return scratch->bytes > 0;
}

static void *serve(void *argument)
{
    struct worker *worker = argument;
    pthread_setname_np(pthread_self(), "luge-batch");
    struct scratch scratch = {0};
    unsigned cores_version = 0;
    while (take_offer(worker)) {
        if (cores_version != worker->cores_version)
            sched_setaffinity(0, sizeof pool.cores.mask, pool.cores.mask);
        cores_version = worker->cores_version;
        if (scratch_grow(&scratch, worker->job.scratch_bytes)) {
            worker->job.do_part(worker->job.context, (int)(worker - pool.worker), scratch.data);
            worker->is_done = true;
        }
        worker->state = SPINNING;
    }
    scratch_free(&scratch);
    return NULL;
}

/* The cores may be out of this process's bounds. */
static bool start(struct worker *worker)
{
    pthread_t thread;
    if (!(pool.cores.is_bound && thread_start_on(&pool.cores, &thread, serve, worker)) &&
        !thread_start(&thread, serve, worker))
        return false;
    pthread_detach(thread);
    return true;
}

static bool offer(struct worker *worker, const struct batch_pool_job *job)
{
    worker->job = *job;
    worker->cores_version = pool.cores_version;
    worker->is_done = false;
    const int before = atomic_exchange(&worker->state, OFFERED);
    if (before == ASLEEP)
        syscall(SYS_futex, &worker->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    if (before != ABSENT || start(worker))
        return true;
    worker->state = ABSENT;
    pool.work_seconds = 0; /* the next try has to be earned */
    return false;
}

static void wait_for(struct worker *worker)
{
    if (worker->state != WORKING)
        return;
    const double since = clock_seconds();
    for (unsigned turns = 0; worker->state == WORKING;) {
        if (clock_seconds() - since < SPIN_SECONDS)
            thread_spin(&turns);
        else
            sleep_while(worker, WORKING, &POLL_TIME);
    }
}

/* The workers go where a thread that this caller started now would. */
static void follow_cores(double now)
{
    if (now - pool.cores_read_at < SPIN_SECONDS && pthread_equal(pool.cores_reader, pthread_self()))
        return;
    pool.cores_read_at = now;
    pool.cores_reader = pthread_self();
    struct cores cores;
    if (!cores_of_program(&cores))
        return;
    pool.cores_version += !CPU_EQUAL_S(sizeof cores.mask, cores.mask, pool.cores.mask);
    pool.cores = cores;
}

/* A child that forks without this is slow but right: it finds the pool reserved, or it takes back
 * every offer. */
static void forget_parents_pool(void)
{
    memset(&pool, 0, sizeof pool);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_pool);
}

/* One more thread saves seconds / threads - seconds / (threads + 1). */
static int threads_worth(double seconds, double cost, int most)
{
    int threads = 1;
    while (threads < most && threads < MAX_THREADS && seconds > cost * threads * (threads + 1))
        threads++;
    return threads;
}

int batch_pool_reserve(double seconds, int most)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (pool.is_reserved || atomic_exchange(&pool.is_reserved, true))
        return 0;
    const double now = clock_seconds(), pause = now - pool.last_job_end;
    pool.work_seconds = seconds + (pause < (double)IDLE_TIME.tv_sec ? pool.work_seconds : 0);
    const int earned = threads_worth(pool.work_seconds, START_SECONDS, most);
    const int parts =
        threads_worth(seconds, pause < SPIN_SECONDS ? OFFER_SECONDS : WAKE_SECONDS, earned);
    if (parts > 1)
        follow_cores(now);
    return parts;
}

bool batch_pool_is_reserved(void)
{
    return pool.is_reserved;
}

int batch_pool_run(const struct batch_pool_job *job, void *scratch)
{
    for (int part = 1; part < job->parts; part++)
        __builtin_prefetch(&pool.worker[part], 1);
    int threads = 1;
    while (threads < job->parts && offer(&pool.worker[threads], job))
        threads++;

    job->do_part(job->context, 0, scratch);
    for (int part = job->parts - 1; part > 0; part--) {
        struct worker *worker = &pool.worker[part];
        if (part >= threads || (worker->state == OFFERED && changes(worker, OFFERED, SPINNING))) {
            job->do_part(job->context, part, scratch);
            worker->is_done = true;
        }
    }
    for (int part = 1; part < threads; part++) {
        wait_for(&pool.worker[part]);
        if (!pool.worker[part].is_done)
            job->do_part(job->context, part, scratch);
    }
    pool.last_job_end = clock_seconds();
    pool.is_reserved = false;
    return threads;
}

int batch_pool_share(void (*do_part)(void *context, int part, void *scratch), void *context,
                     double seconds, int most)
{
    const bool is_shared = most > 1 && seconds >= batch_pool_least_seconds;
    const int parts = is_shared ? batch_pool_reserve(seconds, most) : 0;
    if (parts > 0)
        return batch_pool_run(&(struct batch_pool_job){do_part, context, parts, 0}, NULL);
    do_part(context, 0, NULL);
    return 1;
}
