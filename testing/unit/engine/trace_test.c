/* LUGE_TRACE, through the engine's entry point. */
#include "device/trace.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/json.h"
#include "testing/unit/engine/problem.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEVICES = 2, SHARERS = 4, FLUSHES = 200, MOST_BYTES = 4 << 20 };

extern const struct engine luge_engine;

struct fixture {
    struct rig *rig;
    struct problem problem;
    char trace_path[32], errors_path[32];
    char *text; /* of the file that was read last */
};

static void read_file(struct fixture *fixture, const char *path)
{
    const int file = open(path, O_RDONLY);
    fixture->text[max64(0, read(file, fixture->text, MOST_BYTES - 1))] = '\0';
    close(file);
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

static bool calls_work(struct fixture *fixture, const char *trace_path, int calls)
{
    struct problem *problem = &fixture->problem;
    struct settings *settings = &fixture->rig->settings;
    snprintf(settings->trace, sizeof settings->trace, "%s", trace_path);
    bool work = true;
    for (; calls > 0; calls--) {
        problem_reset(problem);
        luge_engine.run(&problem->call, settings, &problem->outcome);
        work = work && problem_is_solved(problem);
    }
    return work;
}

static const char *line_after(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* How many spans of that operation lie on the track, which must be named once. Otherwise -1. */
static int spans_on(const char *text, int process, const char *track, const char *operation)
{
    char start[64], naming[96], span[96];
    const int length = snprintf(start, sizeof start, "{\"ph\":\"M\",\"pid\":%d,\"tid\":", process);
    snprintf(naming, sizeof naming, ",\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}", track);
    int namings = 0;
    for (const char *line = text; *line; line = line_after(line)) {
        if (strncmp(line, start, (size_t)length) != 0)
            continue;
        char *rest = NULL;
        const long thread = strtol(line + length, &rest, 10);
        if (strncmp(rest, naming, strlen(naming)) != 0)
            continue;
        namings++;
        snprintf(span, sizeof span,
                 "{\"ph\":\"X\",\"pid\":%d,\"tid\":%ld,\"name\":\"%s\",\"ts\":", process, thread,
                 operation);
    }
    return namings == 1 ? occurrences(text, span) : -1;
}

/* The matrix has four blocks, and each is one leaf. */
static bool shows_calls(const char *text, int calls, bool tests_links)
{
    bool shows = is_plain_json(text) && spans_on(text, 0, "team", "factor") == 4 * calls &&
                 spans_on(text, 0, "staging 1", "upload") >= calls &&
                 spans_on(text, 0, "staging 1", "download") >= calls &&
                 occurrences(text, "\"ts\":0.000,") == 0;
    for (int process = 1; process <= DEVICES; process++)
        shows = shows && spans_on(text, process, "compute", "gemm") >= calls &&
                spans_on(text, process, "panel", "download") == 2 * calls &&
                spans_on(text, process, "transfer", "receive") == 2 * calls + tests_links;
    return shows;
}

static void check_timeline(struct fixture *fixture)
{
    const char *name = fixture->rig->name, *path = fixture->trace_path;
    bool worked = calls_work(fixture, path, 1);
    read_file(fixture, path);
    tap_check(worked && shows_calls(fixture->text, 1, true),
              "%s: one call gives JSON with every track", name);
    worked = calls_work(fixture, path, 2);
    read_file(fixture, path);
    tap_check(worked && shows_calls(fixture->text, 3, true), "%s: further calls extend it", name);
    worked = calls_work(fixture, "", 1);
    read_file(fixture, path);
    tap_check(worked && shows_calls(fixture->text, 3, true),
              "%s: a call without a trace leaves it whole", name);
}

/* Three of the four panels have a step before them. */
static void check_governor(struct fixture *fixture)
{
    unlink(fixture->trace_path);
    fixture->rig->settings.green = GREEN_THREADS;
    const bool worked = calls_work(fixture, fixture->trace_path, 1) && calls_work(fixture, "", 1);
    fixture->rig->settings.green = GREEN_OFF;
    read_file(fixture, fixture->trace_path);
    tap_check(worked && shows_calls(fixture->text, 1, false) &&
                  occurrences(fixture->text, "\"panel threads\"") >= 4 &&
                  occurrences(fixture->text, "\"step: GPU - CPU (us)\"") == 3,
              "%s: the governor's steps are graphs", fixture->rig->name);
}

/* Under the cap, a chunk is one member. */
static void check_chunks(struct fixture *fixture)
{
    enum { COUNT = 6, ORDER = 32, CAP = 48 << 10 };
    const struct view a =
        family_matrix(FAMILY_RANDOM, &scalars[PRECISION_D], ORDER, (int64_t)COUNT * ORDER, 1);
    int32_t info[COUNT];
    struct call batch = call_of(ROUTINE_GEINV, view_cols(a, 0, ORDER), (struct view){0}, NULL);
    call_make_batch(&batch, COUNT);
    batch.info.view.data = (char *)info;
    struct settings settings = fixture->rig->settings;
    settings.memory.bytes = CAP;
    snprintf(settings.trace, sizeof settings.trace, "%s", fixture->trace_path);
    struct outcome outcome;
    unlink(fixture->trace_path);
    luge_engine.run(&batch, &settings, &outcome);
    matrix_free(a);

    read_file(fixture, fixture->trace_path);
    const char *text = fixture->text;
    tap_check(outcome.finished == COUNT && is_plain_json(text) &&
                  spans_on(text, 0, "packing", "upload") == COUNT &&
                  spans_on(text, 0, "unpacking", "download") == COUNT &&
                  occurrences(text, "\"name\":\"batch\"") == COUNT &&
                  spans_on(text, DEVICES, "compute", "batch") > 0,
              "%s: a batch shows each chunk", fixture->rig->name);
}

static void check_unwritable(struct fixture *fixture, const char *path, const char *what)
{
    const int saved = dup(STDERR_FILENO), errors = open(fixture->errors_path, O_WRONLY | O_TRUNC);
    dup2(errors, STDERR_FILENO);
    const bool worked = calls_work(fixture, path, 3);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(errors);
    read_file(fixture, fixture->errors_path);
    tap_check(worked && occurrences(fixture->text, "\n") == 1 &&
                  strstr(fixture->text, "LUGE_TRACE"),
              "%s: %s costs one warning, and no call", fixture->rig->name, what);
}

static void write_as_sharer(const char *path)
{
    struct trace *trace = trace_open(path);
    for (int flush = 0; trace && flush < FLUSHES; flush++) {
        trace_count(trace, "points", flush);
        if (!trace_flush(trace))
            _exit(1);
    }
    _exit(!trace);
}

/* The last one comes when the others have ended. */
static void check_sharing(void)
{
    struct fixture fixture = {.trace_path = P_tmpdir "/luge-trace-XXXXXX",
                              .text = allocate(MOST_BYTES, 1)};
    close(mkstemp(fixture.trace_path));
    for (int sharer = 0; sharer < SHARERS; sharer++) {
        if (fork() == 0)
            write_as_sharer(fixture.trace_path);
        while (sharer >= SHARERS - 2 && wait(NULL) > 0)
            continue;
    }
    read_file(&fixture, fixture.trace_path);
    tap_check(is_plain_json(fixture.text) &&
                  occurrences(fixture.text, "\"points\"") == SHARERS * FLUSHES &&
                  occurrences(fixture.text, "\"pid\":0,\"name\":\"points\"") == FLUSHES &&
                  occurrences(fixture.text, "CPU of process") == SHARERS,
              "processes that share a timeline keep all their events, on tracks of their own");
    unlink(fixture.trace_path);
    free(fixture.text);
}

static void suite(struct rig *rig)
{
    struct fixture fixture = {rig, .trace_path = P_tmpdir "/luge-trace-XXXXXX",
                              .errors_path = P_tmpdir "/luge-errors-XXXXXX",
                              .text = allocate(MOST_BYTES, 1)};
    close(mkstemp(fixture.trace_path));
    close(mkstemp(fixture.errors_path));
    problem_open(&fixture.problem,
                 (struct recipe){ROUTINE_GETRF, PRECISION_D, .rows = 32, .cols = 32});
    rig->settings = (struct settings){.block = 8, .threads = 2, .panel = PANEL_CPU};
    rig_use_devices(rig, DEVICES);

    check_timeline(&fixture);
    check_governor(&fixture);
    check_chunks(&fixture);
    char below_a_file[64];
    snprintf(below_a_file, sizeof below_a_file, "%s/trace.json", fixture.trace_path);
    check_unwritable(&fixture, below_a_file, "a path that cannot be opened");
    check_unwritable(&fixture, "/dev/full", "a full disk");

    unlink(fixture.trace_path);
    unlink(fixture.errors_path);
    problem_close(&fixture.problem);
    free(fixture.text);
}

int main(void)
{
    tap_check(is_plain_json("[{\"a\":0.5,\"b\":{}}, -10]\n") && !is_plain_json("[1,]") &&
                  !is_plain_json("[1]\n]") && !is_plain_json("[{\"a\":1}") &&
                  !is_plain_json("{\"a\":0,5}") && !is_plain_json(""),
              "the JSON check tells good from bad");
    check_sharing();
    run_on_rigs("timelines", suite);
    return tap_finish();
}
