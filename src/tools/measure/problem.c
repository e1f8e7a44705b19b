#include "tools/measure/problem.h"

#include "tools/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_ALIGNMENT = 256, IMPOSSIBLE_BYTE = 0x80 };

struct problem problem_of(enum task task, const struct scalar *type, int64_t n, int64_t nrhs,
                          int64_t extra_ld)
{
    const int64_t b_cols[] = {
        [B_NONE] = 0, [B_NRHS_COLS] = nrhs, [B_SQUARE] = n, [B_AND_C] = 2 * n};
    static double value; /* problems take turns */
    return (struct problem){.task = task,
                            .count = 1,
                            .value = &value,
                            .a = view_of(type, NULL, n, n, n + extra_ld),
                            .b = view_of(type, NULL, n, b_cols[tasks[task].b_shape], n + extra_ld)};
}

struct problem problem_batch(const struct problem *problem, int64_t count)
{
    return (struct problem){problem->task, true, count, .a = problem->a, .b = problem->b};
}

double problem_flops(const struct problem *problem)
{
    const struct task_row *row = &tasks[problem->task];
    const double n = (double)problem->a.rows, nrhs = (double)problem->b.cols;
    return n * n * (row->flops_per_n3 * n + row->flops_per_n2_nrhs * nrhs + row->flops_per_n2) *
           flops_per_term(problem->a.type) / 2;
}

int64_t problem_stride(const struct problem *problem, int array)
{
    const size_t pivots = (size_t)problem->a.rows * sizeof *problem->pivots;
    const size_t stride[ARRAY_COUNT] = {padded_bytes(problem->a), padded_bytes(problem->b), pivots,
                                        tasks[problem->task].has_col_pivots ? pivots : 0,
                                        sizeof *problem->info};
    return (int64_t)stride[array];
}

char *problem_at(const struct problem *problem, int array, int64_t member)
{
    void *const first[ARRAY_COUNT] = {problem->a.data, problem->b.data, problem->pivots,
                                      problem->col_pivots, problem->info};
    return (char *)first[array] + member * problem_stride(problem, array);
}

/* Where an array starts in the block. */
static double offset_of(const struct problem *problem, int array)
{
    const double unit = problem->is_batch ? BATCH_ALIGNMENT : 1, count = (double)problem->count;
    double bytes = 0;
    for (int earlier = 0; earlier < array; earlier++)
        bytes += unit * ceil(count * (double)problem_stride(problem, earlier) / unit);
    return bytes;
}

double problem_bytes(const struct problem *problem)
{
    return offset_of(problem, ARRAY_COUNT);
}

char *problem_place(struct problem *problem, void *block)
{
    char *start = problem->a.data = block;
    problem->b.data = start + (size_t)offset_of(problem, ARRAY_B);
    problem->pivots = (int32_t *)(start + (size_t)offset_of(problem, ARRAY_PIVOTS));
    problem->col_pivots = (int32_t *)(start + (size_t)offset_of(problem, ARRAY_COL_PIVOTS));
    problem->info = (int32_t *)(start + (size_t)offset_of(problem, ARRAY_INFO));
    return start + (size_t)problem_bytes(problem);
}

void problem_allocate(struct problem *problem)
{
    problem_place(problem, allocated(calloc(1, (size_t)problem_bytes(problem))));
}

/* Side by side, a batch's members are one wide matrix. */
void problem_reset(const struct problem *problem)
{
    struct view a = problem->a, b = problem->b;
    a.cols *= problem->count;
    b.cols *= problem->count;
    tasks[problem->task].generate(a, b);
    memset(problem->pivots, IMPOSSIBLE_BYTE,
           (size_t)((char *)(problem->info + problem->count) - (char *)problem->pivots));
    const struct task_row *row = &tasks[problem->task];
    if (row->has_value)
        scalar_store(scalar_real(a.type), problem->value, NAN);
    for (int64_t i = 0; row->is_given_factors && i < a.rows; i++) {
        problem->pivots[i] = (int32_t)(a.rows - i * 7919 % (a.rows - i));
        if (structure_is_indefinite(row->structure) && i % 3 == 1) /* a 2 x 2 block */
            problem->pivots[i - 1] = problem->pivots[i] = -problem->pivots[i];
    }
}
