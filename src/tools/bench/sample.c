#include "tools/bench/sample.h"

#include "tools/bench/inputs.h"
#include "tools/measure/lapack.h"
#include "tools/measure/parallel.h"
#include "tools/measure/random.h"
#include "tools/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Below this order a member is checked sooner than a thread starts. */
enum { THREADED_ORDER = 40 };

struct problem sample_shape(const struct problem *batch)
{
    return problem_batch(batch, min64(batch->count, MOST_SAMPLED));
}

void sample_choose(struct batch_sample *sample, const struct problem *batch)
{
    sample_free(sample);
    *sample = (struct batch_sample){sample_shape(batch), .ratio = sample->ratio};
    problem_allocate(&sample->members);
    sample->infos = allocated(calloc((size_t)batch->count, sizeof *sample->infos));

    /* One from each of as many equal stretches. */
    const int64_t count = sample->members.count;
    for (int64_t i = 1; i < count; i++) {
        const int64_t begin = i * batch->count / count, end = (i + 1) * batch->count / count;
        const double fraction = (random_real(SEED_PROBE, i, batch->a.rows) + 1) / 2;
        sample->index[i] = begin + (int64_t)(fraction * (double)(end - begin));
    }
    sample->index[count - 1] = batch->count - 1;
}

void sample_free(const struct batch_sample *sample)
{
    free(sample->members.a.data);
    free(sample->infos);
    free(sample->passed);
}

bool sample_copy(const struct batch_sample *sample, struct run *run, const struct problem *to,
                 bool (*copy)(struct run *, void *, const void *, size_t))
{
    for (int array = 0; array < ARRAY_INFO; array++) {
        const size_t bytes = (size_t)problem_stride(&run->result, array);
        for (int64_t i = 0; i < to->count && bytes > 0; i++)
            if (!copy(run, problem_at(to, array, i),
                      problem_at(&run->result, array, sample->index[i]), bytes))
                return false;
    }
    return true;
}

struct check {
    const struct batch_sample *sample;
    const struct run *run;
    enum inverse_side side;
    double ratio[MOST_SAMPLED];
};

static void check_members(void *job, int64_t begin, int64_t end)
{
    struct check *check = job;
    for (int64_t i = begin; i < end; i++) {
        struct problem original = check->run->inputs->original, result = check->sample->members;
        result.task = check->run->result.task;
        problem_advance(&original, check->sample->index[i] % original.count);
        problem_advance(&result, i);
        check->ratio[i] = member_ratio(&original, &result, check->side);
    }
}

static double worst_ratio(const struct batch_sample *sample, const struct run *run,
                          enum inverse_side side)
{
    const int64_t count = sample->members.count;
    struct check check = {sample, run, side, {0}};
    const int threads = openblas_share_cores(count);
    parallel_for(count, sample->members.a.rows < THREADED_ORDER ? count : 1, check_members, &check);
    openblas_restore_threads(threads);
    double worst = 0;
    for (int64_t i = 0; i < count; i++)
        worst = fmax(worst, check.ratio[i]);
    return worst;
}

static bool is_input(const struct batch_sample *sample, const struct problem *given)
{
    for (int64_t i = 0; i < sample->members.count; i++)
        if (memcmp(problem_at(&sample->members, ARRAY_A, i),
                   problem_at(given, ARRAY_A, sample->index[i] % given->count),
                   padded_bytes(given->a)) != 0)
            return false;
    return true;
}

static bool are_members_right(struct batch_sample *sample, const struct run *run)
{
    if (run->implementation->is_copy)
        return is_input(sample, &run->inputs->given);
    const enum inverse_side side = run->implementation->inverse_side;
    double ratio = worst_ratio(sample, run, side);
    if (ratio >= RESIDUAL_LIMIT && side != SMALL_XA_MINUS_I) /* LAPACK's side will do too */
        ratio = fmin(ratio, worst_ratio(sample, run, SMALL_XA_MINUS_I));
    sample->ratio = fmax(sample->ratio, ratio);
    return ratio < RESIDUAL_LIMIT;
}

bool sample_check(struct batch_sample *sample, struct run *run)
{
    for (int64_t k = 0; run->result.info && k < run->result.count; k++)
        if (sample->infos[k] != 0)
            return run_stop(run, VERDICT_FAILED, "INFO is %d for member %" PRId64, sample->infos[k],
                            k);
    const char *found = sample->members.a.data;
    const size_t bytes = (size_t)problem_bytes(&sample->members);
    if (sample->passed && memcmp(sample->passed, found, bytes) == 0)
        return true;
    if (!are_members_right(sample, run))
        return run_stop(run, VERDICT_FAILED, "wrong result");
    sample->passed = memcpy(allocated(realloc(sample->passed, bytes)), found, bytes);
    return true;
}
