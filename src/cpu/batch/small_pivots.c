#include "cpu/batch/small_pivots.h"

#include "base/square_root.h"
#include "cpu/batch/batch_pool.h"

#include <math.h>
#include <stdatomic.h>

enum { RUN_BYTES = 128 << 10 };
static const double BYTES_PER_SECOND = 8e9; /* that one core gets through */

struct job {
    const struct call *batch;
    double least; /* of a pivot, against the rest of its column of U */
    _Atomic int64_t next;
};

/* The sum of |re| + |im| over so many elements, a number of components apart. */
__attribute__((always_inline)) static inline double
size_of(bool is_double, int components, const char *x, int64_t count, int64_t step)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        for (int64_t at = i * step; at < i * step + components; at++)
            sum += is_double ? fabs(((const double *)x)[at]) : fabsf(((const float *)x)[at]);
    return sum;
}

__attribute__((always_inline)) static inline int32_t
first_small_pivot(bool is_double, int components, struct view u, double least)
{
    const int64_t step = view_row_step(u) * components;
    for (int64_t j = 1; j < min64(u.rows, u.cols); j++)
        if (size_of(is_double, components, view_at(u, j, j), 1, step) <=
            least * size_of(is_double, components, view_at(u, 0, j), j, step))
            return (int32_t)j + 1;
    return 0;
}

static int32_t check_member(const struct job *job, struct view a)
{
    const struct view u = job->batch->uplo == UPLO_LOWER ? view_transposed(a) : a;
    if (a.type->components == 1)
        return a.type->is_double ? first_small_pivot(true, 1, u, job->least)
                                 : first_small_pivot(false, 1, u, job->least);
    return a.type->is_double ? first_small_pivot(true, 2, u, job->least)
                             : first_small_pivot(false, 2, u, job->least);
}

static void take_runs(void *context, int part, void *scratch)
{
    (void)part;
    (void)scratch;
    struct job *job = context;
    const struct call *batch = job->batch;
    const int64_t run = ceil_div(RUN_BYTES, view_bytes(batch->a.view));
    for (int64_t first = 0; (first = atomic_fetch_add(&job->next, run)) < batch->count;) {
        for (int64_t k = first; k < min64(batch->count, first + run); k++) {
            int32_t *info = operand_integers(&batch->info, k);
            *info = *info != 0 ? *info : check_member(job, operand_member(&batch->a, k));
        }
    }
}

/* The bound is eps^(3/4), since earlier pivots magnify the rounding. Cholesky's pivots are roots.
 */
void batch_fail_small_pivots(const struct call *batch, int threads)
{
    const double root = square_root(batch->type->epsilon), least = root * square_root(root);
    struct job job = {batch, call_row(batch)->structure ? square_root(least) : least, 0};
    const double seconds =
        (double)batch->count * (double)view_bytes(batch->a.view) / BYTES_PER_SECOND;
    batch_pool_share(take_runs, &job, seconds, threads);
}
