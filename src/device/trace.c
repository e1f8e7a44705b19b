#include "device/trace.h"

#include "base/text.h"
#include "os/clock.h"
#include "os/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TRACKS = 512, TRACK_NAME_SIZE = 24 };

/* The first event has the time from which every process counts. */
#define BEGINNING "[{\"ph\":\"M\",\"pid\":0,\"name\":\"luge_start\",\"args\":{\"unix_us\":"
static const char ENDING[] = "\n]\n";
enum { ENDING_LENGTH = sizeof ENDING - 1, FIRST_EVENT_SIZE = sizeof BEGINNING + 32 };

struct event {
    struct span span;
    struct event *next;
    const char *track;
    int device;
    enum op_kind kind;
    int64_t rows, cols;
    bool is_count; /* then `track` is the graph's name */
    int64_t value;
};

struct track {
    int device;
    char name[TRACK_NAME_SIZE];
};

struct trace {
    char *path;
    FILE *file;      /* in memory, and only during a flush */
    int64_t cpu_pid; /* what the format takes for this process's CPU; -1 until the first flush */
    double start, simulated_end;
    pthread_mutex_t lock; /* guards the list */
    struct event *first, **end;
    int tracks;
    struct track track[MAX_TRACKS];
};

/* The file is open only for a moment: a program may close a kept descriptor and reuse its number.
 * Other processes wait until it is closed, unless the file system has no locks. */
static int open_locked(const char *path, int flags)
{
    const int file = open(path, flags | O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (file >= 0)
        TEMP_FAILURE_RETRY(fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK}));
    return file;
}

/* Replaces what follows `offset`, and puts `before` back if that fails. */
static bool write_end(int file, off_t offset, const char *text, const char *before)
{
    errno = ENOSPC; /* a short write sets none */
    if (pwrite(file, text, strlen(text), offset) == (ssize_t)strlen(text))
        return true;
    const int error = errno;
    if (ftruncate(file, offset) == 0 && pwrite(file, before, strlen(before), offset) < 0)
        return false;
    errno = error;
    return false;
}

/* Where the ending begins, or -1. */
static off_t find_ending(int file)
{
    char found[ENDING_LENGTH];
    const off_t offset = lseek(file, -ENDING_LENGTH, SEEK_END);
    const bool is_found = offset > 0 && read(file, found, sizeof found) == sizeof found &&
                          memcmp(found, ENDING, sizeof found) == 0;
    errno = TRACE_NOT_A_TIMELINE;
    return is_found ? offset : -1;
}

/* Reads the file's start, or gives an empty file this moment as its own. */
static bool join(struct trace *trace, int file)
{
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    const int64_t now = INT64_C(1000000) * wall.tv_sec + wall.tv_nsec / 1000;
    trace->start = clock_seconds();
    char head[FIRST_EVENT_SIZE] = "";
    const ssize_t length = pread(file, head, sizeof head - 1, 0);
    if (length <= 0) {
        snprintf(head, sizeof head, BEGINNING "%" PRId64 "}}%s", now, ENDING);
        return length == 0 && write_end(file, 0, head, "");
    }
    struct word rest = word_trimmed(head);
    int64_t start = 0;
    errno = TRACE_NOT_A_TIMELINE;
    if (!word_take(&rest, BEGINNING) || !word_take_integer(&rest, INT64_MAX, &start))
        return false;
    trace->start -= 1e-6 * (double)max64(0, now - start); /* hosts' clocks differ a little */
    return true;
}

struct trace *trace_open(const char *path)
{
    struct trace *trace = calloc(1, sizeof *trace);
    const int file = trace ? open_locked(path, O_CREAT) : -1;
    if (file >= 0) {
        trace->path = join(trace, file) ? strdup(path) : NULL;
        close(file);
    }
    if (file < 0 || !trace->path) {
        free(trace);
        return NULL;
    }
    trace->cpu_pid = -1;
    trace->end = &trace->first;
    pthread_mutex_init(&trace->lock, NULL);
    return trace;
}

void trace_close(struct trace *trace)
{
    if (!trace)
        return;
    free(trace->path);
    pthread_mutex_destroy(&trace->lock);
    free(trace);
}

double *trace_simulated_end(struct trace *trace)
{
    return &trace->simulated_end;
}

static struct span *add_event(struct trace *trace, struct event contents)
{
    struct event *event = trace ? malloc(sizeof *event) : NULL;
    if (!event)
        return NULL;
    *event = contents;
    pthread_mutex_lock(&trace->lock);
    *trace->end = event;
    trace->end = &event->next;
    pthread_mutex_unlock(&trace->lock);
    return &event->span;
}

