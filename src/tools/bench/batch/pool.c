#include "tools/bench/batch/pool.h"

#include "routine/arguments.h"
#include "tools/bench/random.h"
#include "tools/bench/with_openblas.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The count is odd, so that a member does not always meet the same lanes of a kernel. */
enum { MOST_MEMBERS = 255, LEAST_MEMBERS = 3, MOST_BYTES = 16 << 20 };

enum { STEEP_ORDER = 32, MEASURED_MULTIPROCESSORS = 16, SPOILT_BYTE = 0x80 };

const char *family_name(int family)
{
    static const char *const names[FAMILY_COUNT + 1] = {"random", "sweep_killer", NULL};
    return names[family];
}

struct batch pool_shape(const struct batch *workload)
{
    const int64_t fitting = MOST_BYTES / (workload->a.stride + workload->b.stride);
    const int64_t count = min64(max64(fitting | 1, LEAST_MEMBERS), MOST_MEMBERS);
    return workload_resized(workload, min64(count, workload->count));
}

/* Of a unit lower triangle whose inverse nearly doubles with each of its first rows. */
static double steep_element(int64_t n, int64_t member, int64_t row, int64_t col)
{
    if (row <= col)
        return row == col;
    const double uniform = random_real(SEED_A, row, member * n + col);
    return row < STEEP_ORDER ? 0.0475 * uniform - 0.9025 : 0.5 * uniform / sqrt((double)n);
}

/* A = L U, for a steep L and an identity U whose first row is replaced by a random combination of
 * L's rows, with a tiny pivot. An unguarded inversion in a single sweep fails on it. */
static void write_sweep_killer(struct view a, int64_t member)
{
    const int64_t n = a.rows;
    double *first_row = allocated(calloc((size_t)n, sizeof *first_row)), largest = 0;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = j; i < n; i++)
            first_row[j] += random_real(SEED_PROBE, i, member) * steep_element(n, member, i, j);
        largest = fmax(largest, fabs(first_row[j]));
    }
    first_row[0] *= -1e-10;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++) {
            const double from_others = j > 0 ? steep_element(n, member, i, j) : 0;
            const double from_first = steep_element(n, member, i, 0) * -first_row[j] / largest;
            scalar_store(a.type, view_at(a, i, j), (from_first + from_others) * (1 + I));
        }
    free(first_row);
}

/* Side by side, the members of a strided series are one wide matrix. */
static void fill_series(const struct batch *batch, const struct series *series, enum seed seed)
{
    struct view all = batch_matrix(batch, series, 0);
    all.cols *= batch->count;
    fill_random(all, seed);
}

static void factor_members(void *job, int64_t begin, int64_t end)
{
    const struct batch *input = job;
    const struct lapack lapack = lapack_in(openblas_library(), input->type);
    for (int64_t k = begin; k < end; k++)
        lapack_getrf(&lapack, batch_matrix(input, &input->a, k),
                     member_integers(&input->row_pivots, k));
}

struct pool pool_create(const struct batch *workload, enum family family)
{
    struct pool pool = {.input = pool_shape(workload)};
    struct batch *input = &pool.input;
    char *block = allocated(malloc((size_t)workload_bytes(input)));
    const char *end = workload_place(input, block);
    pool.bytes = (size_t)(end - block);

    fill_series(input, &input->a, SEED_A);
    fill_series(input, &input->b, SEED_B);
    memset(input->row_pivots.data, SPOILT_BYTE, (size_t)(end - input->row_pivots.data));
    if (family == FAMILY_SWEEP_KILLER)
        for (int64_t k = 0; k < input->count; k++)
            write_sweep_killer(batch_matrix(input, &input->a, k), k);

    pool.original = *input;
    if (routine_reads_pivots(input->routine)) {
        const size_t bytes = (size_t)(input->count * input->a.stride);
        pool.original.a.data = memcpy(allocated(malloc(bytes)), block, bytes);
        openblas_parallel_for(input->count, MEASURED_MULTIPROCESSORS, factor_members, input);
    }
    return pool;
}

void pool_destroy(const struct pool *pool)
{
    if (pool->original.a.data != pool->input.a.data)
        free(pool->original.a.data);
    free(pool->input.a.data);
}
