/* Calls that have no arithmetic to do: bad arguments, empty sizes and workspace queries. Their
 * arrays lie on a guard page, so that any access ends the test. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"

#include <complex.h>
#include <ctype.h>
#include <link.h>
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

struct arguments {
    enum routine routine;
    int position;
    int m, n, lda, nrhs, ldb;
    bool bad_letter;
};

static const struct arguments bad_calls[] = {
    {ROUTINE_GETRF, 1, .m = -1, .n = 3, .lda = 3},
    {ROUTINE_GETRF, 2, .m = 3, .n = -1, .lda = 3},
    {ROUTINE_GETRF, 4, .m = 3, .n = 2, .lda = 2},
    {ROUTINE_GETRF, 4, .m = 0, .n = 2, .lda = 0},
    {ROUTINE_GETRI, 1, .n = -1, .lda = 3},
    {ROUTINE_GETRI, 3, .n = 3, .lda = 2},
    {ROUTINE_GETRS, 1, .n = 3, .lda = 3, .nrhs = 1, .ldb = 3, .bad_letter = true},
    {ROUTINE_GETRS, 2, .n = -1, .lda = 3, .nrhs = 1, .ldb = 3},
    {ROUTINE_GETRS, 3, .n = 3, .lda = 3, .nrhs = -1, .ldb = 3},
    {ROUTINE_GETRS, 5, .n = 3, .lda = 2, .nrhs = 1, .ldb = 3},
    {ROUTINE_GETRS, 8, .n = 3, .lda = 3, .nrhs = 1, .ldb = 2},
    {ROUTINE_GESV, 1, .n = -1, .lda = 3, .nrhs = 1, .ldb = 3},
    {ROUTINE_GESV, 2, .n = 3, .lda = 3, .nrhs = -1, .ldb = 3},
    {ROUTINE_GESV, 4, .n = 3, .lda = 2, .nrhs = 1, .ldb = 3},
    {ROUTINE_GESV, 7, .n = 3, .lda = 3, .nrhs = 1, .ldb = 2},
    {ROUTINE_GEINV, 1, .n = -1, .lda = 3},
    {ROUTINE_GEINV, 3, .n = 3, .lda = 2},
};

static struct fenced guard_page(void)
{
    return fence_create(&scalars[PRECISION_S], 0, 0, LAYOUT_PACKED);
}

static struct call untouchable_call(const struct arguments *bad, const struct scalar *type,
                                    struct fenced guard)
{
    struct call call = call_of(
        bad->routine, view_of(type, guard.view.data, bad->m, bad->n, bad->lda),
        view_of(type, guard.view.data, bad->n, bad->nrhs, bad->ldb), (int32_t *)guard.view.data);
    call.trans = bad->bad_letter ? TRANSPOSE_CONJUGATE + 1 : TRANSPOSE_NONE;
    return call;
}

static void expect_reported(const struct call *call, int position)
{
    expect(reported.calls == 1 && reported.position == position &&
               strcasecmp(reported.routine + 1, routine_rows[call->routine].name) == 0,
           "xerbla had %d calls, the last for argument %d of %s", reported.calls, reported.position,
           reported.routine);
}

static void check_bad_call(const struct route *route, const struct call *call, int position)
{
    expect_about("argument %d of %c%s", position, call->type->letter,
                 routine_rows[call->routine].name);
    memset(&reported, 0, sizeof reported);
    const int info = enter(route->entry, NULL, call);
    const bool is_native = route->entry == ENTRY_NATIVE || call->routine == ROUTINE_GEINV;
    if (is_native)
        expect(reported.calls == 0, "the native API called xerbla");
    else
        expect_reported(call, position);
    /* A forwarded call's INFO is the LAPACK's, and OpenBLAS's getrs does not set it. */
    if (is_native || call->routine != ROUTINE_GETRS)
        expect(info == -position, "INFO is %d", info);
}

static void check_short_workspace(const struct scalar *type, struct fenced guard)
{
    const struct arguments bad = {ROUTINE_GETRI, 6, .n = 3, .lda = 3};
    const struct call call = untouchable_call(&bad, type, guard);
    double _Complex work[2];
    expect_about("%cgetri with lwork = n - 1", type->letter);
    memset(&reported, 0, sizeof reported);
    expect(enter_getri(&call, work, bad.n - 1) == -bad.position, "INFO is wrong");
    expect_reported(&call, bad.position);
}

void test_bad_arguments(const struct route *route)
{
    const struct fenced guard = guard_page();
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        for (size_t i = 0; i < sizeof bad_calls / sizeof *bad_calls; i++) {
            const struct call call = untouchable_call(&bad_calls[i], type, guard);
            check_bad_call(route, &call, bad_calls[i].position);
        }
        if (route->entry == ENTRY_LAPACK)
            check_short_workspace(type, guard);
    }
    fence_remove(guard);
    expect_about("bad arguments");
    expect(call_log_count_offloaded() == 0, "one was offloaded");
    expect(!library_find("xerbla_"), "luge exports xerbla_");
    verdict("bad arguments: %s", route_name(route));
}

void test_empty_sizes(const struct route *route)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = matrix_identity(type, 3), none = view_square(a, 0, 0);
        const struct view no_rows = view_rows(a, 0, 0), no_cols = view_cols(a, 0, 0);
        int32_t pivots[] = {1, 2, 3};
        expect(try_getrf(route, none, pivots) == 0, "INFO is not 0");
        expect(try_getrf(route, no_rows, pivots) == 0, "INFO is not 0");
        expect(try_getrf(route, no_cols, pivots) == 0, "INFO is not 0");
        expect(try_getri(route, none, pivots) == 0, "INFO is not 0");
        expect(try_getrs(route, TRANSPOSE_NONE, none, pivots, no_rows) == 0, "INFO is not 0");
        expect(try_getrs(route, TRANSPOSE_NONE, a, pivots, no_cols) == 0, "INFO is not 0");
        expect(try_gesv(route, none, pivots, no_rows) == 0, "INFO is not 0");
        expect(try_geinv(route, none) == 0, "INFO is not 0");
        matrix_free(a);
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
    const struct fenced guard = guard_page();
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
            const struct arguments query = {ROUTINE_GETRI, .n = orders[i], .lda = orders[i]};
            const struct call call = untouchable_call(&query, type, guard);
            const struct fenced work = fence_create(type, 1, 1, LAYOUT_PACKED);
            expect_about("%cgetri query for n = %d", type->letter, orders[i]);
            expect(enter_getri(&call, work.view.data, -1) == 0, "INFO is not 0");
            const double answer = creal(matrix_get(work.view, 0, 0));
            expect(orders[i] <= answer && answer <= INT32_MAX, "the answer is %.0f", answer);
            expect(fence_remove(work), "wrote outside the workspace");
        }
    fence_remove(guard);
    expect(call_log_count_offloaded() == 0, "a query was offloaded");
    expect(!dl_iterate_phdr(is_engine, NULL), "a query loaded the engine");
    verdict("workspace queries: %s", route_name(&backend->environment));
}
