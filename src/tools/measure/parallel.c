#include "tools/measure/parallel.h"

#include "base/bounds.h"
#include "base/view.h"
#include "os/thread.h"
#include "tools/message.h"

#include <stdatomic.h>
#include <stdlib.h>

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

struct threads threads_start(int64_t count, void *(*body)(void *), void *argument)
{
    struct threads threads = {allocated(calloc((size_t)max64(1, count), sizeof(pthread_t))), 0};
    while (threads.count < count && thread_start(&threads.thread[threads.count], body, argument))
        threads.count++;
    return threads;
}

void threads_join(struct threads threads)
{
    while (threads.count > 0)
        pthread_join(threads.thread[--threads.count], NULL);
    free(threads.thread);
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
    const struct threads helpers = threads_start(wanted, take_ranges, &loop);
    take_ranges(&loop);
    threads_join(helpers);
}
