/* The logs that LUGE_LOG names, and their summaries at exit. */
#ifndef LUGE_FRONT_REPORT_LOG_H
#define LUGE_FRONT_REPORT_LOG_H
#include "base/text.h"

/* ROUTE_CPU is luge's own loop over a batch. */
enum route { ROUTE_FORWARDED, ROUTE_DEVICE, ROUTE_FAILED, ROUTE_CPU, ROUTE_COUNT };

const char *route_name(enum route);

/* Says who writes the line: the pid, and in an MPI job the rank. */
void log_append_process(struct text *line);

/* Appends one call's line to "stderr", "stdout" or a file, and counts it for the log's summary. */
void log_call(const char *log_name, struct text *line, enum route, double seconds);

/* Ends the program. Of all threads and exit handlers that come here, only the first writes its
 * line. */
_Noreturn void fatal_end(struct text *line);
#endif
