#include "device/trace.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TRACKS = 512, TRACK_NAME_SIZE = 24 };

static const char BEGINNING[] =
    "[{\"ph\":\"M\",\"pid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"CPU\"}}";
static const char ENDING[] = "\n]\n";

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
    char *path;   /* absolute, so that chdir() does not split the file */
    off_t length; /* of the file, without its ending */
    FILE *file;   /* in memory, and only during a flush */
    double start;
    pthread_mutex_t lock; /* guards the list */
    struct event *first, **end;
    int tracks;
    struct track track[MAX_TRACKS];
};

/* Or it would wait for ever on a pipe that nobody reads. */
enum { OPEN_FLAGS = O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK };

struct trace *trace_open(const char *path)
{
    struct trace *trace = calloc(1, sizeof *trace);
    const int file = trace ? open(path, OPEN_FLAGS | O_CREAT | O_TRUNC, 0666) : -1;
    if (file >= 0) {
        close(file);
        trace->path = realpath(path, NULL);
    }
    if (file < 0 || !trace->path) {
        free(trace);
        return NULL;
    }
    trace->start = clock_seconds();
    trace->end = &trace->first;
    pthread_mutex_init(&trace->lock, NULL);
    return trace;
}

void trace_close(struct trace *trace)
{
    if (!trace)
        return;
    trace_flush(trace);
    free(trace->path);
    pthread_mutex_destroy(&trace->lock);
    free(trace);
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
                                           .rows = op->to.rows,
                                           .cols = op->to.cols});
}

void trace_count(struct trace *trace, const char *name, int64_t value)
{
    const double now = clock_seconds();
    add_event(trace, (struct event){{now, now}, .track = name, .is_count = true, .value = value});
}

/* The format's threads are our tracks, and its processes our devices, after the CPU. */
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
        fprintf(trace->file,
                ",\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"device "
                "%d\"}}",
                event->device + 1, event->device);
    fprintf(trace->file,
            ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"%"
            "s\"}}",
            event->device + 1, trace->tracks, track->name);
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
    fprintf(trace->file, ",\n{\"ph\":\"C\",\"pid\":0,\"name\":\"%s\",", event->track);
    write_time(trace->file, "ts", event->span.begin - trace->start);
    fprintf(trace->file, "\"args\":{\"value\":%" PRId64 "}}", event->value);
}

static void write_event(struct trace *trace, const struct event *event)
{
    const int track = track_number(trace, event);
    fprintf(trace->file, ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"name\":\"%s\",",
            event->device + 1, track, op_name(event->kind));
    write_time(trace->file, "ts", event->span.begin - trace->start);
    write_time(trace->file, "dur", event->span.end - event->span.begin);
    fprintf(trace->file, "\"args\":{\"rows\":%" PRId64 ",\"cols\":%" PRId64 "}}", event->rows,
            event->cols);
}

/* The file is open only for this: a program may close a kept descriptor and reuse its number, and a
 * forked child would write out what a stream had buffered. */
static bool append_to_file(struct trace *trace, const char *text, size_t size)
{
    const int file = open(trace->path, OPEN_FLAGS);
    if (file < 0)
        return false;
    errno = ENOSPC; /* a short write sets none */
    const bool is_written = pwrite(file, text, size, trace->length) == (ssize_t)size;
    close(file);
    if (is_written)
        trace->length += (off_t)(size - strlen(ENDING));
    return is_written;
}

bool trace_flush(struct trace *trace)
{
    char *text = NULL;
    size_t size = 0;
    trace->file = open_memstream(&text, &size);
    if (trace->file && trace->length == 0)
        fputs(BEGINNING, trace->file);
    while (trace->first) {
        struct event *event = trace->first;
        trace->first = event->next;
        if (trace->file && event->span.end > 0)
            (event->is_count ? write_count : write_event)(trace, event);
        free(event);
    }
    trace->end = &trace->first;
    if (!trace->file)
        return false;
    const bool is_whole = fputs(ENDING, trace->file) >= 0 && !ferror(trace->file);
    const bool is_written =
        fclose(trace->file) == 0 && is_whole && text && append_to_file(trace, text, size);
    free(text);
    return is_written;
}
