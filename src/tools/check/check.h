/* What the parts of `luge check` share. They call the engine itself, which never passes a call on
 * to the CPU. */
#ifndef LUGE_TOOLS_CHECK_CHECK_H
#define LUGE_TOOLS_CHECK_CHECK_H
#include "front/engine_abi.h"
#include "tools/measure/problem.h"

/* One device, or all of them together. */
struct subject {
    const struct engine *engine;
    struct settings settings;
    struct node_report node;
    int64_t order;
};

/* These print a row for each step, and return false after the first that fails. */
bool check_routines(const struct subject *, struct buffer *);
bool check_device(const struct subject *); /* its GEMM, and its link to the host */
bool check_peer_link(const struct subject *, int to, int from);

enum fault {
    FAULT_DISABLED,
    FAULT_NO_ENGINE,
    FAULT_NO_DEVICE,
    FAULT_NO_MEMORY,
    FAULT_NO_THREADS,
    FAULT_DEVICE_FAILED,
    FAULT_WRONG_RESULT,
    FAULT_NOT_PEERS,
    FAULT_WRONG_DATA,
    FAULT_CRASH,
    FAULT_HANG
};

/* A step that takes longer, or crashes, ends the command. */
void report_set_timeout(unsigned seconds);

/* Names what the next steps test, and then each step. */
void report_subject(const char *name);
__attribute__((format(printf, 1, 2))) void report_step(const char *format, ...);

/* A step's row. Rates are per second; a step that checks no result has a negative residual. */
void report_header(void);
void report_rate(double rate, double expected, const char *unit, double residual);

/* The step's cause and cure, on stderr. They return false. */
__attribute__((format(printf, 2, 3))) bool report_fault(enum fault, const char *cause_format, ...);
bool report_status(enum status, const char *detail);

/* The last lines. */
void report_verdict(bool has_passed, double seconds);
#endif
