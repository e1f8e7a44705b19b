/* Every routine scores under 30 on every family of matrices, however the work is divided. */
#include "testing/routines/numerics/accuracy.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/ratios.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>

enum memory { IN_CORE, CAPPED };

/* Of precisions and families. The last two are ONE_FAMILY_EACH for half of the precisions. */
enum coverage { ALL_PAIRS, ONE_FAMILY_EACH, ONLY_SINGLES, ONLY_DOUBLES };

struct row {
    int devices, n, block, threads;
    enum memory memory;
    enum coverage coverage;
};

/* bad_l bites from a block of 32 up. A capped row is too large for its devices in any precision.
 * Rows are sorted by devices because changing them is slow, and end with a row of none. */
static const struct row host_rows[] = {
    {1, 1, 1, 1, IN_CORE, ALL_PAIRS},
    {1, 67, 100, 3, IN_CORE, ALL_PAIRS},
    {1, 97, 32, 1, IN_CORE, ALL_PAIRS},
    {1, 601, 0, 3, IN_CORE, ONE_FAMILY_EACH},
    {1, 187, 8, 1, CAPPED, ALL_PAIRS},
    {1, 331, 32, 3, CAPPED, ALL_PAIRS},
    {2, 2, 1, 3, IN_CORE, ALL_PAIRS},
    {2, 37, 1, 1, IN_CORE, ALL_PAIRS},
    {2, 128, 32, 3, IN_CORE, ALL_PAIRS},
    {2, 391, 160, 3, IN_CORE, ONE_FAMILY_EACH},
    {2, 259, 7, 1, CAPPED, ALL_PAIRS},
    {3, 41, 2, 3, IN_CORE, ALL_PAIRS},
    {3, 65, 64, 1, IN_CORE, ALL_PAIRS},
    {3, 199, 33, 3, IN_CORE, ALL_PAIRS},
    {3, 290, 4, 3, CAPPED, ONE_FAMILY_EACH},
    {4, 33, 4096, 1, IN_CORE, ALL_PAIRS},
    {4, 95, 7, 1, IN_CORE, ALL_PAIRS},
    {4, 233, 48, 3, IN_CORE, ALL_PAIRS},
    {4, 451, 9, 1, CAPPED, ONE_FAMILY_EACH},
    {5, 131, 16, 3, IN_CORE, ALL_PAIRS},
    {6, 110, 40, 1, IN_CORE, ALL_PAIRS},
    {7, 73, 5, 3, IN_CORE, ALL_PAIRS},
    {8, 19, 1, 3, IN_CORE, ALL_PAIRS},
    {8, 101, 6, 1, IN_CORE, ALL_PAIRS},
    {8, 301, 32, 3, IN_CORE, ONE_FAMILY_EACH},
    {8, 563, 5, 1, CAPPED, ONE_FAMILY_EACH},
    {0},
};

static const struct row gpu_rows[] = {
    {1, 1, 1, 1, IN_CORE, ONE_FAMILY_EACH}, {1, 67, 100, 3, IN_CORE, ALL_PAIRS},
    {1, 97, 32, 1, IN_CORE, ALL_PAIRS},     {1, 331, 32, 3, CAPPED, ONE_FAMILY_EACH},
    {1, 1501, 0, 0, IN_CORE, ONLY_DOUBLES}, {3, 13, 1, 1, IN_CORE, ONE_FAMILY_EACH},
    {3, 199, 33, 3, IN_CORE, ALL_PAIRS},    {4, 95, 7, 1, IN_CORE, ONE_FAMILY_EACH},
    {4, 233, 48, 3, IN_CORE, ALL_PAIRS},    {4, 619, 16, 3, CAPPED, ONE_FAMILY_EACH},
    {4, 1283, 0, 0, IN_CORE, ONLY_SINGLES}, {0},
};

static const enum family families[PRECISION_COUNT] = {FAMILY_RANDOM, FAMILY_SMOOTH_KERNEL,
                                                      FAMILY_BAD_L, FAMILY_SWEEP_KILLER};

static void list_devices(char *list, size_t size, const char *device, int count)
{
    for (int i = 0, length = 0; i < count; i++)
        length += snprintf(list + length, size - (size_t)length, "%s%s", i ? "," : "", device);
}

