#include "tools/run/summary_json.h"

#include "front/report/summary.h"
#include "os/rank.h"
#include "tools/inspect/verdict.h"
#include "tools/json.h"
#include "tools/message.h"

#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static void add_row(enum route route, const char *reason, const struct stats_row *row,
                    int64_t calls, bool is_timed)
{
    if (calls == 0)
        return;
    char buffer[ROUTINE_COUNT * FORM_COUNT * PRECISION_COUNT * ROUTINE_NAME_SIZE];
    struct text routines = text_in(buffer, sizeof buffer);
    digest_append_routines(&routines, row, INT_MAX);
    json_open(NULL, '{');
    json_string("route", route_name(route));
    json_string("reason", reason);
    json_integer("calls", calls);
    json_number("seconds", is_timed ? seconds_of(&row->sum) : NAN);
    json_count("largest_n", is_timed ? row->largest : -1);
    json_split("routines", buffer, " ");
    digest_detail(row, buffer);
    json_string("detail", *buffer ? buffer : NULL);
    json_close('}');
}

static void add_rows(const struct digest *digest)
{
    json_open("rows", '[');
    for (int route = 0; route < ROUTE_COUNT; route++)
        for (int reason = 0; reason < REASON_COUNT; reason++) {
            const struct stats_row *row = &digest->shm->rows[route][reason];
            add_row(route, reason_name(reason), row, row->sum.calls, true);
        }
    add_row(ROUTE_FORWARDED, "tiny", &digest->shm->tiny, digest->tiny_calls, false);
    json_close(']');
    json_open("not_taken", '{');
    for (int i = 0; i < digest->timed_count; i++)
        json_number(digest->timed[i].name, digest->timed[i].seconds);
    json_close('}');
}

static void add_unfinished(const struct digest *digest)
{
    json_open("unfinished", '[');
    for (int i = 0; i < min64(digest->unfinished_count, MOST_UNFINISHED); i++) {
        const struct digest_call *call = &digest->unfinished[i];
        json_open(NULL, '{');
        json_string("routine", call->name);
        json_count("m", call->m);
        json_count("n", call->n);
        json_number("seconds", call->seconds);
        json_close('}');
    }
    json_close(']');
}

static void add_missed(const struct digest *digest)
{
    json_open("with_gpu", '{');
    json_integer("calls", digest->shm->missed.calls);
    json_number("seconds", seconds_of(&digest->shm->missed));
    json_number("share", digest->missed_share);
    json_number("forecast_seconds", digest->forecast_seconds > 0 ? digest->forecast_seconds : NAN);
    json_close('}');
}

static bool append_to(const char *path, struct text *line)
{
    const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    const bool is_written = file >= 0 && text_write_line(line, file);
    if (!is_written)
        warn("cannot write %s", shown(path).text);
    if (file >= 0)
        close(file);
    return is_written;
}

void summary_write_json(const struct digest *digest, const char *program, const char *path)
{
    char buffer[PIPE_BUF];
    struct text notes = text_in(buffer, sizeof buffer);
    summary_append_notes(&notes, digest, verdict_append_cause, program);
    json_begin();
    json_string("program", program);
    json_count("rank", rank_of_process()->launcher ? rank_of_process()->world : -1);
    json_number("seconds", digest->seconds);
    json_integer("processes", digest->shm->processes);
    json_integer("calls", digest->calls);
    json_integer("offloaded", digest->shm->rows[ROUTE_DEVICE][REASON_NONE].sum.calls);
    add_rows(digest);
    add_unfinished(digest);
    add_missed(digest);
    json_split("notes", buffer, "\n  ");
    struct text line = json_end();
    if (!path || !append_to(path, &line))
        summary_write(&line);
    free(line.data);
}
