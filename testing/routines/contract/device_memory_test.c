/* The native API on arrays in pinned and in device memory. */
#include "testing/routines/numerics/accuracy.h"
#include "testing/support/backend.h"
#include "testing/support/cuda_program.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/tap.h"

#include <stdio.h>
#include <string.h>

enum { ORDER = 45, BLOCK = 16, PLACES = PLACE_DEVICE + 1 };

struct places {
    enum memory_kind a, b, pivots;
};

static const char *const panels[] = {"cpu", "gpu"};
static const struct places resident = {PLACE_DEVICE, PLACE_DEVICE, PLACE_DEVICE};
static const struct places pinned = {PLACE_PINNED, PLACE_PINNED, PLACE_PINNED};

/* How the program makes its calls. */
static struct manner {
    cudaStream_t stream;
    bool is_late; /* device arrays are still to be written, on the stream, when the call is made */
    bool from_new_thread;
} manner;

struct request {
    luge_context *context;
    const struct arrays *arrays;
    int info;
};

static void make_call(void *argument)
{
    struct request *request = argument;
    request->info = enter(ENTRY_NATIVE, request->context, request->arrays);
}

static int enter_as_guest(luge_context *context, struct placed *placed)
{
    if (manner.is_late) {
        placed_queue_move(placed, true, manner.stream);
        require_cuda(cudaDeviceSynchronize());
        hold_up_stream(manner.stream);
        placed_queue_move(placed, false, manner.stream);
    }
    if (manner.stream)
        expect(LIBRARY_FUNCTION(luge_context_set_stream)(context, manner.stream) == 0,
               "the stream was refused");
    struct request request = {context, &placed->seen, 0};
    call_as_guest(make_call, &request, manner.from_new_thread);
    require_cuda(cudaStreamSynchronize(manner.stream));
    return request.info;
}

/* Each matrix has an odd leading dimension, and no more than its elements' alignment. */
static struct route route_to(const char *devices, struct places places)
{
    struct route route = {
        .devices = devices, .block = BLOCK, .threads = 3, .enter = enter_as_guest};
    route.placement.memory[OPERAND_A] = places.a;
    route.placement.memory[OPERAND_B] = route.placement.memory[OPERAND_C] = places.b;
    route.placement.memory[OPERAND_IPIV] = places.pivots;
    placement_store(&route.placement, STORED_PITCHED);
    return route;
}

/* The next call overwrites it. */
static const char *places_name(struct places places)
{
    static char name[64];
    snprintf(name, sizeof name, "A %s, B %s, ipiv %s", memory_name(places.a), memory_name(places.b),
             memory_name(places.pivots));
    return name;
}

static void test_every_mix(const char *devices)
{
    for (int mix = 0; mix < PLACES * PLACES * PLACES; mix++) {
        const struct places places = {mix % PLACES, mix / PLACES % PLACES, mix / PLACES / PLACES};
        struct route route = route_to(devices, places);
        const struct scalar *type = &scalars[mix % PRECISION_COUNT];
        route.panel = panels[mix / PRECISION_COUNT % 2];
        route.schedule = mix;
        check_accuracy(&route, FAMILY_RANDOM, type, ORDER + mix);
        verdict("%c, %s: %s", type->letter, places_name(places), route_name(&route));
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
    struct route route = route_to(devices, places);
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        for (int i = 0; i < row->precisions; i++) {
            const struct scalar *type = &scalars[(turn + i) % PRECISION_COUNT];
            route.block = row->block;
            route.capped = row->capped;
            route.panel = panels[(turn + i + (row - rows)) % 2];
            const double worst = check_accuracy(&route, row->family, type, row->n);
            verdict("%c, %s, n = %d, %s: %s: worst ratio %.2g", type->letter,
                    family_name(row->family), row->n, places_name(places), route_name(&route),
                    worst);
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
        struct route route = route_to(devices, mixes[i]);
        route.capped = true;
        route.panel = panels[i % 2];
        check_accuracy(&route, FAMILY_RANDOM, &scalars[i], 235);
        expect(last_logged()->slabs > 1, "in one piece: %s", last_logged()->line);
        verdict("%c in slabs, %s: %s", scalars[i].letter, places_name(mixes[i]),
                route_name(&route));
    }
}

/* For original_free. */
static struct original singular(const struct scalar *type, int n, int zero_column)
{
    const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 1);
    matrix_fill(view_cols(a, zero_column - 1, zero_column), 0);
    return (struct original){"singular", a, family_matrix(FAMILY_RANDOM, type, n, 3, 2),
                             .has_info = true, .info = zero_column};
}

