#include "tools/bench/memory_watch.h"

#include "tools/bench/gpu.h"
#include "tools/measure/proc.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { SAMPLE_MICROSECONDS = 5000 };

static void sample(struct memory_use *peak)
{
    peak->device = fmax(peak->device, gpu_bytes_in_use());
    peak->host = fmax(peak->host, host_bytes_in_use());
}

static void *keep_sampling(void *argument)
{
    struct memory_watch *watch = argument;
    while (!atomic_load(&watch->is_over)) {
        sample(&watch->peak);
        usleep(SAMPLE_MICROSECONDS);
    }
    return NULL;
}

void memory_watch_start(struct memory_watch *watch)
{
    watch->peak = (struct memory_use){NAN, NAN};
    atomic_init(&watch->is_over, false);
    if (pthread_create(&watch->thread, NULL, keep_sampling, watch) != 0)
        errx(EXIT_FAILURE, "cannot start a thread to watch memory");
}

struct memory_use memory_watch_stop(struct memory_watch *watch)
{
    atomic_store(&watch->is_over, true);
    pthread_join(watch->thread, NULL);
    sample(&watch->peak);
    return watch->peak;
}
