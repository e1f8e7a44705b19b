/* Resident batches too long for 32-bit offsets or counts. A few members are multiplied on the
 * device, and a few windows onto the result come back. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/routines/contract/lodging.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <inttypes.h>
#include <stdio.h>

enum { WINDOW = MOST_ORIGINALS };

static size_t part_bytes(const struct members *members, enum part part, int64_t count)
{
    return (size_t)(view_bytes(member_part(members, part, 0)) * count);
}

static void copy_on_device(void *to, const void *from, size_t bytes)
{
    require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
}

static void *multiplied(const void *window, size_t window_bytes, size_t bytes)
{
    void *memory = NULL;
    require_cuda(cudaMalloc(&memory, bytes));
    copy_on_device(memory, window, window_bytes);
    for (size_t done = window_bytes; done < bytes; done *= 2)
        copy_on_device((char *)memory + done, memory, done < bytes - done ? done : bytes - done);
    require_cuda(cudaDeviceSynchronize());
    return memory;
}

static bool gpu_has_room(const struct members *members, int64_t count)
{
    size_t needed = (size_t)1 << 30, available = 0, total = 0;
    for (enum part part = 0; part < PART_COUNT; part++)
        needed += part_bytes(members, part, count);
    require_cuda(cudaMemGetInfo(&available, &total));
    return needed <= available;
}

/* Judges the window that holds this member. */
static void judge_window(const struct batch_route *route, const struct problem *problem,
                         struct house *house, const struct batch_arguments *vast, int64_t member)
{
    const int64_t first = member / WINDOW * WINDOW;
    char manner[64];
    snprintf(manner, sizeof manner, "counting from member %" PRId64, first);
    expect_about_batch(route, vast->shape, manner);
    for (enum part part = 0; part < PART_COUNT; part++)
        if (vast->data[part])
            copy_on_device(house->arguments.data[part],
                           (char *)vast->data[part] + part_bytes(&problem->given, part, first),
                           part_bytes(&problem->given, part, WINDOW));
    problem_judge(problem, route, house_move_out(house));
}

static void run_vast(const struct batch_route *route, const struct problem *problem, int64_t count)
{
    const struct members *given = &problem->given;
    struct house house = {0};
    house_move_in(&house, given, &route->whereabouts, ARRANGED_PACKED);
    struct batch_arguments vast = house.arguments;
    vast.shape.count = count;
    expect_about_batch(route, vast.shape, "packed");
    for (enum part part = 0; part < PART_COUNT; part++)
        if (vast.data[part])
            vast.data[part] = multiplied(vast.data[part], part_bytes(given, part, WINDOW),
                                         part_bytes(given, part, count));

    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    context_set(context, "LUGE_DEVICES", route->devices);
    const int error = enter_batch(context, &vast);
    LIBRARY_FUNCTION(luge_context_destroy)(context);
    expect(error == 0, "returned %d", error);
    expect(expect_route_taken(route) == 1, "not logged once");

    const int64_t at_4_gib = (INT64_C(1) << 32) / (int64_t)part_bytes(given, PART_A, 1);
    const int64_t members[] = {0, at_4_gib / 2 + WINDOW, at_4_gib, INT32_MAX, count - 1};
    for (int i = 0; i < LENGTH(members); i++)
        if (members[i] < count)
            judge_window(route, problem, &house, &vast, members[i]);
    for (enum part part = 0; part < PART_COUNT; part++)
        require_cuda(cudaFree(vast.data[part]));
    house_close(&house);
}

static void check_vast(const struct batch_route *route, enum task task, const struct scalar *type,
                       int n, int64_t least)
{
    const struct shape shape = {task, type, n, n, WINDOW, 1, TRANSPOSE_NONE};
    const struct problem problem = problem_mixed(shape, next_seed());
    const int64_t count = round_up(least, WINDOW);
    char name[96];
    snprintf(name, sizeof name, "%c%s on %" PRId64 " members of order %d", type->letter,
             task_name(task), count, n);
    if (gpu_has_room(&problem.given, count)) {
        run_vast(route, &problem, count);
        verdict("%s", name);
    } else {
        tap_skip(name, "the card has no room");
    }
    problem_free(&problem);
}

void test_vast_batches(const struct batch_route *route)
{
    static const int orders[] = {8, 32, 40};
    for (enum task task = 0; task < TASK_COUNT; task++)
        for (int i = 0; i < LENGTH(orders); i++) {
            const struct scalar *type = &scalars[(task + i) % PRECISION_COUNT];
            const int64_t member_bytes = (int64_t)type->size * orders[i] * orders[i];
            check_vast(route, task, type, orders[i], (INT64_C(1) << 32) / member_bytes + 1000);
        }

    const int64_t count = test_number("TEST_HUGE_COUNT", 0);
    if (count > 0)
        check_vast(route, TASK_GETRF, &scalars[PRECISION_S], 1, count);
    else
        tap_skip("a count above 2^31", "TEST_HUGE_COUNT is not set");
}