static void check_singular(const struct route *route, const struct scalar *type)
{
    struct original original = singular(type, ORDER, 2 * BLOCK + 3);
    route_check_one(route, ROUTINE_GEINV, original);
    route_check_one(route, ROUTINE_GESV, original);
    const struct arrays lu = route_solve_one(route, ROUTINE_GETRF, original);
    original.factors = &lu;
    route_check_one(route, ROUTINE_GETRI, original);
    arrays_free(&lu);
    original_free(&original);
}

static void test_singular(const char *devices, struct places places)
{
    struct route route = route_to(devices, places);
    for (int panel = 0; panel < 2; panel++) {
        route.panel = panels[panel];
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            check_singular(&route, type);
        verdict("singular input, %s: %s", places_name(places), route_name(&route));
    }
}

/* The factors have overwritten the matrix by the time that the zero pivot is met. */
static void test_singular_in_slabs(const char *devices, struct places places)
{
    struct route route = route_to(devices, places);
    route.capped = true;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct original original = singular(type, 20 * BLOCK + 1, 20 * BLOCK);
        route_check_one(&route, ROUTINE_GEINV, original);
        original_free(&original);
    }
    verdict("a singular inverse, %s: %s", places_name(places), route_name(&route));
}

static struct problem random_problem(enum routine routine, const struct scalar *type)
{
    return problem_mixed((struct shape){routine, type, ORDER, ORDER, 1, .nrhs = 3}, 1);
}

/* Frees the problem. */
static void expect_refusal(const struct route *route, struct problem problem, int expected)
{
    int info = 0;
    const struct arrays result = route_try(route, &problem.given, &info);
    expect(info == expected, "INFO is %d, not %d", info, expected);
    struct logged_call logged;
    const char *wanted = expected == LUGE_ERROR_NOT_OFFLOADED ? "route=failed reason=disabled"
                                                              : "route=failed reason=bad-pivots";
    expect(call_log_next(&logged) && strstr(logged.line, wanted), "not %s: %s", wanted,
           logged.line);
    *member_integers(&problem.given, OPERAND_INFO, 0) = info;
    expect(!arrays_difference(&result, &problem.given), "changed an array");
    arrays_free(&result);
    problem_free(&problem);
}

static void test_bad_pivots(const char *devices)
{
    static const struct {
        int index;
        int32_t value;
    } faults[] = {{0, 0}, {0, INT32_MIN}, {BLOCK, BLOCK}, {ORDER - 1, ORDER + 1}};
    for (int i = 0; i < COUNT_OF(faults); i++) {
        const enum memory_kind place = i % 2 ? PLACE_HOST : PLACE_DEVICE;
        const struct route route = route_to(devices, (struct places){place, place, PLACE_DEVICE});
        for (int solves = 0; solves < 2; solves++) {
            const struct problem problem = random_problem(solves ? ROUTINE_GETRS : ROUTINE_GETRI,
                                                          &scalars[i % PRECISION_COUNT]);
            member_integers(&problem.given, OPERAND_IPIV, 0)[faults[i].index] = faults[i].value;
            expect_refusal(&route, problem, solves ? -6 : -4);
        }
    }
    verdict("bad pivots on the device are named, and nothing changes: devices %s", devices);
}

static void test_without_devices(void)
{
    const struct scalar *type = &scalars[PRECISION_D];
    struct route route = route_to("none", resident);
    for (enum routine routine = 0; next_routine(&routine, ENTRY_NATIVE); routine++)
        expect_refusal(
            &route,
            random_problem(routine, test_rows[routine].is_real ? type : &scalars[PRECISION_Z]),
            LUGE_ERROR_NOT_OFFLOADED);
    route = route_to("none", (struct places){.b = PLACE_DEVICE});
    expect_refusal(&route, random_problem(ROUTINE_GESV, type), LUGE_ERROR_NOT_OFFLOADED);
    route = route_to("none", (struct places){.pivots = PLACE_DEVICE});
    expect_refusal(&route, random_problem(ROUTINE_GETRS, type), LUGE_ERROR_NOT_OFFLOADED);
    verdict("LUGE_DEVICES=none refuses arrays on the device, and nothing changes");
}

