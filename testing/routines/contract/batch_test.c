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

#define BATCHES(title, list) title, list, .entry = ENTRY_BATCH, .threads = 3, .varies = true
#define IN(a, b, ipiv, jpiv, info, table)                                                          \
    .placement.memory = {[OPERAND_A] = PLACE_##a,                                                  \
                         [OPERAND_B] = PLACE_##b,                                                  \
                         [OPERAND_IPIV] = PLACE_##ipiv,                                            \
                         [OPERAND_JPIV] = PLACE_##jpiv,                                            \
                         [OPERAND_INFO] = PLACE_##info},                                           \
    .placement.tables = {[OPERAND_A] = PLACE_##table, [OPERAND_B] = PLACE_##table}

/* A list ends with a route that has no name. */
static const struct route host_routes[] = {
    {BATCHES("the CPU's loop", "none")},
    {BATCHES("1 host device", "host")},
    {BATCHES("3 host devices", "host,host,host")},
    {BATCHES("2 capped host devices", "host,host"), .capped = true},
    {0},
};

/* main() places the first. */
static struct route gpu_routes[] = {
    {BATCHES("resident", "0"), .is_thorough = true},
    {BATCHES("malloc to 1 GPU", "0")},
    {BATCHES("malloc to 3 capped GPUs", "0,0,0"), .capped = true},
    {BATCHES("pinned to 3 GPUs", "0,0,0"), IN(PINNED, PINNED, PINNED, PINNED, PINNED, PINNED)},
    {BATCHES("integers on the host", "0"), IN(DEVICE, DEVICE, HOST, HOST, HOST, DEVICE)},
    {BATCHES("tables, B and jpiv on the host", "0,0,0"),
     IN(DEVICE, HOST, DEVICE, HOST, DEVICE, HOST)},
    {0},
};

static struct route *const resident = &gpu_routes[0];

static const struct route *routes_of(const struct backend *backend)
{
    return backend->is_gpu ? gpu_routes : host_routes;
}

static void group_small(const struct backend *backend)
{
    for (const struct route *route = routes_of(backend); route->name; route++)
        test_small_shapes(route);
}

static void group_larger(const struct backend *backend)
{
    for (const struct route *route = routes_of(backend); route->name; route++) {
        test_larger_shapes(route);
        test_families(route);
    }
}

static void group_largest(const struct backend *backend)
{
    for (const struct route *route = routes_of(backend); route->name; route++)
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
    for (const struct route *route = routes_of(backend); route->name; route++) {
        test_known_members(route);
        test_many_exact_systems(route);
        test_empty_members(route);
        test_isolation(route);
        test_pivot_choice(route);
        test_getc2_rules(route);
        test_solves_after_full_pivoting(route);
    }
}

static void test_single_getc2(struct route route, const char *name, enum entry entry)
{
    route.name = name;
    route.entry = entry;
    test_pivot_choice(&route);
    test_getc2_rules(&route);
}

static void group_names(const struct backend *backend)
{
    const struct route route = {
        BATCHES(backend->is_gpu ? "3 GPUs" : "3 host devices", backend->environment.devices),
        .is_thorough = backend->is_gpu};
    test_mkl_names(&route);
    test_single_getc2(route, "?getc2_ on devices", ENTRY_LAPACK);
    test_single_getc2(routes_of(backend)[1], "luge_?getc2 from the host", ENTRY_NATIVE);
    if (backend->is_gpu)
        test_single_getc2(*resident, "luge_?getc2 on the GPU", ENTRY_NATIVE);
}

static void group_cpu_names(const struct backend *backend)
{
    (void)backend;
    setenv("LUGE_DEVICES", "none", true); /* NOLINT(concurrency-mt-unsafe): luge is not loaded */
    test_mkl_names(&host_routes[0]);
    test_single_getc2(host_routes[0], "?getc2_ on the CPU", ENTRY_LAPACK);
    test_single_getc2(host_routes[0], "luge_?getc2 on the CPU", ENTRY_NATIVE);
}

static void group_streams(const struct backend *backend)
{
    (void)backend;
#ifdef LUGE_WITH_CUDA
    if (backend->is_gpu)
        test_streams(resident);
#endif
}

static enum routine quick_routine; /* the one that group_name() named last */

static void group_quick(const struct backend *backend)
{
    struct route route = routes_of(backend)[0];
    route.placement.is_exact = route.is_thorough = true;
    test_each_kernel(&route, quick_routine);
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
    if (!is_quick)
        return index < COUNT_OF(groups) ? groups[index].name : NULL;
    for (quick_routine = 0; next_routine(&quick_routine, ENTRY_BATCH); quick_routine++)
        if (index-- == 0)
            return test_rows[quick_routine].name;
    return NULL;
}

static void run_group(bool is_quick, const char *name)
{
    for (int i = 0; group_name(is_quick, i); i++)
        if (strcmp(name, group_name(is_quick, i)) == 0) {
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
    resident->placement = placement_in(PLACE_DEVICE);
    expect_at_most(3);
    for (int i = 1; i < argc; i++)
        run_group(is_quick, argv[i]);
    for (int i = 0; argc == 1 && group_name(is_quick, i); i++)
        run_group(is_quick, group_name(is_quick, i));
    return tap_finish();
}
