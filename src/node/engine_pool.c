#include "node/engine_pool.h"

#include "os/clock.h"
#include "os/thread.h"
#include "settings/settings.h"

#include <limits.h>
#include <linux/futex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LAST_BIT = 31 };

/* Longer than the gap between two leaves of a panel; waking a sleeper costs 50 us or more. */
static const double SPIN_SECONDS = 3e-3;
static const double POLL_SECONDS = 1e-4;

/* To save energy. The spin still bridges another worker's turn at a background task's lock. */
static const double BRIEF_SPIN_SECONDS = 3e-5, RARE_POLL_SECONDS = 1e-3;

struct worker {
    _Alignas(CACHE_LINE) atomic_bool called; /* to the team; cleared when its part is done */
    struct engine_pool *pool;
    pthread_t thread;
    int index;
    _Atomic double rousing_seconds;
};

struct engine_pool {
    const struct topology *topology;
    bool is_unbound;
    atomic_int threads; /* that take part, of those that have started */
    int started, team_limit, first_team_limit;
    _Atomic(task_function *) task;
    void *task_context;

    team_function *job;
    void *job_context;
    int members;

    atomic_bool resting, closing;
    atomic_uint wakes;
    atomic_int sleepers;

    atomic_bool saves_energy, expects_job;
    atomic_int unparked;
    _Atomic double roused; /* when pool_rouse was last called */
    struct worker worker[MAX_THREADS];
};

/* Sleepers share one futex, and a bit for each lets a small team wake without the others. */
static uint32_t bit_of(int thread)
{
    return UINT32_C(1) << (thread < LAST_BIT ? thread : LAST_BIT);
}

static void wake_below(struct engine_pool *pool, int threads)
{
    pool->resting = false;
    pool->wakes++;
    if (pool->sleepers > 0)
        syscall(SYS_futex, &pool->wakes, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL,
                2 * bit_of(threads - 1) - 1);
}

/* Until then, or for good if it is 0. True if it was woken. */
static bool sleep_unless_woken(struct worker *worker, unsigned wakes_seen, double until)
{
    struct engine_pool *pool = worker->pool;
    const time_t whole = (time_t)until;
    const struct timespec deadline = {whole, (long)((until - (double)whole) * 1e9)};
    pool->sleepers++;
    syscall(SYS_futex, &pool->wakes, FUTEX_WAIT_BITSET_PRIVATE, wakes_seen,
            until > 0 ? &deadline : NULL, NULL, bit_of(worker->index));
    pool->sleepers--;
    return pool->wakes != wakes_seen;
}

static bool is_roused(const struct worker *worker, double now)
{
    const struct engine_pool *pool = worker->pool;
    return pool->expects_job && worker->index < pool->unparked && now < pool->roused + SPIN_SECONDS;
}

static bool should_spin(const struct worker *worker, double now, double last_busy)
{
    const struct engine_pool *pool = worker->pool;
    if (pool->saves_energy)
        return now - last_busy < BRIEF_SPIN_SECONDS || is_roused(worker, now);
    return !pool->resting && now - last_busy < SPIN_SECONDS;
}

/* One worker's polls are enough, as it wakes the others when a background task can go on. */
static double poll_seconds(const struct worker *worker, double idle_seconds)
{
    if (!worker->pool->saves_energy || worker->index == 1)
        return POLL_SECONDS;
    return fmax(POLL_SECONDS, fmin(idle_seconds, RARE_POLL_SECONDS));
}

static void rest(struct worker *worker, unsigned wakes_seen, bool is_blocked, double *last_busy)
{
    struct engine_pool *pool = worker->pool;
    const double before = clock_seconds();
    const double until = is_blocked ? before + poll_seconds(worker, before - *last_busy) : 0;
    if (!sleep_unless_woken(worker, wakes_seen, until) || !pool->saves_energy)
        return;
    const double now = *last_busy = clock_seconds(), roused = pool->roused;
    if (roused > before && now < roused + SPIN_SECONDS && worker->index < pool->unparked)
        worker->rousing_seconds = now - roused;
}

static enum task_result work_once(struct worker *worker)
{
    struct engine_pool *pool = worker->pool;
    if (worker->called) {
        pool->job(pool->job_context, worker->index, pool->members);
        worker->called = false;
        return TASK_DONE;
    }
    task_function *task = pool->task;
    const bool takes_part = task && worker->index < pool->threads;
    return takes_part ? task(pool->task_context, worker->index) : TASK_NONE;
}

