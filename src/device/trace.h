/* A timeline of operations, written in the JSON trace event format that Perfetto opens. */
#ifndef LUGE_DEVICE_TRACE_H
#define LUGE_DEVICE_TRACE_H
#include "device/op.h"

#include <errno.h>

struct trace;

struct span {
    double begin, end; /* clock_seconds(); a span that never ended is left out */
};

enum { TRACE_NOT_A_TIMELINE = EILSEQ }; /* the errno for a file with other contents */

/* Begins a timeline, or joins the one that the file holds; other processes may write to it too.
 * Null, with errno set, if it cannot be written. */
struct trace *trace_open(const char *path);

/* After a flush. */
void trace_close(struct trace *);

/* A span for the caller to fill in before the next flush. Any thread may call; `track` must stay
 * valid until that flush. Null if there is no trace, or no memory. */
struct span *trace_add(struct trace *, int device, const char *track, const struct op *);

/* A point, at this moment, in the CPU's graph of that name, which is a literal. */
void trace_count(struct trace *, const char *name, int64_t value);

/* Simulated time outruns the real, so each simulated call begins where the last one ended. */
double *trace_simulated_end(struct trace *);

/* Appends the spans added so far, leaving a complete file. False, with errno set, on failure. */
bool trace_flush(struct trace *);
#endif
