/* Runs each part of LAPACK's contract over the routes that could break it. */
#include "testing/routines/contract/contract.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

static const struct embedding alone = {0, 1};

/* With blocks of 8: either side of a boundary, and a block apart. */
static const struct embedding straddling = {13, 2}, spread = {5, 13};

/* Of order 211 or more: different threads, levels of a panel, and slabs. */
static const struct embedding far_apart = {10, 67};

static void test_all_inputs(const struct route *route, struct embedding embedding, int64_t n)
{
    test_known_answers(route, embedding);
    test_against_lapack(route, n);
    test_beyond_lu(route, n - 5);
    test_zero_columns(route, n);
    test_not_finite(route, n);
    test_nearly_identity(route, n);
}

static void test_lapack_names(const struct backend *backend)
{
    struct route route = backend->environment;
    test_bad_arguments(&route);
    test_empty_sizes(&route);
    test_all_inputs(&route, alone, 5);
    test_all_inputs(&route, spread, 43);
    for (route.placement.guard = GUARD_PACKED; route.placement.guard < GUARD_COUNT;
         route.placement.guard++) {
        test_known_answers(&route, route.placement.guard == GUARD_HUGE_LD ? alone : straddling);
        test_against_lapack(&route, 29);
    }
    route.placement.guard = GUARD_PACKED;
    test_repeatability(&route, test_number("TEST_REPEATS", 50));
    test_threads(&route);
}

static void test_native_api(const struct backend *backend)
{
    struct route route = {.devices = backend->is_gpu ? "0,0,0,0" : "host,host,host,host"};
    test_bad_arguments(&route);
    test_empty_sizes(&route);
    route.block = 1;
    route.panel = "cpu";
    test_all_inputs(&route, alone, 5);
    route.block = 64;
    test_threads(&route);
    test_threads(&(struct route){.devices = route.devices, .block = 64, .threads = 12});

    route = (struct route){.devices = backend->is_gpu ? "0" : "host", .threads = 3};
    route.panel = "gpu";
    test_all_inputs(&route, far_apart, 211);
    route.panel = "cpu";
    test_all_inputs(&route, far_apart, 211);
    route.block = 12;
    route.capped = true;
    test_all_inputs(&route, far_apart, 211);
    route.placement.guard = GUARD_HUGE_LD;
    test_against_lapack(&route, 211);
}

static void test_contract(const struct backend *backend)
{
    test_workspace_query(backend);
    test_lapack_names(backend);
    test_native_api(backend);
}

int main(void)
{
    run_on_backends("LAPACK's contract", test_contract);
    run_on_backends("fork", test_fork);
    return tap_finish();
}
