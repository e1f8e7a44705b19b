#include "tools/bench/problem.h"

#include "routine/call.h"
#include "tools/bench/random.h"

#include <string.h>

const char *task_name(enum task task)
{
    static const char *const names[TASK_COUNT] = {"getrf", "getrf+getri", "geinv", "gesv",
                                                  "gesv-identity"};
    return names[task];
}

struct problem problem_of(enum task task, const struct scalar *type, int64_t n, int64_t nrhs,
                          int64_t extra_ld)
{
    const int64_t b_cols[TASK_COUNT] = {[TASK_GESV] = nrhs, [TASK_GESV_IDENTITY] = n};
    return (struct problem){.task = task,
                            .a = view_of(type, NULL, n, n, n + extra_ld),
                            .b = view_of(type, NULL, n, b_cols[task], n + extra_ld)};
}

size_t problem_bytes(const struct problem *problem)
{
    return padded_bytes(problem->a) + padded_bytes(problem->b) +
           (size_t)problem->a.rows * sizeof *problem->pivots;
}

void problem_place(struct problem *problem, void *block)
{
    problem->a.data = block;
    problem->b.data = problem->a.data + padded_bytes(problem->a);
    problem->pivots = (int32_t *)(problem->b.data + padded_bytes(problem->b));
}

void problem_reset(const struct problem *problem)
{
    fill_random(problem->a, SEED_A);
    if (problem->task == TASK_GESV_IDENTITY)
        fill_identity(problem->b);
    else
        fill_random(problem->b, SEED_B);
    memset(problem->pivots, 0, (size_t)problem->a.rows * sizeof *problem->pivots);
}

double problem_flops(const struct problem *problem)
{
    static const enum routine counted_as[TASK_COUNT] = {
        [TASK_GETRF] = ROUTINE_GETRF,         [TASK_GETRF_GETRI] = ROUTINE_GEINV,
        [TASK_GEINV] = ROUTINE_GEINV,         [TASK_GESV] = ROUTINE_GESV,
        [TASK_GESV_IDENTITY] = ROUTINE_GEINV,
    };
    const struct call call = call_of(counted_as[problem->task], problem->a, problem->b, NULL);
    return call_flops(&call);
}
