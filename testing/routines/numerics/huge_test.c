/* A system with more than 2^31 elements, or of TEST_HUGE_ORDER. It takes 8 n^2 bytes.
 * A is a function of its indices and is never stored twice, and every check costs O(n^2). */
#include "base/text.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/ratios.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 16, LEAST_HUGE_ORDER = 46341 };

struct system {
    int64_t n;
    double *lu, *x;
    double *ax, *ux, *lux, *row_norms; /* these start as zero */
};

/* One thread's rows. */
struct part {
    const struct system *system;
    int64_t begin, end;
};

/* Column n is the right-hand side. */
static double element(int64_t row, int64_t col)
{
    uint64_t state = (uint64_t)col << 32 | (uint64_t)row;
    return random_uniform(&state, -1, 1);
}

static void *generate(void *argument)
{
    const struct part *part = argument;
    const struct system *s = part->system;
    /* By columns instead, so that no two threads fault the same page. */
    for (int64_t j = part->begin; j < part->end; j++) {
        s->x[j] = element(j, s->n);
        for (int64_t i = 0; i < s->n; i++)
            s->lu[i + j * s->n] = element(i, j);
    }
    return NULL;
}

static void *multiply_by_a_and_u(void *argument)
{
    const struct part *part = argument;
    const struct system *s = part->system;
    for (int64_t j = 0; j < s->n; j++) {
        for (int64_t i = part->begin; i < part->end; i++) {
            const double a = element(i, j);
            s->ax[i] += a * s->x[j];
            s->row_norms[i] += fabs(a);
        }
        for (int64_t i = part->begin; i < min64(part->end, j + 1); i++)
            s->ux[i] += s->lu[i + j * s->n] * s->x[j];
    }
    return NULL;
}

static void *multiply_by_l(void *argument)
{
    const struct part *part = argument;
    const struct system *s = part->system;
    for (int64_t j = 0; j < part->end; j++)
        for (int64_t i = max64(part->begin, j); i < part->end; i++)
            s->lux[i] += (i == j ? 1 : s->lu[i + j * s->n]) * s->ux[j];
    return NULL;
}

static void in_parallel(void *(*work)(void *), const struct system *system)
{
    pthread_t threads[THREADS];
    struct part parts[THREADS];
    for (int t = 0; t < THREADS; t++) {
        parts[t] = (struct part){system, system->n * t / THREADS, system->n * (t + 1) / THREADS};
        if (pthread_create(&threads[t], NULL, work, &parts[t]) != 0)
            abort();
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
}

/* Both ratios are in the maximum norm, and in units of n |A| |x| eps like that of the factors. */
static void check_residuals(const struct system *s, const int32_t *pivots)
{
    in_parallel(multiply_by_a_and_u, s);
    in_parallel(multiply_by_l, s);
    double a_norm = 0, x_norm = 0, solution_error = 0, factor_error = 0;
    for (int64_t i = 0; i < s->n; i++) {
        a_norm = fmax(a_norm, s->row_norms[i]);
        x_norm = ratio_worst(x_norm, fabs(s->x[i]));
        solution_error = ratio_worst(solution_error, fabs(s->ax[i] - element(i, s->n)));
    }
    const struct scalar *type = &scalars[PRECISION_D];
    matrix_swap_rows(view_of(type, s->ax, s->n, 1, s->n), pivots, s->n);
    for (int64_t i = 0; i < s->n; i++)
        factor_error = ratio_worst(factor_error, fabs(s->ax[i] - s->lux[i]));

    const double unit = (double)s->n * a_norm * x_norm * type->epsilon;
    tap_note("A x - b scores %.2g, and P A x - L U x %.2g", solution_error / unit,
             factor_error / unit);
    expect(solution_error / unit < RATIO_LIMIT, "the solution is wrong");
    expect(factor_error / unit < RATIO_LIMIT, "the factors are wrong");
}

static void test_huge_system(const struct backend *backend, int64_t n)
{
    double *vectors = allocate(5 * n, sizeof(double));
    int32_t *pivots = allocate(n, sizeof *pivots);
    const struct system system = {
        n,
        allocate(n * n, sizeof(double)),
        vectors,
        vectors + n,
        vectors + 2 * n,
        vectors + 3 * n,
        vectors + 4 * n,
    };
    in_parallel(generate, &system);

    const struct route route = {.devices = backend->is_gpu ? "0" : "host"};
    luge_context *context = route_context(&route);
    const int info = LIBRARY_FUNCTION(luge_dgesv)(context, n, 1, system.lu, n, pivots, system.x, n);
    context_destroy(context);

    expect_about("dgesv");
    expect(call_log_count_offloaded() == 1, "not offloaded");
    if (expect(info == 0, "INFO is %d", info) &&
        expect(pivots_in_range(pivots, n, n), "a pivot is out of range"))
        check_residuals(&system, pivots);
    verdict("dgesv of order %" PRId64 ", %s", n, route_name(&route));
    free(system.lu);
    free(vectors);
    free(pivots);
}

static int64_t available_bytes(void)
{
    char line[128];
    struct word rest = {0};
    FILE *file = fopen("/proc/meminfo", "re");
    while (file && fgets(line, sizeof line, file)) {
        rest = word_trimmed(line);
        if (word_take(&rest, "MemAvailable:"))
            break;
    }
    if (file)
        fclose(file);
    int64_t kibibytes = 0;
    word_skip_blanks(&rest);
    word_take_integer(&rest, INT64_MAX >> 10, &kibibytes);
    return kibibytes << 10;
}

/* Room for the matrix, and as much again for a copy and everything else. */
static void test_if_possible(const struct backend *backend)
{
    const int64_t asked = test_number("TEST_HUGE_ORDER", 0), n = asked ? asked : LEAST_HUGE_ORDER;
    if (!backend->is_gpu && !(asked && test_variable("TEST_BACKEND", NULL)))
        tap_skip("a huge system on host devices", "it would take hours");
    else if (!asked && available_bytes() < 2 * n * n * (int64_t)sizeof(double))
        tap_skip("a huge system", "less than 32 GiB of host memory is available");
    else
        test_huge_system(backend, n);
}

int main(void)
{
    run_on_backends("a huge system", test_if_possible);
    return tap_finish();
}
