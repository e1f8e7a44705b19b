/* Problems whose answers are known, for client.c. */
#ifndef LUGE_TESTING_INTERPOSE_FRONT_CLIENT_PROBLEM_H
#define LUGE_TESTING_INTERPOSE_FRONT_CLIENT_PROBLEM_H
#include "routine/call.h"
#include "testing/interpose/front/client_call.h"

/* Several of them lie one after another in each array. */
struct problem {
    enum routine routine;
    const struct options *options;
    struct view a, b, work;
    void *pivots;
};

struct problem problem_create(const struct scalar *, enum routine, const struct options *,
                              int64_t count);
void problem_destroy(struct problem *);
struct problem problem_member(const struct problem *, int64_t index);

/* The last word of the client's line. */
const char *problem_verdict(const struct problem *);

int64_t load_integer(const struct problem *, const void *array, int64_t index);
void store_integer(const struct problem *, void *array, int64_t index, int64_t value);

/* The function of this name in the global scope, spelt as the options say. */
void *problem_function(const struct problem *, const char *name);
#endif
