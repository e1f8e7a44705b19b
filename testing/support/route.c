#include "testing/support/route.h"

#include "testing/support/expect.h"
#include "testing/support/library.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 24 };
enum { LOOP_ORDER = 200 }; /* larger members may go from the CPU's loop to LAPACK */

static struct logged_call logged;

const struct logged_call *last_logged(void)
{
    return &logged;
}

static const char *number_or_auto(int64_t number, char text[NUMBER_SIZE])
{
    snprintf(text, NUMBER_SIZE, "%" PRId64, number);
    return number == 0 ? "auto" : text;
}

static int device_count(const struct route *route)
{
    int count = 1;
    for (const char *c = route->devices; *c; c++)
        count += *c == ',';
    return count;
}

const char *route_name(const struct route *route)
{
    static char name[160];
    char block[NUMBER_SIZE], threads[NUMBER_SIZE];
    if (route->name)
        return route->name;
    snprintf(name, sizeof name, "%s, %d x %s, block %s, threads %s, panel %s%s",
             route->entry == ENTRY_LAPACK ? "LAPACK names" : "native", device_count(route),
             route->devices[0] == 'h' ? "host" : "GPU", number_or_auto(route->block, block),
             number_or_auto(route->threads, threads), route->panel ? route->panel : "auto",
             route->capped ? ", capped" : "");
    return name;
}

struct route route_varied(const struct route *route, uint64_t seed)
{
    struct route varied = *route;
    const enum storage storage = STORED_PACKED + seed % VARIED_STORAGES;
    const bool can_be = storage != STORED_TABLE || route->entry == ENTRY_BATCH;
    placement_store(&varied.placement, can_be ? storage : STORED_PADDED);
    varied.schedule = (int)(seed % 1000);
    varied.varies = false;
    return varied;
}

void context_set(luge_context *context, const char *name, const char *value)
{
    if (LIBRARY_FUNCTION(luge_context_set)(context, name, value) != 0)
        expect(false, "%s=%s was refused", name, value);
}

luge_context *route_context(const struct route *route)
{
    char text[NUMBER_SIZE];
    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    context_set(context, "LUGE_DEVICES", route->devices);
    context_set(context, "LUGE_BLOCK", number_or_auto(route->block, text));
    context_set(context, "LUGE_THREADS", number_or_auto(route->threads, text));
    snprintf(text, sizeof text, "%d", route->schedule);
    context_set(context, "LUGE_SCHEDULE", text);
    context_set(context, "LUGE_PANEL", route->panel ? route->panel : "auto");
    return context;
}

void context_destroy(luge_context *context)
{
    LIBRARY_FUNCTION(luge_context_destroy)(context);
}

static int64_t memory_cap(const struct route *route, const struct arrays *given)
{
    const struct view a = member_view(given, OPERAND_A, 0), b = member_view(given, OPERAND_B, 0);
    const int64_t unit = route->entry == ENTRY_BATCH
                             ? view_bytes(a) + view_bytes(b)
                             : a.rows * route->block * (int64_t)a.type->size;
    return route->capped ? 8 * unit + (64 << 10) : 0;
}

static bool took_route(const struct route *route, const struct logged_call *call)
{
    if (strcmp(route->devices, "none") != 0)
        return call->on_devices;
    const char *order = strstr(call->line, " n=");
    const bool suits_lapack = route->entry != ENTRY_BATCH ||
                              (order && strtol(order + strlen(" n="), NULL, 10) > LOOP_ORDER);
    return strstr(call->line, " route=cpu") ||
           (suits_lapack && strstr(call->line, " route=forwarded"));
}

int64_t expect_route_taken(const struct route *route)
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

