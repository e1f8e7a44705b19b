/* Symmetric matrices that are hard to solve, and a triangle that must not be touched. */
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/support/symmetric.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <complex.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum kind { SMOOTH_KERNEL, SADDLE_POINT, ZERO_DIAGONAL, SPLINE, KINDS };

/* The kernel's nugget only just keeps it definite. A spline's points are bordered by a polynomial.
 */
static double complex element(enum kind kind, struct view random, int64_t i, int64_t j)
{
    const int64_t n = random.rows;
    const double distance = (double)(i - j) / (double)n;
    if (kind == SMOOTH_KERNEL)
        return exp(-50 * distance * distance) + (i == j) * 4 * (double)n * random.type->epsilon;
    if (kind == SPLINE)
        return j >= n - 2   ? 0
               : i >= n - 2 ? (i == n - 1 ? 1 : (double)j / (double)n)
                            : distance * distance * distance;
    if (kind == ZERO_DIAGONAL)
        return i == j ? 0 : matrix_get(random, i, j);
    return j >= 2 * n / 3 ? 0 : i >= 2 * n / 3 ? matrix_get(random, i, j) : (i == j) * 1e-3;
}

/* Quarter turns of the rows and columns make it complex without rounding. */
static struct original hard_original(enum kind kind, enum routine routine,
                                     const struct scalar *type, int64_t n)
{
    static const char *const names[KINDS] = {"kernel", "saddle point", "zero diagonal", "spline"};
    static const double complex turns[] = {1, I, -1, -I};
    const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, next_seed());
    const bool is_hermitian = test_rows[routine].structure != STRUCTURE_SYMMETRIC;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = j; i < n; i++) {
            const int64_t turn = type->components == 1 ? 0 : is_hermitian ? i - j : i + j;
            const double complex x = element(kind, a, i, j) * turns[turn % 4];
            matrix_set(a, i, j, x);
            matrix_set(a, j, i, is_hermitian ? conj(x) : x);
        }
    }
    return (struct original){names[kind], a, .is_symmetric = true};
}

/* LAPACK's own inverse can pass the limit on such matrices. Then three times its ratio will do. */
static void check_inverse(const struct route *route, struct problem problem)
{
    const struct arrays ours = route_call(route, &problem.given);
    reference(ours.shape.routine, &problem.given, 0);
    const double ratio = symmetric_inverse_ratio(problem.originals->a, &ours, 0),
                 lapacks = symmetric_inverse_ratio(problem.originals->a, &problem.given, 0);
    expect(ratio < fmax(RATIO_LIMIT, 3 * lapacks), "%s: I - X A scores %.3g, and LAPACK's %.3g",
           problem.originals->name, ratio, lapacks);
    arrays_free(&ours);
    problem_free(&problem);
}

static void check_hard(const struct route *route, enum routine routine, const struct scalar *type,
                       int64_t n)
{
    for (enum kind kind = 0; kind < (is_indefinite(routine) ? KINDS : 1); kind++) {
        const struct original original = hard_original(kind, routine, type, n);
        const struct problem problem =
            problem_from(next_shape(routine, type, n, 1), &original, 1, next_seed());
        if (test_rows[routine].verify == verify_symmetric_inverse)
            check_inverse(route, problem);
        else
            route_check(route, problem);
    }
}

static void test_hard(struct route route, int64_t n)
{
    for (enum routine routine = ROUTINE_POTRF; next_routine(&routine, ENTRY_NATIVE); routine++)
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (has_precision(routine, type) && !test_rows[routine].stays_on_cpu &&
                !(route.capped && is_indefinite(routine)))
                check_hard(&route, routine, type, n);
    verdict("hard matrices of order %d: %s, worst ratio %.2g", (int)n, route_name(&route),
            take_worst_ratio());
}

