/* The native API on arrays in pinned and in device memory. */
#include "testing/routines/contract/lodging.h"
#include "testing/routines/numerics/accuracy.h"
#include "testing/routines/numerics/methods.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"

#include <string.h>

enum { ORDER = 45, BLOCK = 16, PLACES = PLACE_DEVICE + 1 };

static const char *const panels[] = {"cpu", "gpu"};
static const struct places resident = {PLACE_DEVICE, PLACE_DEVICE, PLACE_DEVICE};
static const struct places pinned = {PLACE_PINNED, PLACE_PINNED, PLACE_PINNED};

/* A, B and the pivots as a caller holds them. */
struct system {
    struct view a, b;
    int32_t pivots[ORDER];
};

static struct lodged_route route_to(const char *devices, struct places places)
{
    return (struct lodged_route){
        .route = {.devices = devices, .block = BLOCK, .threads = 3, .detour = lodge_and_call},
        .places = places,
    };
}

static struct system system_random(const struct scalar *type)
{
    struct system system = {.a = family_matrix(FAMILY_RANDOM, type, ORDER, ORDER, 1),
                            .b = family_matrix(FAMILY_RANDOM, type, ORDER, 3, 2)};
    for (int i = 0; i < ORDER; i++)
        system.pivots[i] = (i + ORDER) / 2 + 1;
    return system;
}

static void system_free(const struct system *system)
{
    matrix_free(system->a);
    matrix_free(system->b);
}

static void test_every_mix(const char *devices)
{
    for (int mix = 0; mix < PLACES * PLACES * PLACES; mix++) {
        const struct places places = {mix % PLACES, mix / PLACES % PLACES, mix / PLACES / PLACES};
        struct lodged_route lodged = route_to(devices, places);
        const struct scalar *type = &scalars[mix % PRECISION_COUNT];
        lodged.route.panel = panels[mix / PRECISION_COUNT % 2];
        lodged.route.schedule = mix;
        check_accuracy(&lodged.route, FAMILY_RANDOM, type, ORDER + mix);
        verdict("%c, %s: %s", type->letter, places_name(places), route_name(&lodged.route));
    }
}

/* A capped row is too large for three devices in any precision. */
static const struct row {
    int n, block;
    bool capped;
    enum family family;
    int precisions; /* how many of the four */
} rows[] = {
    {1, 0, false, FAMILY_RANDOM, 4},         {2, 1, false, FAMILY_RANDOM, 2},
    {33, 0, false, FAMILY_SMOOTH_KERNEL, 4}, {131, 32, false, FAMILY_SWEEP_KILLER, 4},
    {199, 33, false, FAMILY_BAD_L, 2},       {431, 12, true, FAMILY_RANDOM, 1},
    {701, 0, false, FAMILY_RANDOM, 1},
};

/* `turn` varies which precisions and panels meet which rows. */
static void test_sizes(const char *devices, struct places places, int turn)
{
    struct lodged_route lodged = route_to(devices, places);
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        for (int i = 0; i < row->precisions; i++) {
            const struct scalar *type = &scalars[(turn + i) % PRECISION_COUNT];
            lodged.route.block = row->block;
            lodged.route.capped = row->capped;
            lodged.route.panel = panels[(turn + i + (row - rows)) % 2];
            const double worst = check_accuracy(&lodged.route, row->family, type, row->n);
            verdict("%c, %s, n = %d, %s: %s: worst ratio %.2g", type->letter,
                    family_name(row->family), row->n, places_name(places),
                    route_name(&lodged.route), worst);
        }
    }
}

/* In slabs, the caller's array holds the steps in between, and rows are swapped there. */
static void test_slabs(const char *devices)
{
    static const struct places mixes[PRECISION_COUNT] = {
        {PLACE_DEVICE, PLACE_DEVICE, PLACE_HOST},
        {PLACE_DEVICE, PLACE_HOST, PLACE_DEVICE},
        {PLACE_DEVICE, PLACE_PINNED, PLACE_PINNED},
        {PLACE_PINNED, PLACE_DEVICE, PLACE_DEVICE},
    };
    for (int i = 0; i < PRECISION_COUNT; i++) {
        struct lodged_route lodged = route_to(devices, mixes[i]);
        lodged.route.capped = true;
        lodged.route.panel = panels[i % 2];
        check_accuracy(&lodged.route, FAMILY_RANDOM, &scalars[i], 235);
        expect(last_trial()->slabs > 1, "in one piece: %s", last_trial()->line);
        verdict("%c in slabs, %s: %s", scalars[i].letter, places_name(mixes[i]),
                route_name(&lodged.route));
    }
}

