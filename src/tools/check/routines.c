/* Runs a routine of each family, and checks its result as the benchmark does. */
#include "model/offload.h"
#include "os/clock.h"
#include "tools/check/check.h"
#include "tools/measure/lapack.h"
#include "tools/measure/residual.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The first run also loads kernels and allocates. */
enum { RUNS = 2, COLS_PER_RHS = 64, MEMBER_ORDER = 32 };

static const struct family {
    enum task task;
    enum routine routine;
    enum precision precision;
    bool is_batch;
} families[] = {
    {TASK_GETRF, ROUTINE_GETRF, PRECISION_D, false}, {TASK_GESV, ROUTINE_GESV, PRECISION_S, false},
    {TASK_GEINV, ROUTINE_GEINV, PRECISION_D, false}, {TASK_POSV, ROUTINE_POSV, PRECISION_Z, false},
    {TASK_SYSV, ROUTINE_SYSV, PRECISION_D, false},   {TASK_TRSM, ROUTINE_TRSM, PRECISION_D, false},
    {TASK_GECON, ROUTINE_GECON, PRECISION_D, false}, {TASK_GEMM, ROUTINE_GEMM, PRECISION_C, false},
    {TASK_GETRF, ROUTINE_GETRF, PRECISION_D, true},
};

/* A batch has enough members to give each device some. */
static struct problem begin_problem(const struct subject *subject, const struct family *family)
{
    const struct scalar *type = &scalars[family->precision];
    const int64_t n = family->is_batch ? MEMBER_ORDER : subject->order;
    const struct problem problem = problem_of(family->task, type, n, n / COLS_PER_RHS, 0);
    const char *name = tasks[family->task].name;
    if (!family->is_batch) {
        report_step("%c%s n=%" PRId64, type->letter, name, n);
        return problem;
    }
    const int64_t count = subject->order / 2 * subject->node.devices;
    report_step("%c%s_batch %" PRId64 " of n=%" PRId64, type->letter, name, count, n);
    return problem_batch(&problem, count);
}

static double worst_member(struct problem result)
{
    struct problem original = result;
    problem_allocate(&original);
    problem_reset(&original);
    void *block = original.a.data;
    double worst = 0;
    for (; result.count > 0; problem_advance(&result, 1), problem_advance(&original, 1))
        worst = *result.info == 0 ? fmax(worst, member_ratio(&original, &result, SMALL_XA_MINUS_I))
                                  : INFINITY;
    free(block);
    return worst;
}

static double residual_of(const struct problem *problem, const struct outcome *outcome, int run)
{
    if (outcome->info != 0 || outcome->declines)
        return INFINITY;
    return problem->is_batch ? worst_member(*problem)
                             : residual_ratio(problem, SMALL_XA_MINUS_I, run);
}

/* By the model that decides whether to offload, for these cards. */
static double expected_seconds(const struct subject *subject, const struct call *call)
{
    struct offload_rates rates = offload_rates_assumed();
    offload_rates_learn(&rates, &subject->node);
    return offload_device_seconds(call, &subject->settings, &rates);
}

static bool check_family(const struct subject *subject, const struct family *family,
                         struct buffer *buffer)
{
    struct problem problem = begin_problem(subject, family);
    if (!buffer_place(buffer, &problem))
        return report_fault(FAULT_NO_MEMORY, "out of host memory");
    const struct call call = engine_call_of(&problem, family->routine);
    double seconds = INFINITY, worst = 0;
    for (int run = 0; run < RUNS; run++) {
        problem_reset(&problem);
        struct outcome outcome;
        const double begin = clock_seconds();
        subject->engine->run(&call, &subject->settings, &outcome);
        seconds = fmin(seconds, clock_seconds() - begin);
        if (outcome.status != STATUS_OK)
            return report_status(outcome.status, outcome.detail);
        if (outcome.devices < subject->node.devices)
            return report_fault(FAULT_NO_MEMORY, "only %d of the %d devices had room for it",
                                outcome.devices, subject->node.devices);
        const double residual = residual_of(&problem, &outcome, run);
        if (!(residual < RESIDUAL_LIMIT))
            return report_fault(FAULT_WRONG_RESULT,
                                "the result is wrong: its residual is %.3g, and the limit %.0f",
                                residual, RESIDUAL_LIMIT);
        worst = fmax(worst, residual);
    }
    const double flops = (double)problem.count * problem_flops(&problem);
    report_rate(flops / seconds, flops / expected_seconds(subject, &call), "GFLOP/s", worst);
    return true;
}

bool check_routines(const struct subject *subject, struct buffer *buffer)
{
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        const struct task_row *task = &tasks[families[i].task];
        if (structure_is_indefinite(task->structure) && subject->node.devices > 1)
            continue; /* Bunch-Kaufman takes one device */
        if (task->has_value && !openblas_is_loaded())
            printf("  %s is left out: its check needs OpenBLAS, which did not load\n", task->name);
        else if (!check_family(subject, &families[i], buffer))
            return false;
    }
    return true;
}
