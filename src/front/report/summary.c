#include "front/report/summary.h"

#include "os/rank.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ROUTINES = 4, PATIENCE_MILLISECONDS = 5000 };

struct run {
    const struct stats_shm *shm;
    double seconds;
    int64_t calls, tiny_calls;
};

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static double seconds_of(const struct stats_sum *sum)
{
    return 1e-9 * (double)sum->nanoseconds;
}

static const struct stats_row *offloaded(const struct run *run)
{
    return &run->shm->rows[ROUTE_DEVICE][REASON_NONE];
}

static int64_t calls_for(const struct run *run, enum reason reason)
{
    int64_t calls = 0;
    for (int route = 0; route < ROUTE_COUNT; route++)
        calls += run->shm->rows[route][reason].sum.calls;
    return calls;
}

static struct run run_of(const struct stats_shm *shm, double seconds)
{
    struct run run = {shm, seconds, 0, 0};
    for (int i = 0; i < STATS_OWN_LANES + STATS_SHARED_LANES; i++)
        run.tiny_calls += shm->lanes[i].calls;
    run.calls = run.tiny_calls;
    for (int route = 0; route < ROUTE_COUNT; route++)
        for (int reason = 0; reason < REASON_COUNT; reason++)
            run.calls += shm->rows[route][reason].sum.calls;
    return run;
}

static void append_routines(struct text *text, const struct stats_row *row)
{
    int count = 0;
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int form = 0; form < FORM_COUNT; form++)
            for (int precision = 0; precision < PRECISION_COUNT; precision++)
                if (row->has_met[routine][form][precision] && count++ < MOST_ROUTINES) {
                    text_append(text, " ");
                    text_append_routine(text, routine, precision, form);
                }
    if (count > MOST_ROUTINES)
        text_append(text, " +%d", count - MOST_ROUTINES);
}

static void append_table(struct text *text, const struct run *run)
{
    static const enum route routes[ROUTE_COUNT] = {ROUTE_DEVICE, ROUTE_FAILED, ROUTE_CPU,
                                                   ROUTE_FORWARDED};
    text_append(text, "\n  %-10s %-13s %10s %10s %10s  %s", "route", "reason", "calls", "seconds",
                "largest n", "routines");
    for (int i = 0; i < ROUTE_COUNT; i++)
        for (int reason = 0; reason < REASON_COUNT; reason++) {
            const struct stats_row *row = &run->shm->rows[routes[i]][reason];
            if (row->sum.calls == 0)
                continue;
            text_append(text, "\n  %-10s %-13s %10" PRId64 " %10.3f %10" PRId64 " ",
                        route_name(routes[i]), reason ? reason_name(reason) : "-", row->sum.calls,
                        seconds_of(&row->sum), row->largest);
            append_routines(text, row);
        }
    if (run->tiny_calls == 0)
        return;
    text_append(text, "\n  %-10s %-13s %10" PRId64 " %10s %10s ", route_name(ROUTE_FORWARDED),
                "tiny", run->tiny_calls, "not timed", "-");
    append_routines(text, &run->shm->tiny);
}

/* The program could write anything into the segment. */
static void append_detail(struct text *text, const char *label, const struct stats_row *row)
{
    char detail[STATUS_DETAIL_SIZE];
    snprintf(detail, sizeof detail, "%.*s", (int)sizeof detail - 1, row->detail);
    if (!*detail)
        return;
    text_append(text, "\n  %s: ", label);
    text_append_word(text, detail);
}

static void append_details(struct text *text, const struct run *run)
{
    for (int reason = REASON_SMALL + 1; reason < REASON_COUNT; reason++) {
        int route = 0;
        while (route + 1 < ROUTE_COUNT && !run->shm->rows[route][reason].has_detail)
            route++;
        append_detail(text, reason_name(reason), &run->shm->rows[route][reason]);
    }
    if (strncmp(offloaded(run)->detail, "host", sizeof "host") == 0)
        text_append(text, "\n  The devices were the host back end, which runs on the CPU.");
}

