/* One call into libluge.so, under the checks that apply to all: it takes the intended route, is
 * logged once, keeps a memory cap, and writes only to its outputs. Faults go to expect(). */
#ifndef LUGE_TESTING_SUPPORT_ROUTE_H
#define LUGE_TESTING_SUPPORT_ROUTE_H
#include "testing/support/call_log.h"
#include "testing/support/placement.h"
#include "testing/support/problem.h"

enum { VARIED_STORAGES = STORED_TABLE - STORED_PACKED + 1 };

struct route {
    const char *name;    /* if null, the settings name it */
    const char *devices; /* "none" is the CPU */
    struct placement placement;
    enum entry entry;
    int block, threads; /* 0: luge's choice */
    int schedule;
    const char *panel; /* null: luge's choice */
    bool capped;       /* a device has room for only about eight block columns, or members */
    bool varies;       /* each call has another storage and schedule */
    bool is_thorough;  /* takes every case of a table, where others take a sample */
    int (*enter)(luge_context *, struct placed *); /* if set, in the place of enter() */
};

/* A phrase for the name of a test. The next call overwrites it. */
const char *route_name(const struct route *);

/* With the storage and the host devices' schedule that the seed picks. */
struct route route_varied(const struct route *, uint64_t seed);

void context_set(luge_context *, const char *name, const char *value);

/* With the route's settings, but no cap. */
luge_context *route_context(const struct route *);
void context_destroy(luge_context *);

/* One thread at a time. Returns the result as new arrays. */
struct arrays route_call(const struct route *, const struct arrays *given);

/* The same for a call that may fail, so its INFO or status and the log are left to the caller. */
struct arrays route_try(const struct route *, const struct arrays *given, int *returned);

/* These also verify the result, and free the problem. */
struct arrays route_solve(const struct route *, struct problem);
void route_check(const struct route *, struct problem);

/* The same for one matrix, with no transposition. The original stays the caller's. */
struct arrays route_solve_one(const struct route *, enum routine, struct original);
void route_check_one(const struct route *, enum routine, struct original);

/* That a call with nothing to compute gives each member INFO 0. */
void route_check_empty(const struct route *, struct shape);

/* For tests that make the call themselves: takes the log's unread lines, and counts them. */
int64_t expect_route_taken(const struct route *);

/* The last of those lines. */
const struct logged_call *last_logged(void);

/* That it names this method, if its call went to a device. */
void expect_method(const char *method);
#endif
