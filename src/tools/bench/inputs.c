#include "tools/bench/inputs.h"

#include "tools/measure/lapack.h"
#include "tools/measure/random.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The count is odd, so that a member does not always meet the same lanes of a kernel. */
enum { MOST_MEMBERS = 255, LEAST_MEMBERS = 3, MOST_BYTES = 16 << 20 };

enum { STEEP_ORDER = 32 };

const char *const family_names[] = {"random", "sweep_killer", NULL};

struct problem inputs_shape(const struct problem *batch)
{
    const int64_t fitting = MOST_BYTES / (int64_t)(padded_bytes(batch->a) + padded_bytes(batch->b));
    const int64_t count = min64(max64(fitting | 1, LEAST_MEMBERS), MOST_MEMBERS);
    return problem_batch(batch, min64(count, batch->count));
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

struct inputs inputs_create(const struct problem *batch, enum family family)
{
    struct problem given = inputs_shape(batch);
    problem_allocate(&given);
    problem_reset(&given);
    if (family == FAMILY_SWEEP_KILLER)
        for (struct problem rest = given; rest.count > 0; problem_advance(&rest, 1))
            write_sweep_killer(rest.a, given.count - rest.count);

    struct inputs inputs = {given, given};
    if (tasks[batch->task].prepared_by) {
        const size_t bytes = (size_t)given.count * padded_bytes(given.a);
        inputs.original.a.data = memcpy(allocated(malloc(bytes)), given.a.data, bytes);
        const int threads = openblas_share_cores(given.count);
        lapack_prepare(openblas_library(), &given);
        openblas_restore_threads(threads);
    }
    return inputs;
}

void inputs_free(const struct inputs *inputs)
{
    if (inputs->original.a.data != inputs->given.a.data)
        free(inputs->original.a.data);
    free(inputs->given.a.data);
}
