#include "front/report/summary.h"

#include "os/rank.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ROUTINES = 4, PATIENCE_MILLISECONDS = 5000 };

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static const struct stats_row *offloaded(const struct digest *run)
{
    return &run->shm->rows[ROUTE_DEVICE][REASON_NONE];
}

static int64_t calls_for(const struct digest *run, enum reason reason)
{
    int64_t calls = 0;
    for (int route = 0; route < ROUTE_COUNT; route++)
        calls += run->shm->rows[route][reason].sum.calls;
    return calls;
}

static void append_table(struct text *text, const struct digest *run)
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
            digest_append_routines(text, row, MOST_ROUTINES);
        }
    if (run->tiny_calls == 0)
        return;
    text_append(text, "\n  %-10s %-13s %10" PRId64 " %10s %10s ", route_name(ROUTE_FORWARDED),
                "tiny", run->tiny_calls, "not timed", "-");
    digest_append_routines(text, &run->shm->tiny, MOST_ROUTINES);
}

static void append_detail(struct text *text, const char *label, const struct stats_row *row)
{
    char detail[STATUS_DETAIL_SIZE];
    digest_detail(row, detail);
    if (!*detail)
        return;
    text_append(text, "\n  %s: ", label);
    text_append_word(text, detail);
}

static void append_details(struct text *text, const struct digest *run)
{
    for (int reason = REASON_SMALL + 1; reason < REASON_COUNT; reason++) {
        int route = 0;
        while (route + 1 < ROUTE_COUNT && !run->shm->rows[route][reason].has_detail)
            route++;
        append_detail(text, reason_name(reason), &run->shm->rows[route][reason]);
    }
}

static void append_missed(struct text *text, const struct digest *run)
{
    const struct stats_sum *missed = &run->shm->missed;
    text_append(text,
                "With a GPU, %" PRId64
                " call%s would have been offloaded: %.3f s, %.0f%% of the run.",
                missed->calls, plural(missed->calls), seconds_of(missed), 100 * run->missed_share);
}

static void append_timed(struct text *text, const struct digest *run)
{
    text_append(text, "In LAPACK routines that luge does not take:");
    double rest = 0;
    for (int i = 0; i < run->timed_count; i++) {
        if (i < MOST_ROUTINES)
            text_append(text, "%s %s %.3f s", i > 0 ? "," : "", run->timed[i].name,
                        run->timed[i].seconds);
        else
            rest += run->timed[i].seconds;
    }
    if (run->timed_count > MOST_ROUTINES)
        text_append(text, ", and %.3f s in %d more", rest, run->timed_count - MOST_ROUTINES);
    text_append(text, ".");
}

static void append_unfinished(struct text *text, const struct digest_call *call)
{
    text_append(text, "The program ended %.3f s into a call of %s", call->seconds, call->name);
    if (call->n >= 0)
        text_append(text, " with m = %" PRId64 ", n = %" PRId64, call->m, call->n);
    text_append(text, ".");
}

/* Each note is a line. */
static struct text *note(struct text *text)
{
    text_append(text, "\n  ");
    return text;
}

static void append_prospects(struct text *text, const struct digest *run)
{
    const struct stats_shm *shm = run->shm;
    const int64_t too_small =
        run->tiny_calls + calls_for(run, REASON_SMALL) + calls_for(run, REASON_EMPTY);
    if (shm->missed.calls > 0)
        append_missed(note(text), run);
    if (run->forecast_seconds > 0)
        text_append(note(text), "On a node with one H100 or H200, the run would take about %.1f s.",
                    run->forecast_seconds);
    if (shm->forked.calls > 0)
        text_append(note(text),
                    "Forked processes made %" PRId64
                    " large call%s (%.3f s), which even a GPU node would not offload.",
                    shm->forked.calls, plural(shm->forked.calls), seconds_of(&shm->forked));
    if (calls_for(run, REASON_FORKED) + shm->forked.calls > 0)
        text_append(note(text), "A forked process cannot use a GPU once its parent has. In Python, "
                                "call multiprocessing.set_start_method(\"spawn\").");
    if (shm->early.calls > 0 && shm->missed.calls + offloaded(run)->sum.calls == 0)
        text_append(note(text),
                    "%" PRId64 " call%s (%.3f s) would gain on a GPU, but too little to pay for "
                    "starting it.",
                    shm->early.calls, plural(shm->early.calls), seconds_of(&shm->early));
    else if (run->calls > 0 && too_small == run->calls && run->unfinished_count == 0)
        text_append(note(text), "No call was large enough to offload; `luge info` has the sizes.");
    if (shm->slow_blas_flops > 0)
        text_append(note(text),
                    "The program's BLAS is slow: %.1f GFLOP/s on a core. OpenBLAS or oneMKL would "
                    "gain a great deal, even without a GPU.",
                    1e-9 * (double)shm->slow_blas_flops);
}

