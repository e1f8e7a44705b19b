/* One call of each kind that luge routes in its own way, in double precision. */
#ifndef LUGE_TESTING_INTERPOSE_HOSTS_JOB_H
#define LUGE_TESTING_INTERPOSE_HOSTS_JOB_H
#include "testing/support/problem.h"

enum job_kind { JOB_GETRF, JOB_GETC2, JOB_BATCH, JOB_KINDS };
enum { JOB_ORDER = 40 };

struct job {
    luge_context *context;
    struct problem problem;
    struct arrays work;
    struct view given, a; /* the members of these two, side by side */
    enum entry entry;
    int info;
};

/* A batch is always native. */
struct job job_create(enum job_kind, enum entry, int order);
void job_destroy(const struct job *);

/* Calls luge on a fresh copy, and does no arithmetic itself. A thread can start here. */
void *job_call(void *job);

bool job_is_right(const struct job *);

/* Makes one call of each kind. */
bool jobs_are_right(enum entry);
#endif
