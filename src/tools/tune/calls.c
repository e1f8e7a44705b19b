#include "tools/tune/calls.h"

#include "os/clock.h"
#include "tools/measure/residual.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A solve has a right-hand side for so many columns. */
enum { COLS_PER_RHS = 16 };

/* A call this short runs twice in a quick timing: the first may have kernels to load. */
static const double SHORT_SECONDS = 0.025;

static const enum task stand_in[SWEEP_KINDS] = {
    [SWEEP_FACTOR] = TASK_GETRF, [SWEEP_SOLVE] = TASK_GESV, [SWEEP_INVERT] = TASK_GEINV};

struct sample sample_of(struct tuner *tuner, enum sweep_kind kind, bool is_resident, int64_t order)
{
    return (struct sample){tuner, &tuner->current, kind, is_resident, order, .cost = INFINITY};
}

static struct problem problem_for(const struct sample *sample)
{
    return problem_of(stand_in[sample->kind], sample->tuner->type, sample->order,
                      sample->order / COLS_PER_RHS, 0);
}

double sample_flops(const struct sample *sample)
{
    const struct problem problem = problem_for(sample);
    return problem_flops(&problem);
}

void sample_label(const struct sample *sample, char label[LABEL_SIZE])
{
    snprintf(label, LABEL_SIZE, "%s n=%" PRId64 "%s", tasks[stand_in[sample->kind]].name,
             sample->order, sample->is_resident ? " resident" : "");
}

bool place_input(struct tuner *tuner, struct problem *problem)
{
    if (!buffer_place(&tuner->buffer, problem))
        return false;
    const struct view had = tuner->input.a;
    if (had.data != problem->a.data || had.type != problem->a.type || had.rows != problem->a.rows ||
        !view_is_empty(problem->b))
        problem_reset(problem);
    tuner->input = *problem;
    return true;
}

double time_in_buffer(struct tuner *tuner, struct timed_call *timed, enum panel_place panel)
{
    tuner->settings.panel = panel;
    tuner->engine->time_call(&tuner->settings, timed);
    tuner->settings.panel = PANEL_AUTO;
    if (!timed->is_resident || timed->wants_result)
        tuner->input = (struct problem){0};
    progress_draw(&tuner->progress);
    if (timed->outcome.status == STATUS_NO_MEMORY)
        return INFINITY;
    if (timed->outcome.status != STATUS_OK) {
        progress_erase(&tuner->progress);
        errx(EXIT_FAILURE, "%s", timed->outcome.detail);
    }
    return timed->seconds;
}

static double run(struct sample *sample, struct problem *problem, struct timed_call *timed)
{
    const double begin = clock_seconds();
    if (!place_input(sample->tuner, problem))
        return INFINITY;
    timed->call = engine_call(problem, 0);
    timed->tuning = sample->tuning;
    timed->is_resident = sample->is_resident;
    const double seconds = time_in_buffer(sample->tuner, timed, sample->panel);
    sample->outcome = timed->outcome;
    if (isfinite(seconds))
        sample->cost = fmin(sample->cost, clock_seconds() - begin);
    return seconds;
}

double sample_seconds(struct sample *sample)
{
    struct problem problem = problem_for(sample);
    struct timed_call timed = {0};
    const double seconds = run(sample, &problem, &timed);
    return timed.has_allocated ? fmin(seconds, run(sample, &problem, &timed)) : seconds;
}

bool sample_is_right(struct sample *sample)
{
    struct problem problem = problem_for(sample);
    struct timed_call timed = {.wants_result = true};
    return isfinite(run(sample, &problem, &timed)) && timed.outcome.info == 0 &&
           residual_ratio(&problem, SMALL_XA_MINUS_I, 0) < RESIDUAL_LIMIT;
}

static double measured_seconds(void *sample, bool is_careful)
{
    const double seconds = sample_seconds(sample);
    return !is_careful && seconds < SHORT_SECONDS ? fmin(seconds, sample_seconds(sample)) : seconds;
}

static bool is_measured_right(void *sample)
{
    return sample_is_right(sample);
}

struct measure sample_measure(struct sample *sample)
{
    return (struct measure){sample, measured_seconds, is_measured_right};
}
