#include "testing/routines/contract/batch/attempt.h"

#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"
#include "testing/support/trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOP_ORDER = 200 }; /* larger members may go from the CPU's loop to LAPACK */

static struct logged_call logged;

void expect_about_batch(const struct batch_route *route, struct shape shape, const char *manner)
{
    char solve[48] = "";
    if (task_has(shape.task, PART_B))
        snprintf(solve, sizeof solve, " %c nrhs=%" PRId64, "NTC"[shape.op], shape.nrhs);
    expect_about("%c%s %" PRId64 "x%" PRId64 "%s count=%" PRId64 " %s, %s", shape.type->letter,
                 task_name(shape.task), shape.rows, shape.cols, solve, shape.count, manner,
                 route->name);
}

void expect_inputs_kept(const struct members *given, const struct members *result)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (!task_writes(given->shape.task, part))
            expect(matrix_same_bits(given->parts[part], result->parts[part]),
                   "changed %s, an input", part_name(part));
}

static bool took_route(const struct batch_route *route, const struct logged_call *call)
{
    if (strcmp(route->devices, "none") != 0)
        return call->on_devices;
    const char *order = strstr(call->line, " n=");
    const bool suits_lapack =
        route->getc2 || (order && strtol(order + strlen(" n="), NULL, 10) > LOOP_ORDER);
    return strstr(call->line, " route=cpu") ||
           (suits_lapack && strstr(call->line, " route=forwarded"));
}

int64_t expect_route_taken(const struct batch_route *route)
{
    int64_t lines = 0;
    for (struct logged_call call; call_log_next(&call); lines++) {
        expect(took_route(route, &call), "took another route: %s", call.line);
        logged = call;
    }
    return lines;
}

void expect_method(const char *method)
{
    if (logged.on_devices)
        expect(strcmp(logged.method, method) == 0, "meant for method=%s: %s", method, logged.line);
}

static int64_t memory_cap(const struct members *members)
{
    const int64_t member_bytes =
        view_bytes(member_part(members, PART_A, 0)) + view_bytes(member_part(members, PART_B, 0));
    return 8 * member_bytes + (64 << 10);
}

static luge_context *context_for(const struct batch_route *route, const struct members *given,
                                 uint64_t seed)
{
    char number[24];
    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    context_set(context, "LUGE_DEVICES", route->devices);
    context_set(context, "LUGE_BLOCK", "auto");
    context_set(context, "LUGE_THREADS", "3");
    snprintf(number, sizeof number, "%d", (int)(seed % 1000));
    context_set(context, "LUGE_SCHEDULE", number);
    snprintf(number, sizeof number, "%" PRId64, memory_cap(given));
    context_set(context, "LUGE_MEMORY", route->capped ? number : "auto");
    return context;
}

static void check_log(const struct batch_route *route, const struct members *given)
{
    const struct shape *shape = &given->shape;
    if (view_is_empty(given->parts[task_has(shape->task, PART_B) ? PART_B : PART_A])) {
        call_log_count_offloaded(); /* nothing to do needs no route */
        return;
    }
    const int64_t lines = expect_route_taken(route);
    if (!expect(lines == 1, "logged %" PRId64 " times", lines))
        return;
    char name[48];
    snprintf(name, sizeof name, " routine=%c%s%s", shape->type->letter, task_name(shape->task),
             route->getc2 ? " " : "_batch");
    expect(strstr(logged.line, name), "logged under another name: %s", logged.line);
    if (route->capped)
        expect(logged.device_bytes <= memory_cap(given), "exceeded a cap of %" PRId64 ": %s",
               memory_cap(given), logged.line);
}

struct members attempt(const struct batch_route *route, const struct members *given, uint64_t seed)
{
    static struct house house;
    const enum arrangement arrangement = seed % ARRANGEMENT_COUNT;
    expect_about_batch(route, given->shape, arrangement_name(arrangement));
    house_move_in(&house, given, &route->whereabouts, arrangement);

    luge_context *context = context_for(route, given, seed);
    const int error = (route->getc2 ? route->getc2 : enter_batch)(context, &house.arguments);
    LIBRARY_FUNCTION(luge_context_destroy)(context);
    expect(error == 0, "returned %d", error);
    check_log(route, given);

    const struct members result = house_move_out(&house);
    expect_inputs_kept(given, &result);
    return result;
}
