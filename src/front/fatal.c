#include "front/report/log.h"

#include "os/exit_watch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_SECONDS = 5 };

/* An exit that another thread has begun may run its course, unless a handler waits for this one. */
void fatal_end(struct text *line)
{
    static atomic_long first;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    const long me = syscall(SYS_gettid);
    long earlier = 0;
    const bool is_first = atomic_compare_exchange_strong(&first, &earlier, me);
    const bool is_ending = exit_watch_is_another_threads() || (!is_first && earlier != me);
    for (struct timespec left = {EXIT_SECONDS, 0}; is_ending && nanosleep(&left, &left) != 0;)
        continue;
    if (is_first)
        text_write_line(line, STDERR_FILENO);
    if (is_ending)
        _exit(EXIT_FAILURE);
    exit(EXIT_FAILURE); /* NOLINT(concurrency-mt-unsafe): no other thread is exiting */
}
