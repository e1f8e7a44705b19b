/* One batch through luge, under the checks that apply to all: the call succeeds by the intended
 * route, keeps a memory cap, and touches neither its inputs nor anything outside the members. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_ATTEMPT_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_ATTEMPT_H
#include "testing/routines/contract/batch/native.h"

struct batch_route {
    const char *name;
    const char *devices; /* "none" is the CPU's loop */
    struct whereabouts whereabouts;
    bool capped;        /* a device has room for only a few members */
    bool is_thorough;   /* takes every case of a table, where others take a sample */
    batch_entry *getc2; /* if set, batches have one member, and go through this */
};

/* Returns the outcome as a new batch. The seed picks the arrangement and the host devices'
 * schedule. One thread at a time. */
struct members attempt(const struct batch_route *route, const struct members *given, uint64_t seed);

/* That the last attempt, if it went to a device, reached the kernels that it was meant for. */
void expect_method(const char *method);

/* For tests that make the call themselves. */
void expect_about_batch(const struct batch_route *route, struct shape shape, const char *manner);
void expect_inputs_kept(const struct members *given, const struct members *result);

/* Takes all unread lines of the log, and returns how many there were. */
int64_t expect_route_taken(const struct batch_route *route);
#endif