static void check_log(const struct route *route, const struct arrays *given, int returned)
{
    /* A solve only passes A through the devices. */
    const struct shape *shape = &given->shape;
    const struct view output = all_members(given, shape_writes(shape, OPERAND_A)   ? OPERAND_A
                                                  : shape_writes(shape, OPERAND_B) ? OPERAND_B
                                                                                   : OPERAND_C);
    if (shape_writes(shape, OPERAND_RESULT)
            ? shape->m * shape->n == 0 || (test_rows[shape->routine].stays_on_cpu &&
                                           route->placement.memory[OPERAND_A] != PLACE_DEVICE)
            : view_is_empty(output)) {
        call_log_count_offloaded(); /* nothing to do needs no route */
        return;
    }
    const int64_t lines = expect_route_taken(route), cap = memory_cap(route, given);
    if (!expect(lines == 1, "logged %" PRId64 " times", lines))
        return;
    char name[48];
    snprintf(name, sizeof name, " routine=%c%s%s", shape->type->letter,
             test_rows[shape->routine].name, route->entry == ENTRY_BATCH ? "_batch" : " ");
    expect(strstr(logged.line, name), "logged under another name: %s", logged.line);
    if (cap == 0)
        return;
    expect(logged.device_bytes <= cap, "exceeded a cap of %" PRId64 ": %s", cap, logged.line);
    if (route->entry != ENTRY_BATCH && view_bytes(output) > cap * device_count(route) &&
        returned == 0)
        expect(logged.slabs > 1, "cannot have fitted under %" PRId64 ": %s", cap, logged.line);
}

struct arrays route_try(const struct route *route, const struct arrays *given, int *returned)
{
    static struct placed placed;
    struct route taken = route->varies ? route_varied(route, next_seed()) : *route;
    if (route->entry != ENTRY_BATCH)
        taken.placement.memory[OPERAND_INFO] = PLACE_HOST;
    expect_about_shape(&given->shape, storage_name(&taken.placement), route_name(route));
    place_arrays(&placed, given, &taken.placement);

    char text[NUMBER_SIZE];
    luge_context *context = route_context(&taken);
    context_set(context, "LUGE_MEMORY", number_or_auto(memory_cap(route, given), text));
    *returned =
        route->enter ? route->enter(context, &placed) : enter(route->entry, context, &placed.seen);
    context_destroy(context);
    return placed_result(&placed);
}

struct arrays route_call(const struct route *route, const struct arrays *given)
{
    int returned = 0;
    const struct arrays result = route_try(route, given, &returned);
    expect(route->entry == ENTRY_BATCH ? returned == 0 : returned >= 0, "returned %d", returned);
    check_log(route, given, returned);
    return result;
}

struct arrays route_solve(const struct route *route, struct problem problem)
{
    const struct arrays result = route_call(route, &problem.given);
    if (!problem_verify(&problem, &result, placement_is_resident(&route->placement)))
        expect(false, "as logged: %s", logged.line);
    problem_free(&problem);
    return result;
}

void route_check(const struct route *route, struct problem problem)
{
    const struct arrays result = route_solve(route, problem);
    arrays_free(&result);
}

struct arrays route_solve_one(const struct route *route, enum routine routine,
                              struct original original)
{
    return route_solve(route, problem_of((struct shape){.routine = routine}, original));
}

void route_check_one(const struct route *route, enum routine routine, struct original original)
{
    route_check(route, problem_of((struct shape){.routine = routine}, original));
}

void route_check_empty(const struct route *route, struct shape shape)
{
    const struct arrays given = arrays_create(shape);
    for (int name = OPERAND_IPIV; name <= OPERAND_JPIV; name++)
        for (int64_t i = 0; is_input(shape.routine, name) && i < shape.count * shape.n; i++)
            member_integers(&given, name, 0)[i] = (int32_t)(i % shape.n) + 1;
    matrix_fill(all_members(&given, OPERAND_A), 1); /* trtrs looks at the diagonal even so */
    const struct arrays result = route_call(route, &given);
    for (int64_t k = 0; k < shape.count; k++)
        if (!expect(member_info(&result, k) == 0, "member %" PRId64 ": INFO is %d", k,
                    member_info(&result, k)))
            break;
    arrays_free(&given);
    arrays_free(&result);
}
