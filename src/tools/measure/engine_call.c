/* The simulator, --steps and the tuner call the engine directly, and not through luge.h. */
#include "routine/call.h"
#include "tools/measure/problem.h"

static const struct {
    int count;
    enum routine routine[MOST_CALLS_IN_TASK];
} calls[TASK_COUNT] = {
    [TASK_GETRF] = {1, {ROUTINE_GETRF}},
    [TASK_GETRF_GETRI] = {2, {ROUTINE_GETRF, ROUTINE_GETRI}},
    [TASK_GEINV] = {1, {ROUTINE_GEINV}},
    [TASK_GESV] = {1, {ROUTINE_GESV}},
    [TASK_GESV_IDENTITY] = {1, {ROUTINE_GESV}},
};

int engine_call_count(enum task task)
{
    return calls[task].count;
}

struct call engine_call(const struct problem *problem, int index)
{
    assert(index < engine_call_count(problem->task));
    return call_of(calls[problem->task].routine[index], problem->a, problem->b, problem->pivots);
}