static void bind_member(void *context, int member, int members)
{
    const struct engine_pool *pool = context;
    topology_bind(pool->topology, pool->is_unbound ? 0 : member, pool->is_unbound ? 1 : members);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct engine_pool *pool = worker->pool;
    pthread_setname_np(pthread_self(), "luge-worker");
    bind_member(pool, worker->index, pool->threads);

    double last_busy = 0;
    unsigned turns = 0;
    for (unsigned wakes = pool->wakes; !pool->closing; wakes = pool->wakes) {
        const enum task_result result = work_once(worker);
        if (result == TASK_DONE) {
            last_busy = clock_seconds();
            turns = 0;
        } else if (should_spin(worker, clock_seconds(), last_busy)) {
            thread_spin(&turns);
        } else {
            rest(worker, wakes, result == TASK_BLOCKED, &last_busy);
        }
    }
    return NULL;
}

static struct engine_pool *open_pool(const struct topology *topology, int threads, int team_limit,
                                     bool is_unbound)
{
    struct engine_pool *pool = aligned_alloc(CACHE_LINE, sizeof *pool);
    if (!pool)
        return NULL;
    memset(pool, 0, sizeof *pool);
    pool->topology = topology;
    pool->saves_energy = pool->is_unbound = is_unbound;
    pool->threads = threads;
    pool->team_limit = pool->first_team_limit = team_limit;
    pool->unparked = team_limit;

    for (pool->started = 1; pool->started < threads; pool->started++) {
        struct worker *worker = &pool->worker[pool->started];
        worker->pool = pool;
        worker->index = pool->started;
        if (!thread_start(&worker->thread, work, worker)) {
            pool_close(pool);
            return NULL;
        }
    }
    bind_member(pool, 0, threads);
    return pool;
}

struct engine_pool *pool_open(const struct topology *topology, int threads, int team_limit)
{
    return open_pool(topology, threads, team_limit, false);
}

struct engine_pool *pool_open_unbound(const struct topology *topology, int threads, int team_limit)
{
    return open_pool(topology, threads, team_limit, true);
}

void pool_close(struct engine_pool *pool)
{
    if (!pool)
        return;
    pool->closing = true;
    wake_below(pool, pool->started);
    for (int index = 1; index < pool->started; index++)
        pthread_join(pool->worker[index].thread, NULL);
    free(pool);
}

bool pool_resize(struct engine_pool *pool, int threads, int team_limit)
{
    if (threads > pool->started || team_limit > pool->first_team_limit)
        return false;
    pool->threads = threads;
    pool->team_limit = team_limit;
    pool->unparked = team_limit;
    /* Or the few threads of every such process would meet on the first cores. */
    pool_run(pool, threads, bind_member, pool);
    return true;
}

void pool_bind_caller(struct engine_pool *pool, bool binds)
{
    bind_member(pool, 0, binds ? pool->threads : 1);
}

int pool_threads(const struct engine_pool *pool)
{
    return pool->threads;
}

int pool_team_limit(const struct engine_pool *pool)
{
    return pool->team_limit;
}

void pool_set_task(struct engine_pool *pool, task_function *task, void *context)
{
    pool->task_context = context;
    pool->task = task;
}

void pool_wake(struct engine_pool *pool)
{
    wake_below(pool, pool->threads);
}

static void await_members(const struct engine_pool *pool, int members)
{
    const double begin = pool->saves_energy ? clock_seconds() : 0;
    unsigned turns = 0;
    for (int member = 1; member < members; member++) {
        while (pool->worker[member].called) {
            if (begin > 0 && clock_seconds() - begin > RARE_POLL_SECONDS)
                thread_doze(begin);
            else
                thread_spin(&turns);
        }
    }
}

void pool_run(struct engine_pool *pool, int members, team_function *job, void *context)
{
    pool->job = job;
    pool->job_context = context;
    pool->members = members;
    for (int member = 1; member < members; member++)
        pool->worker[member].called = true;
    if (members > 1)
        wake_below(pool, members);
    pool->expects_job = false;

    job(context, 0, members);
    await_members(pool, members);
}

void pool_rest(struct engine_pool *pool)
{
    pool->resting = true;
}

void pool_save_energy(struct engine_pool *pool, bool saves)
{
    pool->saves_energy = saves;
}

void pool_park_from(struct engine_pool *pool, int thread)
{
    pool->unparked = thread;
}

int pool_unparked(const struct engine_pool *pool)
{
    return pool->unparked;
}

void pool_rouse(struct engine_pool *pool)
{
    pool->roused = clock_seconds();
    pool->expects_job = true;
    if (pool->unparked > 1)
        wake_below(pool, pool->unparked);
}

double pool_rousing_seconds(const struct engine_pool *pool)
{
    double longest = 0;
    for (int thread = 1; thread < pool->unparked; thread++)
        longest = fmax(longest, pool->worker[thread].rousing_seconds);
    return longest;
}