static void append_missed(struct text *text, const struct run *run)
{
    const struct stats_sum *missed = &run->shm->missed;
    /* A process that dies in such a call leaves the stopwatch running. */
    const double span = smaller(stats_stopwatch_seconds(run->shm), seconds_of(missed));
    text_append(text,
                "With a GPU, %" PRId64
                " call%s would have been offloaded: %.3f s, %.0f%% of the run.",
                missed->calls, plural(missed->calls), seconds_of(missed),
                smaller(100, 100 * span / run->seconds));
}

static void append_advice(struct text *text, const struct run *run)
{
    const struct stats_shm *shm = run->shm;
    const int64_t too_small = run->tiny_calls + calls_for(run, REASON_SMALL);
    if (calls_for(run, REASON_FORKED) > 0)
        text_append(text, "\n  A forked process cannot use a GPU once its parent has. In Python, "
                          "call multiprocessing.set_start_method(\"spawn\").");
    if (shm->missed.calls > 0) {
        text_append(text, "\n  ");
        append_missed(text, run);
    }
    if (shm->early.calls > 0 && shm->missed.calls + offloaded(run)->sum.calls == 0)
        text_append(text,
                    "\n  %" PRId64
                    " call%s (%.3f s) would gain on a GPU, but too little to pay for "
                    "starting it.",
                    shm->early.calls, plural(shm->early.calls), seconds_of(&shm->early));
    else if (too_small == run->calls)
        text_append(text, "\n  No call was large enough to offload; `luge info` has the sizes.");
}

static void append_totals(struct text *text, const struct run *run)
{
    text_append(text, "%" PRId64 " of %" PRId64 " call%s offloaded, in a run of %.3f s",
                offloaded(run)->sum.calls, run->calls, plural(run->calls), run->seconds);
    if (run->shm->processes > 1)
        text_append(text, " with %" PRId64 " calling processes", run->shm->processes);
    text_append(text, ".");
}

static void append_page(struct text *text, const struct run *run, summary_explain *explain,
                        const char *program)
{
    if (run->shm->processes == 0) {
        text_append(text, "no call was intercepted.\n  ");
        explain(text, program);
    } else if (run->calls == 0) {
        text_append(text, "a call was intercepted, but the program ended before it did.");
    } else {
        append_totals(text, run);
        append_table(text, run);
        append_details(text, run);
        append_advice(text, run);
    }
}

static void append_line(struct text *text, const struct run *run)
{
    if (run->shm->processes == 0) {
        text_append(text, "no call was intercepted.");
        return;
    }
    append_totals(text, run);
    if (offloaded(run)->sum.calls > 0)
        text_append(text, " They took %.3f s.", seconds_of(&offloaded(run)->sum));
    for (int reason = REASON_RANKS; reason < REASON_COUNT; reason++) {
        const int64_t calls = calls_for(run, reason);
        if (calls > 0)
            text_append(text, " %s: %" PRId64 ".", reason_name(reason), calls);
    }
    if (run->shm->missed.calls > 0) {
        text_append(text, " ");
        append_missed(text, run);
    }
}

void summary_print(const struct stats_shm *shm, double run_seconds, summary_explain *explain,
                   const char *program)
{
    const struct run run = run_of(shm, run_seconds);
    char buffer[PIPE_BUF];
    struct text text = text_in(buffer, sizeof buffer);
    text_append(&text, "luge run: ");
    const struct rank *rank = rank_of_process();
    if (rank->launcher)
        text_append(&text, "rank %d: ", rank->world);
    if (rank->world > 0)
        append_line(&text, &run);
    else
        append_page(&text, &run, explain, program);
    /* Whoever has let a pipe fill up may be waiting for this process before reading it. */
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, PATIENCE_MILLISECONDS) > 0)
        text_write_line(&text, STDERR_FILENO);
}
