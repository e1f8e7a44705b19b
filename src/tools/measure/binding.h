/* A task's calls into one library. The functions are looked up by name, before anything is timed.
 */
#ifndef LUGE_TOOLS_MEASURE_BINDING_H
#define LUGE_TOOLS_MEASURE_BINDING_H
#include "tools/measure/problem.h"

/* One routine in all precisions. `call` passes the problem to `function`, and returns 0 or the
 * library's own code for a failure. */
struct library_call {
    const char *name;
    int (*call)(void *function, void *context, const struct problem *);
};

/* A task that the library lacks has no entry. */
typedef struct library_call call_table[TASK_COUNT][MOST_CALLS_IN_TASK];

struct call_binding {
    int count;
    const struct library_call *calls;
    void *function[MOST_CALLS_IN_TASK];
    void *context; /* the library's handle or workspace, which is the caller's to release */
};

/* `library` is a handle for dlsym. These two end the command if a name is missing. */
void *symbol_in(void *library, const char *name);

/* The symbols are the precision's prefix, each call's name, and the suffix. */
struct call_binding binding_of(void *library, const char *prefix, const struct library_call *calls,
                               const char *suffix, void *context);

int binding_call(const struct call_binding *, int index, const struct problem *);

/* Makes the calls until one fails. */
int binding_run(const struct call_binding *, const struct problem *);
#endif
