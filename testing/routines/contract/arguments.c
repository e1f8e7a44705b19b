/* Calls that have no arithmetic to do: bad arguments, empty sizes and workspace queries. Their
 * arrays lie on a guard page, so that any access ends the test. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"

#include <complex.h>
#include <ctype.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static struct {
    int calls, position;
    char routine[8];
} reported;

/* Takes the place of the LAPACK's own, as a program's may. */
__attribute__((visibility("default"))) void xerbla_(const char *routine, const int *position);

void xerbla_(const char *routine, const int *position)
{
    reported.calls++;
    reported.position = *position;
    for (int i = 0; i < 6 && isalpha(routine[i]); i++)
        reported.routine[i] = routine[i];
}

static int32_t given_info;

/* Every array but INFO lies on a guard page, with the least leading dimension allowed. */
static struct arrays untouchable(enum routine routine, const struct scalar *type, int64_t m,
                                 int64_t n)
{
    static struct guarded guard;
    if (!guard.mapping)
        guard = guard_pages_map(type, 0, 0, GUARD_PACKED);
    const struct shape shape = {routine, type, m, n, 1, .nrhs = 1};
    struct arrays arrays = {.shape = shape_completed(shape)};
    for (int name = 0; name < OPERAND_COUNT; name++)
        arrays.of[name].view =
            view_of(type, guard.view.data, 0, 0, max64(operand_shape(&arrays.shape, name).rows, 1));
    arrays.of[OPERAND_INFO].view.data = (char *)&given_info;
    given_info = INT32_MIN;
    return arrays;
}

/* Does nothing if the routine has no such argument. */
static void check_bad(enum entry entry, const struct arrays *bad, const char *argument)
{
    const enum routine routine = bad->shape.routine;
    const int position = argument_position(routine, argument);
    if (position == 0)
        return;
    expect_about("%s of %c%s", argument, bad->shape.type->letter, test_rows[routine].name);
    memset(&reported, 0, sizeof reported);
    given_info = INT32_MIN;
    const int info = enter(entry, NULL, bad);
    const bool is_native = entry == ENTRY_NATIVE || !has_entry(routine, ENTRY_LAPACK);
    expect(is_native ? reported.calls == 0
                     : reported.calls == 1 && reported.position == position &&
                           strcasecmp(reported.routine + 1, test_rows[routine].name) == 0,
           "xerbla had %d calls, the last for argument %d of %s", reported.calls, reported.position,
           reported.routine);
    /* A forwarded call's INFO is the LAPACK's, and OpenBLAS's getrs does not set it. */
    if (is_native || (routine != ROUTINE_GETRS && takes(routine, "info")))
        expect(info == -position, "INFO is %d", info);
}

static void check_each_argument(enum entry entry, enum routine routine, const struct scalar *type)
{
    const struct arrays good = untouchable(routine, type, 3, is_square(routine) ? 3 : 2);
    static const char *const arguments[] = {"m",    "n",    "nrhs", "k",    "trans", "transb",
                                            "norm", "side", "uplo", "diag", "anorm", "lwork"};
    struct arrays bad[COUNT_OF(arguments)];
    for (int i = 0; i < COUNT_OF(bad); i++)
        bad[i] = good;
    double _Complex work[2];
    bad[0].shape.m = bad[1].shape.n = bad[2].shape.nrhs = bad[3].shape.nrhs = -1;
    bad[4].shape.trans = bad[5].shape.options.transb = TRANSPOSE_CONJUGATE + 1;
    bad[6].shape.norm = is_condition(routine) ? NORM_FROBENIUS : NORM_FROBENIUS + 1;
    bad[7].shape.options.side = SIDE_RIGHT + 1;
    bad[8].shape.options.uplo = UPLO_GENERAL;
    bad[9].shape.options.diag = DIAG_UNIT + 1;
    bad[10].shape.options.anorm = -1;
    bad[11].work = work;
    bad[11].lwork = is_indefinite(routine) ? 0 : COUNT_OF(work);
    for (int i = 0; i < COUNT_OF(bad) - (entry != ENTRY_LAPACK); i++)
        check_bad(entry, &bad[i], arguments[i]);

    for (int name = 0; name < OPERAND_COUNT; name++) {
        char ld[16];
        snprintf(ld, sizeof ld, "ld%s", operand_label(name));
        struct arrays narrow[] = {good, untouchable(routine, type, 0, is_square(routine) ? 0 : 2)};
        /* OpenBLAS's gemm takes 0 for an empty matrix's. */
        for (int i = 0; i < COUNT_OF(narrow) - (entry == ENTRY_LAPACK && routine == ROUTINE_GEMM);
             i++) {
            narrow[i].of[name].view.ld--;
            check_bad(entry, &narrow[i], ld);
        }
    }
}

void test_bad_arguments(const struct route *route)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (enum routine routine = 0; next_routine(&routine, ENTRY_NATIVE); routine++)
            if (has_precision(routine, type) &&
                (route->entry == ENTRY_NATIVE || !test_rows[routine].trusts_arguments))
                check_each_argument(route->entry, routine, type);
    expect_about("bad arguments");
    expect(call_log_count_offloaded() == 0, "one was offloaded");
    expect(!library_find("xerbla_"), "luge exports xerbla_");
    verdict("bad arguments: %s", route_name(route));
}

void test_empty_sizes(const struct route *route)
{
    for (enum routine routine = 0; next_routine(&routine, ENTRY_NATIVE); routine++)
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            if (!has_precision(routine, type))
                continue;
            route_check_empty(route, (struct shape){routine, type, 0, 0, 1, .nrhs = 3});
            if (!is_output(routine, OPERAND_A) && takes(routine, "nrhs"))
                route_check_empty(route, (struct shape){routine, type, 3, 3, 1, .nrhs = 0});
            for (int m = 0; m <= 3 && !is_square(routine); m += 3)
                route_check_empty(route, (struct shape){routine, type, m, 3 - m, .count = 1});
        }
    verdict("empty sizes: %s", route_name(route));
}

static int is_engine(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    return strstr(object->dlpi_name, "libluge-engine") != NULL;
}

void test_workspace_query(const struct backend *backend)
{
    /* A float rounds the last two down. */
    static const int orders[] = {1, 300, (1 << 24) + 1, (1 << 30) + 1};
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (int i = 0; i < COUNT_OF(orders); i++) {
            struct arrays query = untouchable(ROUTINE_GETRI, type, orders[i], orders[i]);
            const struct guarded work = guard_pages_map(type, 1, 1, GUARD_PACKED);
            query.work = work.view.data;
            query.lwork = -1;
            expect_about("%cgetri query for n = %d", type->letter, orders[i]);
            expect(enter(ENTRY_LAPACK, NULL, &query) == 0, "INFO is not 0");
            const double answer = creal(matrix_get(work.view, 0, 0));
            expect(orders[i] <= answer && answer <= INT32_MAX, "the answer is %.0f", answer);
            expect(guard_pages_unmap(work), "wrote outside the workspace");
        }
    expect(call_log_count_offloaded() == 0, "a query was offloaded");
    expect(!dl_iterate_phdr(is_engine, NULL), "a query loaded the engine");
    verdict("workspace queries: %s", route_name(&backend->environment));
}
