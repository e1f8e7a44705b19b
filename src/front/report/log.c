#include "front/report/log.h"

#include "os/caller_state.h"
#include "os/descriptors.h"
#include "os/rank.h"
#include "settings/file_name.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct log {
    struct log *next;
    const char *name;
    atomic_bool has_warned;
    _Atomic int64_t calls[ROUTE_COUNT], nanoseconds[ROUTE_COUNT];
    char name_storage[];
};

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct log *_Atomic logs;

const char *route_name(enum route route)
{
    static const char *const names[ROUTE_COUNT] = {"forwarded", "device", "failed", "cpu"};
    return names[route];
}

void log_append_process(struct text *line)
{
    text_append(line, " pid=%d", (int)getpid());
    if (rank_of_process()->launcher)
        text_append(line, " rank=%d", rank_of_process()->world);
}

static void forget_parents_calls(void)
{
    for (struct log *log = logs; log; log = log->next)
        for (int route = 0; route < ROUTE_COUNT; route++)
            log->calls[route] = log->nanoseconds[route] = 0;
}

static struct log *log_create(const char *name)
{
    const size_t name_size = strlen(name) + 1;
    struct log *log = calloc(1, sizeof *log + name_size);
    if (!log)
        return NULL;
    log->name = memcpy(log->name_storage, name, name_size);
    return log;
}

/* Null if out of memory. */
static struct log *log_named(const char *name)
{
    for (;;) {
        struct log *first = logs;
        for (struct log *log = first; log; log = log->next)
            if (strcmp(log->name, name) == 0)
                return log;
        struct log *log = log_create(name);
        if (!log)
            return NULL;
        log->next = first;
        if (atomic_compare_exchange_strong(&logs, &first, log)) {
            if (!first)
                pthread_atfork(NULL, NULL, forget_parents_calls);
            return log;
        }
        free(log);
    }
}

static void warn_unwritable(const struct log *log, int error_number)
{
    char buffer[LINE_SIZE], cause[128];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: LUGE_LOG=");
    text_append_quoted(&line, log->name);
    text_append(&line, ": cannot write to it: %s", strerror_r(error_number, cause, sizeof cause));
    text_write_line(&line, STDERR_FILENO);
}

/* It does not wait for a pipe to get a reader, but writes do wait for a slow one. */
static int open_to_append(const char *path)
{
    const int file =
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (file >= 0)
        fcntl(file, F_SETFL, O_APPEND);
    return file;
}

/* The file is opened for each line: a program may close descriptors that it did not open, and a
 * kept number would then lead into one of its own files. */
static bool append_to_file(const char *path, struct text *line)
{
    RESERVE_STANDARD_DESCRIPTORS();
    const int file = open_to_append(path);
    if (file < 0)
        return false;
    const bool is_written = text_write_line(line, file);
    close(file);
    return is_written;
}

/* A file that the program has open is written through the program's descriptor. Otherwise that
 * would keep its offset, and its next write would land on the line. */
static bool append(const char *log_name, struct text *line)
{
    if (strcmp(log_name, "stdout") == 0)
        return text_write_line(line, STDOUT_FILENO);
    char buffer[FILE_NAME_SIZE];
    struct text path = text_in(buffer, sizeof buffer);
    file_name_append(&path, log_name); /* each time, for a forked child's sake */
    const int descriptor = file_name_descriptor(buffer);
    if (descriptor < 0)
        return append_to_file(buffer, line);
    lseek(descriptor, 0, SEEK_END);
    return text_write_line(line, descriptor);
}

/* A LAPACK routine is no cancellation point. */
static void write_line(struct log *log, struct text *line)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (strcmp(log->name, "stderr") == 0)
        text_write_line(line, STDERR_FILENO);
    else if (!append(log->name, line) && !atomic_exchange(&log->has_warned, true))
        warn_unwritable(log, errno);
    pthread_setcancelstate(cancellation, &cancellation);
}

void log_call(const char *log_name, struct text *line, enum route route, double seconds)
{
    struct log *log = log_named(log_name);
    if (!log) { /* out of memory, which is just when the line matters */
        write_line(&(struct log){.name = log_name, .has_warned = true}, line);
        return;
    }
    log->calls[route]++;
    log->nanoseconds[route] += (int64_t)(seconds * 1e9);
    write_line(log, line);
}

static void write_summary(struct log *log)
{
    int64_t calls = 0;
    for (int route = 0; route < ROUTE_COUNT; route++)
        calls += log->calls[route];
    if (calls == 0)
        return;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: summary calls=%" PRId64, calls);
    for (int route = 0; route < ROUTE_COUNT; route++)
        text_append(&line, " %s=%" PRId64, route_name(route), log->calls[route]);
    for (int route = 0; route < ROUTE_COUNT; route++) {
        text_append(&line, " %s_seconds=", route_name(route));
        text_append_decimal(&line, 1e-9 * (double)log->nanoseconds[route], 6);
    }
    log_append_process(&line);
    write_line(log, &line);
}

/* A destructor runs after the program's atexit handlers, whose calls therefore count. */
__attribute__((destructor)) static void write_summaries(void)
{
    struct caller_state caller;
    caller_state_save(&caller);
    for (struct log *log = logs; log; log = log->next)
        write_summary(log);
    caller_state_restore(&caller);
}