/* Each column has two pages, and those wholly in the other triangle cannot be read. */
static void test_other_triangle(const struct route *route, enum uplo uplo)
{
    const struct scalar *type = &scalars[PRECISION_Z];
    const int64_t page = sysconf(_SC_PAGESIZE), run = page / (int64_t)type->size, n = run + 20;
    const size_t bytes = (size_t)(2 * page * n);
    struct shape shape = {ROUTINE_HESV, type, n, n, 1, 2, .options.uplo = uplo};
    struct arrays arrays = arrays_create(shape);
    const struct view own = arrays.of[OPERAND_A].view;
    const struct view a = arrays.of[OPERAND_A].view =
        view_of(type, mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                n, n, 2 * run);
    for (int64_t j = 0; j < n; j++) {
        matrix_set(a, j, j, 4);
        if ((j < run) == (uplo == UPLO_UPPER))
            mprotect(view_at(a, j < run ? run : 0, j), (size_t)page, PROT_NONE);
    }
    static const enum routine routines[] = {ROUTINE_HESV, ROUTINE_HETRS, ROUTINE_HETRI,
                                            ROUTINE_POSV, ROUTINE_POTRS, ROUTINE_POTRI};
    luge_context *context = route_context(route);
    for (int r = 0; r < COUNT_OF(routines); r++) {
        arrays.shape.routine = routines[r];
        expect(enter(ENTRY_NATIVE, context, &arrays) == 0, "an error");
    }
    expect(expect_route_taken(route) == COUNT_OF(routines) && matrix_get(a, n - 1, n - 1) == 4,
           "inverting twice does not give A");
    context_destroy(context);
    munmap(a.data, bytes);
    arrays.of[OPERAND_A].view = own;
    arrays_free(&arrays);
    verdict("nothing is read outside triangle %c", "GUL"[uplo]);
}

/* OpenBLAS, which gets these calls, would give INFO 0. */
static void test_nan_on_cpu(enum routine routine, enum entry entry)
{
    enum { ORDER = 300, PLACE = 200 };
    const struct route route = {"on the CPU", .devices = "none", .entry = entry, .threads = 2};
    const struct arrays given =
        arrays_create((struct shape){routine, &scalars[PRECISION_D], ORDER, ORDER, 1, .nrhs = 1});
    for (int j = 0; j < ORDER; j++)
        matrix_set(all_members(&given, OPERAND_A), j, j, j + 1 == PLACE ? NAN : 4);
    const struct arrays result = route_call(&route, &given);
    expect(member_info(&result, 0) == PLACE, "INFO is %d", member_info(&result, 0));
    expect(matrix_same_bits(all_members(&result, OPERAND_B), all_members(&given, OPERAND_B)),
           "B changed");
    arrays_free(&given);
    arrays_free(&result);
    verdict("%s fails at a NaN pivot: %s", test_rows[routine].name, route_name(&route));
}

static void test_symmetric(const struct backend *backend)
{
    const char *one = backend->is_gpu ? "0" : "host";
    const char *three = backend->is_gpu ? "0,0,0" : "host,host,host";
    if (!backend->is_gpu)
        matrix_use_one_thread();
    test_hard((struct route){.devices = three, .block = 7}, 62);
    test_hard((struct route){.devices = three, .block = 4, .capped = true}, 130);
    if (test_number("TEST_LARGEST_ORDER", INT64_MAX) >= 331)
        test_hard((struct route){.devices = one, .block = 150}, 331);
    if (backend->is_gpu)
        test_hard((struct route){.devices = one}, 602);
    test_other_triangle(&(struct route){.devices = one, .block = 4096}, UPLO_UPPER);
    test_other_triangle(&(struct route){.devices = one, .block = 4096}, UPLO_LOWER);
    struct route on_lapack = {"on the CPU", .devices = "none"};
    placement_store(&on_lapack.placement, STORED_PADDED); /* OpenBLAS's zpotri reads past the end */
    test_hard(on_lapack, 40);
    test_nan_on_cpu(ROUTINE_POTRF, ENTRY_BATCH);
    test_nan_on_cpu(ROUTINE_POSV, ENTRY_NATIVE);
}

int main(void)
{
    run_on_backends("symmetric systems", test_symmetric);
    return tap_finish();
}
