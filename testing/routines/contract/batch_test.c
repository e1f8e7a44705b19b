/* Runs the tests of batches over the routes that a batch can take. Each group has a process of its
 * own, so that a fault which ends CUDA spares the others. Arguments name the groups to run,
 * and --list prints them all. */
#include "config.h"
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ON_HOST PLACE_HOST
#define ON_GPU PLACE_DEVICE

/* A list ends with a route that has no name. */
static const struct batch_route host_routes[] = {
    {.name = "the CPU's loop", .devices = "none"},
    {.name = "1 host device", .devices = "host"},
    {.name = "3 host devices", .devices = "host,host,host"},
    {.name = "2 capped host devices", .devices = "host,host", .capped = true},
    {0},
};

/* clang-format off */
static const struct batch_route gpu_routes[] = {
    /*                                      A       B        ipiv     jpiv     INFO      tables */
    {"resident", "0",                     {{ON_GPU, ON_GPU,  ON_GPU,  ON_GPU,  ON_GPU},  .tables = ON_GPU},
     .is_thorough = true},
    {"malloc to 1 GPU", "0",              .capped = false},
    {"malloc to 3 capped GPUs", "0,0,0",  .capped = true},
    {"pinned to 3 GPUs", "0,0,0",         {{PLACE_PINNED, PLACE_PINNED, PLACE_PINNED, PLACE_PINNED, PLACE_PINNED},
                                           .tables = PLACE_PINNED}, .capped = false},
    {"integers on the host", "0",         {{ON_GPU, ON_GPU,  ON_HOST, ON_HOST, ON_HOST}, .tables = ON_GPU}, .capped = false},
    {"tables, B and jpiv on the host", "0,0,0", {{ON_GPU, ON_HOST, ON_GPU,  ON_HOST, ON_GPU},  .tables = ON_HOST}, .capped = false},
    {0},
};
/* clang-format on */

static const struct batch_route *const resident = &gpu_routes[0];

static const struct batch_route *routes_of(const struct backend *backend)
{
    return backend->is_gpu ? gpu_routes : host_routes;
}

static void group_small(const struct backend *backend)
{
    for (const struct batch_route *route = routes_of(backend); route->name; route++)
        test_small_shapes(route);
}

static void group_larger(const struct backend *backend)
{
    for (const struct batch_route *route = routes_of(backend); route->name; route++) {
        test_larger_shapes(route);
        test_families(route);
    }
}

static void group_largest(const struct backend *backend)
{
    for (const struct batch_route *route = routes_of(backend); route->name; route++)
        test_few_large_members(route);
#ifdef LUGE_WITH_CUDA
    if (backend->is_gpu) {
        test_vast_batches(resident);
        test_many_large_members(resident);
    }
#endif
}

static void group_contract(const struct backend *backend)
{
    for (const struct batch_route *route = routes_of(backend); route->name; route++) {
        test_known_members(route);
        test_many_exact_systems(route);
        test_empty_members(route);
        test_isolation(route);
        test_pivot_choice(route);
        test_getc2_rules(route);
        test_solves_after_full_pivoting(route);
    }
}

static void test_single_getc2(struct batch_route route, const char *name, batch_entry *entry)
{
    route.name = name;
    route.getc2 = entry;
    route.whereabouts.parts[PART_INFO] = route.whereabouts.tables = ON_HOST;
    test_pivot_choice(&route);
    test_getc2_rules(&route);
}

static void group_names(const struct backend *backend)
{
    const struct batch_route route = {.name = backend->is_gpu ? "3 GPUs" : "3 host devices",
                                      .devices = backend->environment.devices,
                                      .is_thorough = backend->is_gpu};
    test_mkl_names(&route);
    test_single_getc2(route, "?getc2_ on devices", enter_lapack_getc2);
    test_single_getc2(routes_of(backend)[1], "luge_?getc2 from the host", enter_native_getc2);
    if (backend->is_gpu)
        test_single_getc2(*resident, "luge_?getc2 on the GPU", enter_native_getc2);
}

static void group_cpu_names(const struct backend *backend)
{
    (void)backend;
    setenv("LUGE_DEVICES", "none", true); /* NOLINT(concurrency-mt-unsafe): luge is not loaded */
    test_mkl_names(&host_routes[0]);
    test_single_getc2(host_routes[0], "?getc2_ on the CPU", enter_lapack_getc2);
    test_single_getc2(host_routes[0], "luge_?getc2 on the CPU", enter_native_getc2);
}

static void group_streams(const struct backend *backend)
{
    (void)backend;
#ifdef LUGE_WITH_CUDA
    if (backend->is_gpu)
        test_streams(resident);
#endif
}

static enum task quick_task;

static void group_quick(const struct backend *backend)
{
    struct batch_route route = routes_of(backend)[0];
    route.whereabouts.is_exact = route.is_thorough = true;
    test_each_kernel(&route, quick_task);
}

static const struct group {
    const char *name;
    void (*run)(const struct backend *);
} groups[] = {
    {"small", group_small},       {"larger", group_larger}, {"largest", group_largest},
    {"contract", group_contract}, {"names", group_names},   {"cpu_names", group_cpu_names},
    {"streams", group_streams},
};

/* A quick run's groups are the routines. Null after the last. */
static const char *group_name(bool is_quick, int index)
{
    if (is_quick)
        return index < TASK_COUNT ? task_name(index) : NULL;
    return index < LENGTH(groups) ? groups[index].name : NULL;
}

static void run_group(bool is_quick, const char *name)
{
    for (int i = 0; group_name(is_quick, i); i++)
        if (strcmp(name, group_name(is_quick, i)) == 0) {
            quick_task = i;
            run_on_backends(name, is_quick ? group_quick : groups[i].run);
            return;
        }
    tap_check(false, "there is no group called %s", name);
}

int main(int argc, char **argv)
{
    const bool is_quick = test_number("TEST_BATCH_QUICK", 0);
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (int i = 0; group_name(is_quick, i); i++)
            puts(group_name(is_quick, i));
        return 0;
    }
    expect_at_most(3);
    for (int i = 1; i < argc; i++)
        run_group(is_quick, argv[i]);
    for (int i = 0; argc == 1 && group_name(is_quick, i); i++)
        run_group(is_quick, group_name(is_quick, i));
    return tap_finish();
}