struct span *trace_add(struct trace *trace, int device, const char *track, const struct op *op)
{
    return add_event(trace, (struct event){.track = track,
                                           .device = device,
                                           .kind = op->kind,
                                           .rows = op->c.rows,
                                           .cols = op->c.cols});
}

void trace_count(struct trace *trace, const char *name, int64_t value)
{
    const double now = clock_seconds();
    add_event(trace, (struct event){{now, now}, .track = name, .is_count = true, .value = value});
}

/* The format's threads are our tracks, and its processes our devices, after the CPU. */
static void begin_event(const struct trace *trace, char phase, int device)
{
    fprintf(trace->file, ",\n{\"ph\":\"%c\",\"pid\":%" PRId64 ",", phase,
            trace->cpu_pid + device + 1);
}

static void name_device(const struct trace *trace, int device)
{
    begin_event(trace, 'M', device);
    fputs("\"name\":\"process_name\",\"args\":{\"name\":\"", trace->file);
    if (device < 0)
        fputs("CPU", trace->file);
    else
        fprintf(trace->file, "device %d", device);
    if (rank_of_process()->launcher)
        fprintf(trace->file, " of rank %d\"}}", rank_of_process()->world);
    else
        fprintf(trace->file, " of process %d\"}}", (int)getpid());
}

static int track_number(struct trace *trace, const struct event *event)
{
    for (int number = 0; number < trace->tracks; number++)
        if (trace->track[number].device == event->device &&
            strcmp(trace->track[number].name, event->track) == 0)
            return number + 1;
    if (trace->tracks == MAX_TRACKS)
        return 0;

    struct track *track = &trace->track[trace->tracks++];
    track->device = event->device;
    snprintf(track->name, sizeof track->name, "%s", event->track);
    if (event->device >= 0)
        name_device(trace, event->device);
    begin_event(trace, 'M', event->device);
    fprintf(trace->file, "\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
            trace->tracks, track->name);
    return trace->tracks;
}

/* Microseconds, printed from integers because the program's locale may have a decimal comma. */
static void write_time(FILE *file, const char *key, double seconds)
{
    const int64_t nanoseconds = max64(0, (int64_t)(seconds * 1e9));
    fprintf(file, "\"%s\":%" PRId64 ".%03" PRId64 ",", key, nanoseconds / 1000, nanoseconds % 1000);
}

static void write_count(struct trace *trace, const struct event *event)
{
    begin_event(trace, 'C', -1);
    fprintf(trace->file, "\"name\":\"%s\",", event->track);
    write_time(trace->file, "ts", event->span.begin - trace->start);
    fprintf(trace->file, "\"args\":{\"value\":%" PRId64 "}}", event->value);
}

static void write_event(struct trace *trace, const struct event *event)
{
    const int track = track_number(trace, event);
    begin_event(trace, 'X', event->device);
    fprintf(trace->file, "\"tid\":%d,\"name\":\"%s\",", track, op_name(event->kind));
    write_time(trace->file, "ts", event->span.begin - trace->start);
    write_time(trace->file, "dur", event->span.end - event->span.begin);
    fprintf(trace->file, "\"args\":{\"rows\":%" PRId64 ",\"cols\":%" PRId64 "}}", event->rows,
            event->cols);
}

static bool append_events(struct trace *trace, int file)
{
    char *text = NULL;
    size_t size = 0;
    const off_t offset = find_ending(file);
    trace->file = offset > 0 ? open_memstream(&text, &size) : NULL;
    if (!trace->file)
        return false;
    /* Unlike a real pid, an offset is unique across hosts. Each event is longer than the number of
     * devices, so there is room for theirs. */
    if (trace->cpu_pid < 0) {
        trace->cpu_pid = offset < (off_t)FIRST_EVENT_SIZE ? 0 : offset;
        name_device(trace, -1);
    }
    for (const struct event *event = trace->first; event; event = event->next)
        if (event->span.end > 0)
            (event->is_count ? write_count : write_event)(trace, event);
    const bool is_whole = fputs(ENDING, trace->file) >= 0 && !ferror(trace->file);
    const bool is_written =
        fclose(trace->file) == 0 && is_whole && text && write_end(file, offset, text, ENDING);
    free(text);
    return is_written;
}

bool trace_flush(struct trace *trace)
{
    const int file = open_locked(trace->path, 0);
    const bool is_written = file >= 0 && append_events(trace, file);
    if (file >= 0)
        close(file);
    while (trace->first) {
        struct event *event = trace->first;
        trace->first = event->next;
        free(event);
    }
    trace->end = &trace->first;
    return is_written;
}
