/* LUGE_TRACE, through the engine's entry point. */
#include "device/trace.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEVICES = 2, WRITERS = 4, FLUSHES = 200, MOST_BYTES = 4 << 20 };

extern const struct engine luge_engine;

static const struct problem_spec lu = {ROUTINE_GETRF, PRECISION_D, .m = 32, .n = 32};

struct files {
    struct fixture *fixture;
    char trace_path[32], errors_path[32];
    char *text; /* of the file that was read last */
};

static void read_file(struct files *files, const char *path)
{
    const int file = open(path, O_RDONLY);
    files->text[max64(0, read(file, files->text, MOST_BYTES - 1))] = '\0';
    close(file);
}

static bool is_json(const char *path)
{
    char *const command[] = {"python3",   "-I",         "-S",        "-m",
                             "json.tool", (char *)path, "/dev/null", NULL};
    pid_t child = 0;
    int status = -1;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) != 0)
        tap_note("this test needs python3");
    else
        waitpid(child, &status, 0);
    return status == 0;
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

static bool calls_work(struct files *files, const char *trace_path, int calls)
{
    struct fixture *fixture = files->fixture;
    struct settings *settings = &fixture->settings;
    snprintf(settings->trace, sizeof settings->trace, "%s", trace_path);
    bool work = true;
    for (; calls > 0; calls--) {
        fixture_reset(fixture);
        luge_engine.run(&fixture->call, settings, &fixture->outcome);
        work = work && fixture_is_solved(fixture);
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
static bool shows_calls(struct files *files, int calls, bool tests_links)
{
    read_file(files, files->trace_path);
    const char *text = files->text;
    bool shows = is_json(files->trace_path) && spans_on(text, 0, "team", "factor") == 4 * calls &&
                 spans_on(text, 0, "staging 1", "upload") >= calls &&
                 spans_on(text, 0, "staging 1", "download") >= calls &&
                 occurrences(text, "\"ts\":0.000,") == 0;
    for (int process = 1; process <= DEVICES; process++)
        shows = shows && spans_on(text, process, "compute", "gemm") >= calls &&
                spans_on(text, process, "panel", "download") == 2 * calls &&
                spans_on(text, process, "transfer", "receive") == 2 * calls + tests_links;
    return shows;
}

static void check_timeline(struct files *files)
{
    const char *name = files->fixture->name, *path = files->trace_path;
    bool worked = calls_work(files, path, 1);
    tap_check(worked && shows_calls(files, 1, true), "%s: one call gives JSON with every track",
              name);
    worked = calls_work(files, path, 2);
    tap_check(worked && shows_calls(files, 3, true), "%s: further calls extend it", name);
    worked = calls_work(files, "", 1);
    tap_check(worked && shows_calls(files, 3, true), "%s: a call without a trace leaves it whole",
              name);
}

/* Three of the four panels have a step before them. */
static void check_governor(struct files *files)
{
    unlink(files->trace_path);
    files->fixture->settings.green = GREEN_THREADS;
    const bool worked = calls_work(files, files->trace_path, 1) && calls_work(files, "", 1);
    files->fixture->settings.green = GREEN_OFF;
    tap_check(worked && shows_calls(files, 1, false) &&
                  occurrences(files->text, "\"panel threads\"") >= 4 &&
                  occurrences(files->text, "\"step: GPU - CPU (us)\"") == 3,
              "%s: the governor's steps are graphs", files->fixture->name);
}

/* Under the cap, a chunk is one member. */
static void check_chunks(struct files *files)
{
    enum { COUNT = 6, ORDER = 32, CAP = 48 << 10 };
    struct fixture *fixture = files->fixture;
    fixture_load(fixture,
                 (struct problem_spec){ROUTINE_GEINV, PRECISION_D, ORDER, ORDER, .count = COUNT});
    fixture->settings.memory.bytes = CAP;
    unlink(files->trace_path);
    const bool worked = calls_work(files, files->trace_path, 1);
    fixture->settings.memory.bytes = 0;
    fixture_load(fixture, lu);
    read_file(files, files->trace_path);
    const char *text = files->text;
    tap_check(worked && is_json(files->trace_path) &&
                  spans_on(text, 0, "packing", "upload") == COUNT &&
                  spans_on(text, 0, "unpacking", "download") == COUNT &&
                  occurrences(text, "\"name\":\"batch\"") == COUNT &&
                  spans_on(text, DEVICES, "compute", "batch") > 0,
              "%s: a batch shows each chunk", files->fixture->name);
}

static void check_unwritable(struct files *files, const char *path, const char *what)
{
    const int saved = dup(STDERR_FILENO), errors = open(files->errors_path, O_WRONLY | O_TRUNC);
    dup2(errors, STDERR_FILENO);
    const bool worked = calls_work(files, path, 3);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(errors);
    read_file(files, files->errors_path);
    tap_check(worked && occurrences(files->text, "\n") == 1 && strstr(files->text, "LUGE_TRACE"),
              "%s: %s costs one warning, and no call", files->fixture->name, what);
}

static void write_beside_others(const char *path)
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
    struct files files = {.trace_path = P_tmpdir "/luge-trace-XXXXXX",
                          .text = allocate(MOST_BYTES, 1)};
    close(mkstemp(files.trace_path));
    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork() == 0)
            write_beside_others(files.trace_path);
        while (writer >= WRITERS - 2 && wait(NULL) > 0)
            continue;
    }
    read_file(&files, files.trace_path);
    tap_check(is_json(files.trace_path) &&
                  occurrences(files.text, "\"points\"") == WRITERS * FLUSHES &&
                  occurrences(files.text, "\"pid\":0,\"name\":\"points\"") == FLUSHES &&
                  occurrences(files.text, "CPU of process") == WRITERS,
              "processes that share a timeline keep all their events, on tracks of their own");
    unlink(files.trace_path);
    free(files.text);
}

static void suite(struct fixture *fixture)
{
    struct files files = {fixture, .trace_path = P_tmpdir "/luge-trace-XXXXXX",
                          .errors_path = P_tmpdir "/luge-errors-XXXXXX",
                          .text = allocate(MOST_BYTES, 1)};
    close(mkstemp(files.trace_path));
    close(mkstemp(files.errors_path));
    fixture_load(fixture, lu);
    fixture->settings = (struct settings){.block = 8, .threads = 2, .panel = PANEL_CPU};
    fixture_use_devices(fixture, DEVICES);

    check_timeline(&files);
    check_governor(&files);
    check_chunks(&files);
    char below_a_file[64];
    snprintf(below_a_file, sizeof below_a_file, "%s/trace.json", files.trace_path);
    check_unwritable(&files, below_a_file, "a path that cannot be opened");
    check_unwritable(&files, "/dev/full", "a full disk");

    unlink(files.trace_path);
    unlink(files.errors_path);
    free(files.text);
}

int main(void)
{
    tap_check(!is_json("/dev/null"), "the JSON check can fail");
    check_sharing();
    run_on_fixtures("timelines", suite);
    return tap_finish();
}