static void expect_info(int info, int expected)
{
    expect(info == expected, "INFO is %d, not %d", info, expected);
}

static void check_singular(const struct route *route, const struct scalar *type)
{
    enum { ZERO_COLUMN = 2 * BLOCK + 3 };
    struct system system = system_random(type);
    matrix_fill(view_cols(system.a, ZERO_COLUMN - 1, ZERO_COLUMN), 0);
    const struct view a = matrix_clone(system.a), b = matrix_clone(system.b);

    expect_info(try_geinv(route, a), ZERO_COLUMN);
    expect(matrix_same_bits(a, system.a), "changed a singular A");
    expect_info(try_gesv(route, a, system.pivots, b), ZERO_COLUMN);
    expect(matrix_same_bits(b, system.b), "changed B");
    expect_info(try_getrf(route, system.a, system.pivots), ZERO_COLUMN);
    matrix_copy(a, system.a);
    expect_info(try_getri(route, a, system.pivots), ZERO_COLUMN);
    expect(matrix_same_bits(a, system.a), "changed singular factors");

    matrix_free(a);
    matrix_free(b);
    system_free(&system);
}

static void test_singular(const char *devices, struct places places)
{
    struct lodged_route lodged = route_to(devices, places);
    for (int panel = 0; panel < 2; panel++) {
        lodged.route.panel = panels[panel];
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            check_singular(&lodged.route, type);
        verdict("singular input, %s: %s", places_name(places), route_name(&lodged.route));
    }
}

/* The factors have overwritten the matrix by the time that the zero pivot is met. */
static void test_singular_in_slabs(const char *devices, struct places places)
{
    struct lodged_route lodged = route_to(devices, places);
    lodged.route.capped = true;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const int n = 20 * BLOCK + 1;
        const struct view given = family_matrix(FAMILY_RANDOM, type, n, n, 1);
        matrix_fill(view_cols(given, n - 2, n - 1), 0);
        const struct view a = matrix_clone(given);
        expect_info(try_geinv(&lodged.route, a), n - 1);
        expect(matrix_same_bits(a, given), "changed a singular A");
        matrix_free(given);
        matrix_free(a);
    }
    verdict("a singular inverse, %s: %s", places_name(places), route_name(&lodged.route));
}

static void expect_refusal(const struct lodged_route *lodged, enum routine routine,
                           const struct system *given, int expected)
{
    struct system system = *given;
    system.a = matrix_clone(given->a);
    system.b = matrix_clone(given->b);
    struct call call = call_of(routine, system.a, system.b, system.pivots);
    call.b.view = system.b;
    expect_about("%s, %s", routine_rows[routine].name, places_name(lodged->places));

    luge_context *context = route_context(&lodged->route, system.a);
    expect_info(lodge_and_call(&lodged->route, context, &call), expected);
    LIBRARY_FUNCTION(luge_context_destroy)(context);
    struct logged_call logged;
    const char *wanted = expected == LUGE_ERROR_NOT_OFFLOADED ? "route=failed reason=disabled"
                                                              : "route=failed reason=bad-pivots";
    expect(call_log_next(&logged) && strstr(logged.line, wanted), "not %s: %s", wanted,
           logged.line);

    expect(matrix_same_bits(system.a, given->a) && matrix_same_bits(system.b, given->b) &&
               memcmp(system.pivots, given->pivots, sizeof system.pivots) == 0,
           "changed an array");
    system_free(&system);
}

