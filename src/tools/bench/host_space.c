/* Batches in malloc memory. */
#include "tools/bench/memory_space.h"
#include "tools/measure/parallel.h"
#include "tools/measure/proc.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_AT_ONCE = 4 << 20 };

static char *block;

/* A member that is being checked takes three matrices in complex double. */
static double bytes_needed(const struct problem *batch)
{
    const struct problem sample = sample_shape(batch);
    const double scale = 3.0 * sizeof(double _Complex) / (double)batch->a.type->size;
    return problem_bytes(batch) + (4 + scale) * problem_bytes(&sample);
}

static bool open_host(struct run *run, size_t bytes)
{
    block = malloc(bytes);
    return block || run_stop(run, VERDICT_SKIPPED, "does not fit (malloc)");
}

static void close_host(struct run *run)
{
    (void)run;
    free(block);
}

static bool place(struct run *run)
{
    problem_place(&run->problem, block);
    return true;
}

static void replicate(const struct run *run, int array, int64_t begin, int64_t end)
{
    const struct problem *given = &run->inputs->given;
    for (int64_t k = begin, length = 0; k < end; k += length) {
        length = min64(end - k, given->count - k % given->count);
        memcpy(problem_at(&run->problem, array, k), problem_at(given, array, k % given->count),
               (size_t)(length * problem_stride(given, array)));
    }
}

static void replicate_members(void *run, int64_t begin, int64_t end)
{
    for (int array = 0; array < ARRAY_COUNT; array++)
        replicate(run, array, begin, end);
}

static bool restore(struct run *run)
{
    const int64_t step = ceil_div(BYTES_AT_ONCE, problem_stride(&run->problem, ARRAY_A));
    parallel_for(run->problem.count, step, replicate_members, run);
    return true;
}

void host_space_refresh(const struct run *run)
{
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (!tasks[run->problem.task].keeps_a || array == ARRAY_B || array == ARRAY_INFO)
            replicate(run, array, 0, run->problem.count);
}

static bool copy(struct run *run, void *to, const void *from, size_t bytes)
{
    (void)run;
    memcpy(to, from, bytes);
    return true;
}

static bool gather(struct run *run, const struct batch_sample *sample)
{
    if (run->result.info)
        memcpy(sample->infos, run->result.info, (size_t)run->result.count * sizeof *sample->infos);
    return sample_copy(sample, run, &sample->members, copy);
}

const struct memory_space host_space = {
    host_bytes_available, bytes_needed, open_host, close_host, place, restore, gather};
