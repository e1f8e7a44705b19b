#include "cpu/pool.h"

#include "base/clock.h"
#include "base/settings.h"
#include "cpu/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Longer than the gap between two leaves of a panel; waking a sleeper costs 50 us or more. */
static const double SPIN_SECONDS = 3e-3;
static const double POLL_SECONDS = 1e-4;

struct worker {
    _Alignas(CACHE_LINE) atomic_bool called; /* to the team; cleared when its part is done */
    struct pool *pool;
    pthread_t thread;
    int index;
};

struct pool {
    const struct topology *topology;
    int threads, started, team_limit;
    _Atomic(chore_function *) chore;
    void *chore_context;

    team_function *job;
    void *job_context;
    int members;

    atomic_bool resting, closing;
    atomic_uint wakes;
    atomic_int sleepers;
    pthread_mutex_t lock; /* held only to go to sleep or to wake sleepers */
    pthread_cond_t woken;
    struct worker worker[MAX_THREADS];
};

static void sleep_unless_woken(struct pool *pool, unsigned wakes_seen, bool briefly)
{
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (pool->wakes == wakes_seen) {
        if (!briefly)
            pthread_cond_wait(&pool->woken, &pool->lock);
        else if (!condition_wait_for(&pool->woken, &pool->lock, POLL_SECONDS))
            break;
    }
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static enum chore_result work_once(struct worker *worker)
{
    struct pool *pool = worker->pool;
    if (worker->called) {
        pool->job(pool->job_context, worker->index, pool->members);
        worker->called = false;
        return CHORE_DONE;
    }
    chore_function *chore = pool->chore;
    return chore ? chore(pool->chore_context, worker->index) : CHORE_NONE;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    pthread_setname_np(pthread_self(), "luge-worker");
    topology_bind(pool->topology, worker->index, pool->threads);

    double last_busy = 0;
    unsigned turns = 0;
    for (unsigned wakes = pool->wakes; !pool->closing; wakes = pool->wakes) {
        const enum chore_result result = work_once(worker);
        if (result == CHORE_DONE) {
            last_busy = clock_seconds();
            turns = 0;
        } else if (!pool->resting && clock_seconds() - last_busy < SPIN_SECONDS) {
            thread_spin(&turns);
        } else {
            sleep_unless_woken(pool, wakes, result == CHORE_BLOCKED);
        }
    }
    return NULL;
}

struct pool *pool_open(const struct topology *topology, int threads, int team_limit)
{
    struct pool *pool = aligned_alloc(CACHE_LINE, sizeof *pool);
    if (!pool)
        return NULL;
    memset(pool, 0, sizeof *pool);
    pool->topology = topology;
    pool->threads = threads;
    pool->team_limit = team_limit;
    pthread_mutex_init(&pool->lock, NULL);
    condition_init(&pool->woken);

    for (pool->started = 1; pool->started < threads; pool->started++) {
        struct worker *worker = &pool->worker[pool->started];
        worker->pool = pool;
        worker->index = pool->started;
        if (!thread_start(&worker->thread, work, worker)) {
            pool_close(pool);
            return NULL;
        }
    }
    topology_bind(topology, 0, threads);
    return pool;
}

void pool_close(struct pool *pool)
{
    if (!pool)
        return;
    pool->closing = true;
    pool_wake(pool);
    for (int index = 1; index < pool->started; index++)
        pthread_join(pool->worker[index].thread, NULL);
    pthread_cond_destroy(&pool->woken);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int pool_threads(const struct pool *pool)
{
    return pool->threads;
}

int pool_team_limit(const struct pool *pool)
{
    return pool->team_limit;
}

void pool_set_chore(struct pool *pool, chore_function *chore, void *context)
{
    pool->chore_context = context;
    pool->chore = chore;
}

void pool_wake(struct pool *pool)
{
    pool->resting = false;
    pool->wakes++;
    if (pool->sleepers > 0) {
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->woken);
        pthread_mutex_unlock(&pool->lock);
    }
}

void pool_run(struct pool *pool, int members, team_function *job, void *context)
{
    pool->job = job;
    pool->job_context = context;
    pool->members = members;
    for (int member = 1; member < members; member++)
        pool->worker[member].called = true;
    if (members > 1)
        pool_wake(pool);

    job(context, 0, members);

    unsigned turns = 0;
    for (int member = 1; member < members; member++)
        while (pool->worker[member].called)
            thread_spin(&turns);
}

void pool_rest(struct pool *pool)
{
    pool->resting = true;
}
