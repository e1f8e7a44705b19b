/* The simulator, --steps, the tuner and the check call the engine directly, and not through luge.h.
 */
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

struct call engine_call_of(const struct problem *problem, enum routine routine)
{
    const struct task_row *task = &tasks[problem->task];
    const struct view a = problem->a;
    const bool is_product = routine_rows[routine].product;
    struct call call =
        call_shaped(routine, a.type, a.rows, a.cols, is_product ? a.cols : problem->b.cols);
    if (task->structure && !task->is_upper)
        call.uplo = UPLO_LOWER;
    call.anorm = 1;
    call_shape_operands(&call);
    if (problem->is_batch)
        call_make_batch(&call, problem->count);

    if (task->b_shape == B_AND_C)
        call.b.view = view_cols(problem->b, 0, a.cols);
    else if (call.b.access)
        call.b.view = problem->b;
    call.a.view = a;
    if (is_product)
        call.c.view = problem_c(problem);
    if (call.ipiv.access)
        call.ipiv.view.data = (char *)problem->pivots;
    if (call.result.access)
        call.result.view.data = problem->value;
    if (call.info.access)
        call.info.view.data = (char *)problem->info;
    return call;
}

struct call engine_call(const struct problem *problem, int index)
{
    assert(index < engine_call_count(problem->task));
    return engine_call_of(problem, calls[problem->task].routine[index]);
}