static void test_row(const struct backend *backend, const struct row *row, int number)
{
    char devices[64];
    list_devices(devices, sizeof devices, backend->is_gpu ? "0" : "host", row->devices);
    struct route route = {
        .devices = devices,
        .block = row->block,
        .threads = row->threads,
        .capped = row->memory == CAPPED,
        .placement.guard = number % 2 ? GUARD_PACKED : GUARD_PADDED,
    };
    const int first_seed = (int)test_number("TEST_SEED", 0) * 1000 + number * 16;
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        if (row->coverage == (scalars[precision].is_double ? ONLY_SINGLES : ONLY_DOUBLES))
            continue;
        static const char *const panels[] = {"cpu", "gpu", "cpu", "auto", "gpu"};
        route.panel = panels[(number + precision) % 5];
        double worst = 0;
        for (int i = 0; i < (row->coverage == ALL_PAIRS ? PRECISION_COUNT : 1); i++) {
            const enum family family = families[(number + precision + i) % PRECISION_COUNT];
            route.schedule = first_seed + precision * PRECISION_COUNT + i;
            worst = ratio_worst(worst, check_accuracy(&route, family, &scalars[precision], row->n));
        }
        verdict("%c, n = %d, %s: worst ratio %.2g", scalars[precision].letter, row->n,
                route_name(&route), worst);
    }
}

/* The largest |P A - L U| / (n eps |L| |U|) of any element. It overwrites A. */
static double componentwise_ratio(struct view a, struct view lu, const int32_t *ipiv)
{
    const int64_t n = a.rows;
    double worst = 0;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < n; i++) {
            double complex rest = matrix_get(a, ipiv[i] - 1, j);
            matrix_set(a, ipiv[i] - 1, j, matrix_get(a, i, j));
            double size = 0;
            for (int64_t k = 0; k <= min64(i, j); k++) {
                const double complex term =
                    (k == i ? 1 : matrix_get(lu, i, k)) * matrix_get(lu, k, j);
                rest -= term;
                size += fabs(creal(term)) + fabs(cimag(term));
            }
            worst = ratio_worst(worst, cabs(rest) / ((double)n * a.type->epsilon * size));
        }
    }
    return worst;
}

/* A norm would hide errors in the small rows and columns, which fixed-point products can make. */
static void test_bad_scaling(const struct route *route, const struct scalar *type, int most_bits)
{
    enum { N = 130 };
    const struct view a = family_matrix(FAMILY_RANDOM, type, N, N, next_seed());
    const struct arrays given =
        arrays_create((struct shape){ROUTINE_GETRF, type, N, N, .count = 1});
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            matrix_set(a, i, j,
                       matrix_get(a, i, j) * exp2(i * 37 % most_bits - j * 61 % most_bits));
    matrix_copy(all_members(&given, OPERAND_A), a);
    const struct arrays result = route_call(route, &given);
    const double ratio = componentwise_ratio(a, all_members(&result, OPERAND_A),
                                             (int32_t *)all_members(&result, OPERAND_IPIV).data);
    expect(ratio < RATIO_LIMIT, "the factors are inaccurate");
    verdict("%c, rows and columns scaled by up to 2^%d: worst element's ratio %.2g", type->letter,
            most_bits, ratio);
    matrix_free(a);
    arrays_free(&given);
    arrays_free(&result);
}

static void test_table(const struct backend *backend)
{
    if (!backend->is_gpu)
        matrix_use_one_thread();
    const struct row *rows = backend->is_gpu ? gpu_rows : host_rows;
    const int64_t largest_order = test_number("TEST_LARGEST_ORDER", INT64_MAX);
    for (int number = 0; rows[number].devices > 0; number++) {
        if (rows[number].n <= largest_order)
            test_row(backend, &rows[number], number);
        else
            tap_check(true, "n = %d # SKIP above TEST_LARGEST_ORDER", rows[number].n);
    }
    test_methods(&backend->environment);
    const struct route one = {.devices = backend->is_gpu ? "0" : "host", .block = 32};
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (int bits = 10; bits <= (type->is_double ? 270 : 30); bits *= 3)
            test_bad_scaling(&one, type, bits);
    const int64_t n = backend->is_gpu ? 2048 : 700;
    for (int precision = 0; precision < PRECISION_COUNT && n <= largest_order; precision++) {
        char devices[64];
        list_devices(devices, sizeof devices, backend->is_gpu ? "0" : "host", 1 + precision % 3);
        test_inverse_check(&(struct route){.devices = devices}, &scalars[precision], n);
    }
}

int main(void)
{
    run_on_backends("accuracy", test_table);
    return tap_finish();
}
