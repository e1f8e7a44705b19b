/* Resident batches too long for 32-bit offsets or counts. A few members are multiplied on the
 * device, and a few windows onto the result come back. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/cuda_program.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <inttypes.h>
#include <stdio.h>

enum { WINDOW = MIXED_ORIGINALS };

static size_t bytes_of(const struct arrays *members, enum operand_name name, int64_t count)
{
    return (size_t)(view_bytes(member_view(members, name, 0)) * count);
}

static void copy(void *to, const void *from, size_t bytes)
{
    require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

static void *multiplied(const void *window, size_t window_bytes, size_t bytes)
{
    void *memory = NULL;
    require_cuda(cudaMalloc(&memory, bytes));
    copy(memory, window, window_bytes);
    for (size_t done = window_bytes; done < bytes; done *= 2)
        copy((char *)memory + done, memory, done < bytes - done ? done : bytes - done);
    require_cuda(cudaDeviceSynchronize());
    return memory;
}

static bool gpu_has_room(const struct arrays *members, int64_t count)
{
    size_t needed = (size_t)1 << 30, available = 0, total = 0;
    for (int name = 0; name < OPERAND_COUNT; name++)
        needed += bytes_of(members, name, count);
    require_cuda(cudaMemGetInfo(&available, &total));
    return needed <= available;
}

/* Verifies the window that holds this member. */
static void verify_window(const struct route *route, const struct problem *problem,
                          const struct arrays *vast, int64_t member)
{
    const int64_t first = member / WINDOW * WINDOW;
    char manner[64];
    snprintf(manner, sizeof manner, "counting from member %" PRId64, first);
    expect_about_shape(&vast->shape, manner, route_name(route));
    const struct arrays result = arrays_create(problem->given.shape);
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (vast->of[name].view.type)
            copy(all_members(&result, name).data, member_view(vast, name, first).data,
                 bytes_of(&result, name, WINDOW));
    problem_verify(problem, &result, true);
    arrays_free(&result);
}

static void run_vast(const struct route *route, const struct problem *problem, int64_t count)
{
    const struct arrays *given = &problem->given;
    struct arrays vast = *given;
    vast.shape.count = count;
    expect_about_shape(&vast.shape, "packed", route_name(route));
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (vast.of[name].view.type)
            vast.of[name].view.data =
                multiplied(given->of[name].view.data, bytes_of(given, name, WINDOW),
                           bytes_of(given, name, count));

    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    context_set(context, "LUGE_DEVICES", route->devices);
    const int error = enter(ENTRY_BATCH, context, &vast);
    context_destroy(context);
    expect(error == 0, "returned %d", error);
    expect(expect_route_taken(route) == 1, "not logged once");

    const int64_t at_4_gib = (INT64_C(1) << 32) / (int64_t)bytes_of(given, OPERAND_A, 1);
    const int64_t members[] = {0, at_4_gib / 2 + WINDOW, at_4_gib, INT32_MAX, count - 1};
    for (int i = 0; i < COUNT_OF(members); i++)
        if (members[i] < count)
            verify_window(route, problem, &vast, members[i]);
    for (int name = 0; name < OPERAND_COUNT; name++)
        require_cuda(cudaFree(vast.of[name].view.data));
}

static void check_vast(const struct route *route, enum routine routine, const struct scalar *type,
                       int n, int64_t least)
{
    const struct shape shape = {routine, type, n, n, WINDOW, .nrhs = 1};
    const struct problem problem = problem_mixed(shape, next_seed());
    const int64_t count = round_up(least, WINDOW);
    char name[96];
    snprintf(name, sizeof name, "%c%s on %" PRId64 " members of order %d", type->letter,
             test_rows[routine].name, count, n);
    if (gpu_has_room(&problem.given, count)) {
        run_vast(route, &problem, count);
        verdict("%s", name);
    } else {
        tap_skip(name, "the GPU has no room");
    }
    problem_free(&problem);
}

void test_vast_batches(const struct route *route)
{
    static const int orders[] = {8, 32, 40};
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++)
        for (int i = 0; i < COUNT_OF(orders); i++) {
            const struct scalar *type = &scalars[(routine + i) % PRECISION_COUNT];
            const int64_t member_bytes = (int64_t)type->size * orders[i] * orders[i];
            check_vast(route, routine, type, orders[i], (INT64_C(1) << 32) / member_bytes + 1000);
        }

    const int64_t count = test_number("TEST_HUGE_COUNT", 0);
    if (count > 0)
        check_vast(route, ROUTINE_GETRF, &scalars[PRECISION_S], 1, count);
    else
        tap_skip("a count above 2^31", "TEST_HUGE_COUNT is not set");
}