void summary_append_notes(struct text *text, const struct digest *run, summary_explain *explain,
                          const char *program)
{
    if (run->shm->processes == 0)
        explain(note(text), program);
    if (strncmp(offloaded(run)->detail, "host", sizeof "host") == 0)
        text_append(note(text), "The devices were the host back end, which runs on the CPU.");
    for (int i = 0; i < min64(run->unfinished_count, MOST_UNFINISHED); i++)
        append_unfinished(note(text), &run->unfinished[i]);
    if (run->unfinished_count > MOST_UNFINISHED)
        text_append(note(text), "Other calls under way: %d.",
                    run->unfinished_count - MOST_UNFINISHED);
    if (run->timed_count > 0)
        append_timed(note(text), run);
    append_prospects(text, run);
}

static void append_totals(struct text *text, const struct digest *run)
{
    if (run->shm->processes == 0) {
        text_append(text, "no call was intercepted.");
        return;
    }
    if (run->calls == 0)
        text_append(text, "no call that luge takes was %s",
                    run->unfinished_count > 0 ? "finished" : "made");
    else
        text_append(text, "%" PRId64 " of %" PRId64 " call%s offloaded", offloaded(run)->sum.calls,
                    run->calls, plural(run->calls));
    text_append(text, ", in a run of %.3f s", run->seconds);
    if (run->shm->processes > 1)
        text_append(text, " with %" PRId64 " calling processes", run->shm->processes);
    text_append(text, ".");
}

static void append_page(struct text *text, const struct digest *run, summary_explain *explain,
                        const char *program)
{
    append_totals(text, run);
    if (run->calls > 0)
        append_table(text, run);
    append_details(text, run);
    summary_append_notes(text, run, explain, program);
}

static void append_line(struct text *text, const struct digest *run)
{
    append_totals(text, run);
    if (offloaded(run)->sum.calls > 0)
        text_append(text, " They took %.3f s.", seconds_of(&offloaded(run)->sum));
    for (int reason = REASON_RANKS; reason < REASON_COUNT; reason++) {
        const int64_t calls = calls_for(run, reason);
        if (calls > 0)
            text_append(text, " %s: %" PRId64 ".", reason_name(reason), calls);
    }
    if (run->unfinished_count > 0) {
        text_append(text, " ");
        append_unfinished(text, &run->unfinished[0]);
    }
    if (run->shm->missed.calls > 0) {
        text_append(text, " ");
        append_missed(text, run);
    }
}

/* Whoever has let a pipe fill up may be waiting for this process before reading it. */
void summary_write(struct text *text)
{
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, PATIENCE_MILLISECONDS) > 0)
        text_write_line(text, STDERR_FILENO);
}

void summary_print(const struct digest *run, summary_explain *explain, const char *program)
{
    char buffer[PIPE_BUF];
    struct text text = text_in(buffer, sizeof buffer);
    text_append(&text, "luge run: ");
    const struct rank *rank = rank_of_process();
    if (rank->launcher)
        text_append(&text, "rank %d: ", rank->world);
    if (rank->world > 0)
        append_line(&text, run);
    else
        append_page(&text, run, explain, program);
    summary_write(&text);
}
