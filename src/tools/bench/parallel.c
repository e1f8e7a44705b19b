#include "tools/bench/parallel.h"

#include "base/view.h"
#include "settings/settings.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct loop {
    int64_t count, step;
    void (*work)(void *, int64_t, int64_t);
    void *job;
    _Atomic int64_t next;
};

int usable_cpus(void)
{
    cpu_set_t sets[8]; /* room for 8192 CPUs, the most that Linux supports */
    return sched_getaffinity(0, sizeof sets, sets) == 0 ? CPU_COUNT_S(sizeof sets, sets) : 1;
}

static void *take_ranges(void *argument)
{
    struct loop *loop = argument;
    for (;;) {
        const int64_t begin = atomic_fetch_add(&loop->next, loop->step);
        if (begin >= loop->count)
            return NULL;
        loop->work(loop->job, begin, min64(begin + loop->step, loop->count));
    }
}

void parallel_for(int64_t count, int64_t step, void (*work)(void *, int64_t, int64_t), void *job)
{
    struct loop loop = {count, step, work, job, 0};
    const int64_t wanted = min64(min64(usable_cpus(), MAX_THREADS), ceil_div(count, step)) - 1;
    pthread_t threads[MAX_THREADS];
    int started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, take_ranges, &loop) == 0)
        started++;
    take_ranges(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