static void test_late_input(cudaStream_t stream, const char *name)
{
    struct route route = route_to("0", resident);
    manner = (struct manner){stream, .is_late = true};
    check_accuracy(&route, FAMILY_RANDOM, &scalars[PRECISION_D], ORDER);
    manner = (struct manner){0};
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

/* Every call here checks the caller's device and error. These give it something to lose. */
static void test_callers_state(void)
{
    struct route route = route_to("0", resident);
    int gpus = 0;
    require_cuda(cudaGetDeviceCount(&gpus));
    const cudaError_t provoked = cudaSetDevice(gpus);
    check_accuracy(&route, FAMILY_RANDOM, &scalars[PRECISION_S], ORDER);
    expect(provoked != cudaSuccess && cudaGetLastError() == provoked, "the error was lost");
    verdict("the caller's last CUDA error outlives a call");

    manner.from_new_thread = true;
    check_accuracy(&route, FAMILY_RANDOM, &scalars[PRECISION_C], ORDER);
    manner.from_new_thread = false;
    verdict("a thread without a current device can call, and is left without one");
}

/* With any letters and scalars. */
static void test_beyond_lu(const char *devices)
{
    enum { CASES = 4 * PLACES * PLACES };
    for (enum routine routine = ROUTINE_LANGE; next_routine(&routine, ENTRY_NATIVE); routine++) {
        for (int i = 0; i < CASES; i++) {
            struct route route =
                route_to(devices, (struct places){i % PLACES, i / PLACES % PLACES, PLACE_HOST});
            struct shape shape =
                next_shape(routine, &scalars[i % PRECISION_COUNT], ORDER + 5 * i, 1);
            shape_draw_options(&shape, &(uint64_t){next_seed()});
            shape.m -= is_square(routine) ? 0 : i;
            route.block = i % 5 ? BLOCK : 0;
            route_check(&route, problem_mixed(shape, next_seed()));
        }
        verdict("%s with its arrays in any memory: devices %s", test_rows[routine].name, devices);
    }
}

static void test_result_on_gpu(void)
{
    struct route route = route_to("0", resident);
    route.placement.memory[OPERAND_RESULT] = PLACE_DEVICE;
    const struct problem problem = random_problem(ROUTINE_LANGE, &scalars[PRECISION_D]);
    int info = 0;
    const struct arrays result = route_try(&route, &problem.given, &info);
    expect(info == -6 && call_log_count_offloaded() == 0, "INFO is %d", info);
    arrays_free(&result);
    problem_free(&problem);
    verdict("a result on the GPU is a wrong argument");
}

static void test_on(const char *devices, int turn)
{
    test_every_mix(devices);
    test_sizes(devices, resident, turn);
    test_sizes(devices, pinned, turn + 2);
    test_singular(devices, resident);
    test_singular(devices, pinned);
    test_bad_pivots(devices);
    test_beyond_lu(devices);
}

static void test_device_memory(const struct backend *backend)
{
    if (!backend->is_gpu)
        return; /* engine/seeded_test takes these paths on host devices */
    require_cuda(cudaSetDevice(0));
    test_without_devices();
    test_on("0", 1);
    test_slabs("0");
    test_singular_in_slabs("0", resident);
    test_singular_in_slabs("0", pinned);
    test_result_on_gpu();
    test_streams();
    test_callers_state();
    test_on("0,0,0", 0);

    /* Only a B that the CPU can read is recognised as the identity. */
    struct route route =
        route_to("0,0,0", (struct places){PLACE_DEVICE, PLACE_PINNED, PLACE_DEVICE});
    route.block = backend->environment.block;
    test_methods(&route);
}

int main(void)
{
    run_on_backends("arrays in device memory", test_device_memory);
    return tap_finish();
}
