#include "testing/support/trial.h"

#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"

#include <inttypes.h>
#include <stdio.h>

enum { NUMBER_SIZE = 24 };

static struct logged_call logged;

const struct logged_call *last_trial(void)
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
    snprintf(name, sizeof name, "%s, %d x %s, block %s, threads %s, panel %s%s",
             route->entry == ENTRY_LAPACK ? "LAPACK names" : "native", device_count(route),
             route->devices[0] == 'h' ? "host" : "GPU", number_or_auto(route->block, block),
             number_or_auto(route->threads, threads), route->panel ? route->panel : "auto",
             route->capped ? ", capped" : "");
    return name;
}

static int64_t memory_cap(const struct route *route, struct view a)
{
    return route->capped ? 8 * a.rows * route->block * (int64_t)a.type->size + (64 << 10) : 0;
}

void context_set(luge_context *context, const char *name, const char *value)
{
    if (LIBRARY_FUNCTION(luge_context_set)(context, name, value) != 0)
        expect(false, "%s=%s was refused", name, value);
}

luge_context *route_context(const struct route *route, struct view a)
{
    char text[NUMBER_SIZE];
    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    context_set(context, "LUGE_DEVICES", route->devices);
    context_set(context, "LUGE_BLOCK", number_or_auto(route->block, text));
    context_set(context, "LUGE_THREADS", number_or_auto(route->threads, text));
    context_set(context, "LUGE_MEMORY", number_or_auto(memory_cap(route, a), text));
    snprintf(text, sizeof text, "%d", route->schedule);
    context_set(context, "LUGE_SCHEDULE", text);
    context_set(context, "LUGE_PANEL", route->panel ? route->panel : "auto");
    return context;
}

static void check_log(const struct route *route, const struct call *call, int info)
{
    const bool has_line = call_log_next(&logged);
    if (view_is_empty(call->a.view) ||
        (call->routine == ROUTINE_GETRS && view_is_empty(call->b.view)))
        return;
    if (!expect(has_line && logged.on_devices, "not offloaded: %s", logged.line))
        return;
    expect(call_log_count_offloaded() == 0, "logged twice");
    const int64_t cap = memory_cap(route, call->a.view);
    if (cap == 0)
        return;
    expect(logged.device_bytes <= cap, "exceeded a cap of %" PRId64 ": %s", cap, logged.line);
    /* getrs only passes A through the devices. */
    const struct view result = call->routine == ROUTINE_GETRS ? call->b.view : call->a.view;
    if (view_bytes(result) > cap * device_count(route) && info == 0)
        expect(logged.slabs > 1, "cannot have fitted under %" PRId64 ": %s", cap, logged.line);
}

static struct fenced fenced_copy(struct view a, enum layout layout)
{
    const struct fenced fenced = fence_create(a.type, a.rows, a.cols, layout);
    matrix_copy(fenced.view, a);
    return fenced;
}

static void take_back(const char *name, struct view original, struct fenced fenced, bool is_output)
{
    if (is_output)
        matrix_copy(original, fenced.view);
    else
        expect(matrix_same_bits(original, fenced.view), "changed %s, an input", name);
    expect(fence_remove(fenced), "wrote outside %s", name);
}

static int trial(const struct route *route, struct call call)
{
    const enum routine routine = call.routine;
    const struct scalar *type = call.type;
    expect_about("%c%s%s m=%" PRId64 " n=%" PRId64 " nrhs=%" PRId64 " with %s", type->letter,
                 routine_rows[routine].name, (const char *[]){"", "(T)", "(C)"}[call.trans], call.m,
                 call.n, call.nrhs, layout_name(route->layout));

    /* Pivots are as wide as floats, and are only ever copied as bits. */
    const int64_t count = routine == ROUTINE_GEINV ? 0 : min64(call.m, call.n);
    const struct view pivots =
        view_of(&scalars[PRECISION_S], call.ipiv.view.data, count, count > 0, count);
    const struct view a = call.a.view,
                      b = call.b.view.type ? call.b.view : view_of(type, NULL, 0, 0, 1);
    const struct fenced fenced_a = fenced_copy(a, route->layout);
    const struct fenced fenced_b = fenced_copy(b, route->layout);
    const struct fenced fenced_pivots = fenced_copy(pivots, route->layout);
    call.a.view = fenced_a.view;
    call.b.view = fenced_b.view;
    call.ipiv.view.data = fenced_pivots.view.data;

    luge_context *context = route_context(route, a);
    const int info =
        route->detour ? route->detour(route, context, &call) : enter(route->entry, context, &call);
    LIBRARY_FUNCTION(luge_context_destroy)(context);

    check_log(route, &call, info);
    take_back("A", a, fenced_a, routine != ROUTINE_GETRS);
    take_back("B", b, fenced_b, true);
    take_back("ipiv", pivots, fenced_pivots, routine == ROUTINE_GETRF || routine == ROUTINE_GESV);
    return info;
}

int try_getrf(const struct route *route, struct view a, int32_t *pivots)
{
    return trial(route, call_of(ROUTINE_GETRF, a, (struct view){0}, pivots));
}

int try_getri(const struct route *route, struct view a, int32_t *pivots)
{
    return trial(route, call_of(ROUTINE_GETRI, a, (struct view){0}, pivots));
}

int try_getrs(const struct route *route, enum trans op, struct view a, int32_t *pivots,
              struct view b)
{
    struct call call = call_of(ROUTINE_GETRS, a, b, pivots);
    call.trans = op;
    return trial(route, call);
}

int try_gesv(const struct route *route, struct view a, int32_t *pivots, struct view b)
{
    return trial(route, call_of(ROUTINE_GESV, a, b, pivots));
}

int try_geinv(const struct route *route, struct view a)
{
    return trial(route, call_of(ROUTINE_GEINV, a, (struct view){0}, NULL));
}
