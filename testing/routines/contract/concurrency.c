/* luge as a guest of programs that use threads and fork. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ORDER = 200,
    THREADS = 8,
    STACK_BYTES = 128 << 10,
    HANG_SECONDS = 120,
};

struct solver {
    enum entry entry;
    luge_context *context;
    struct view a[PRECISION_COUNT];
};

static struct solver solver_create(const struct route *route, uint64_t seed)
{
    struct solver solver = {.entry = route->entry};
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        solver.a[precision] = family_matrix(FAMILY_EXACT, &scalars[precision], ORDER, ORDER, seed);
    solver.context = route_context(route, solver.a[0]);
    return solver;
}

static void solver_destroy(const struct solver *solver)
{
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        matrix_free(solver->a[precision]);
    LIBRARY_FUNCTION(luge_context_destroy)(solver->context);
}

/* With some columns of A for B, X is those columns of the identity. */
static bool solves_exactly(const struct solver *solver, struct view a)
{
    const struct view identity = matrix_identity(a.type, ORDER);
    int32_t pivots[ORDER];
    const struct call call =
        call_of(ROUTINE_GESV, matrix_clone(a), matrix_clone(view_from_col(a, ORDER - 3)), pivots);
    expect_about("%cgesv", a.type->letter);
    const int info = enter(solver->entry, solver->context, &call);
    const bool exact = info == 0 && matrix_equal(call.b.view, view_from_col(identity, ORDER - 3));
    matrix_free(identity);
    matrix_free(call.a.view);
    matrix_free(call.b.view);
    return expect(exact, "INFO is %d, and the solution is not exact", info);
}

static bool solves_all_exactly(const struct solver *solver)
{
    bool exact = true;
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        exact &= solves_exactly(solver, solver->a[precision]);
    return exact;
}

static void *solve_once(void *solver)
{
    solves_all_exactly(solver);
    return NULL;
}

static pthread_t start_with_small_stack(struct solver *solver)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, STACK_BYTES) != 0 ||
        pthread_create(&thread, &attributes, solve_once, solver) != 0)
        abort();
    pthread_attr_destroy(&attributes);
    return thread;
}

void test_threads(const struct route *route)
{
    struct solver solvers[THREADS];
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        solvers[t] = solver_create(route, (uint64_t)t);
    for (int t = 0; t < THREADS; t++)
        threads[t] = start_with_small_stack(&solvers[t]);
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        solver_destroy(&solvers[t]);
    }
    expect_about("the log");
    expect(call_log_count_offloaded() == (int64_t)THREADS * PRECISION_COUNT, "a line is missing");
    verdict("solves from %d threads with 128 KiB stacks: %s", THREADS, route_name(route));
}

static void solve_in_both(const struct solver *solver)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        _exit(!solves_all_exactly(solver));
    }
    solves_all_exactly(solver);
    int status = -1;
    waitpid(child, &status, 0);
    expect(status == 0, "the child ended with wait status %#x", (unsigned)status);
}

void test_fork(const struct backend *backend)
{
    /* A child cannot use its parent's devices, and has to be free to fall back. */
    unsetenv("LUGE_STRICT"); /* NOLINT(concurrency-mt-unsafe): nothing else reads it yet */
    struct route route = backend->environment;
    for (route.entry = ENTRY_NATIVE; route.entry <= ENTRY_LAPACK; route.entry++) {
        const struct solver solver = solver_create(&route, 1);
        solves_all_exactly(&solver);
        solve_in_both(&solver);
        expect(call_log_count_offloaded() == 2L * PRECISION_COUNT,
               "the parent's calls, and no others, should be offloaded");
        verdict("solve, fork, and solve in both: %s", route_name(&route));
        solver_destroy(&solver);
    }
}