static void test_bad_pivots(const char *devices)
{
    static const struct {
        int index;
        int32_t value;
    } faults[] = {{0, 0}, {0, INT32_MIN}, {BLOCK, BLOCK}, {ORDER - 1, ORDER + 1}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const enum memory_kind place = i % 2 ? PLACE_HOST : PLACE_DEVICE;
        const struct lodged_route lodged =
            route_to(devices, (struct places){place, place, PLACE_DEVICE});
        struct system system = system_random(&scalars[i % PRECISION_COUNT]);
        system.pivots[faults[i].index] = faults[i].value;
        expect_refusal(&lodged, ROUTINE_GETRI, &system, -4);
        expect_refusal(&lodged, ROUTINE_GETRS, &system, -6);
        system_free(&system);
    }
    verdict("bad pivots on the device are named, and nothing changes: devices %s", devices);
}

static void test_without_devices(void)
{
    const struct system system = system_random(&scalars[PRECISION_D]);
    struct lodged_route lodged = route_to("none", resident);
    for (enum routine routine = 0; routine <= ROUTINE_GEINV; routine++)
        expect_refusal(&lodged, routine, &system, LUGE_ERROR_NOT_OFFLOADED);
    lodged.places = (struct places){.b = PLACE_DEVICE};
    expect_refusal(&lodged, ROUTINE_GESV, &system, LUGE_ERROR_NOT_OFFLOADED);
    lodged.places = (struct places){.pivots = PLACE_DEVICE};
    expect_refusal(&lodged, ROUTINE_GETRS, &system, LUGE_ERROR_NOT_OFFLOADED);
    system_free(&system);
    verdict("LUGE_DEVICES=none refuses arrays on the device, and nothing changes");
}

static void test_late_input(cudaStream_t stream, const char *name)
{
    struct lodged_route lodged = route_to("0", resident);
    lodged.is_late = true;
    lodged.stream = stream;
    check_accuracy(&lodged.route, FAMILY_RANDOM, &scalars[PRECISION_D], ORDER);
    verdict("a call waits for input that is still queued on %s", name);
}

static void test_streams(void)
{
    cudaStream_t stream = NULL;
    require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    test_late_input(stream, "the context's non-blocking stream");
    require_cuda(cudaStreamDestroy(stream));
    test_late_input(NULL, "the default stream");
    test_late_input(cudaStreamPerThread, "the per-thread default stream");
}

/* Every lodged call checks the caller's device and error. These give it something to lose. */
static void test_callers_state(void)
{
    struct lodged_route lodged = route_to("0", resident);
    int gpus = 0;
    require_cuda(cudaGetDeviceCount(&gpus));
    const cudaError_t provoked = cudaSetDevice(gpus);
    check_accuracy(&lodged.route, FAMILY_RANDOM, &scalars[PRECISION_S], ORDER);
    expect(provoked != cudaSuccess && cudaGetLastError() == provoked, "the error was lost");
    verdict("the caller's last CUDA error outlives a call");

    lodged.from_new_thread = true;
    check_accuracy(&lodged.route, FAMILY_RANDOM, &scalars[PRECISION_C], ORDER);
    verdict("a thread without a current device can call, and is left without one");
}

static void test_on(const char *devices, int turn)
{
    test_every_mix(devices);
    test_sizes(devices, resident, turn);
    test_sizes(devices, pinned, turn + 2);
    test_singular(devices, resident);
    test_singular(devices, pinned);
    test_bad_pivots(devices);
}

static void test_device_memory(const struct backend *backend)
{
    if (!backend->is_gpu)
        return; /* engine/seeded_test takes these paths on host devices */
    lodging_open();
    test_without_devices();
    test_on("0", 1);
    test_slabs("0");
    test_singular_in_slabs("0", resident);
    test_singular_in_slabs("0", pinned);
    test_streams();
    test_callers_state();
    test_on("0,0,0", 0);

    /* Only a B that the CPU can read is recognised as the identity. */
    struct lodged_route lodged =
        route_to("0,0,0", (struct places){PLACE_DEVICE, PLACE_PINNED, PLACE_DEVICE});
    lodged.route.block = backend->environment.block;
    test_methods(&lodged.route);
}

int main(void)
{
    run_on_backends("arrays in device memory", test_device_memory);
    return tap_finish();
}
