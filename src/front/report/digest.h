/* What the shared counters say of a run, for the summary's text and for its JSON. The program
 * could have written anything into them. */
#ifndef LUGE_FRONT_REPORT_DIGEST_H
#define LUGE_FRONT_REPORT_DIGEST_H
#include "front/report/stats_shm.h"

enum { MOST_UNFINISHED = 4, ROUTINE_NAME_SIZE = 32 };

struct digest {
    const struct stats_shm *shm;
    double seconds;
    int64_t calls, tiny_calls;

    int timed_count;
    struct digest_timed {
        const char *name;
        double seconds;
    } timed[TIMED_COUNT]; /* those that were called, the longest first */

    int unfinished_count; /* it may be more than are listed */
    struct digest_call {
        char name[ROUTINE_NAME_SIZE];
        int64_t m, n; /* negative for a routine that is only timed */
        double seconds;
    } unfinished[MOST_UNFINISHED];

    double missed_share;     /* of the run, in which a call was on the CPU for want of a GPU */
    double forecast_seconds; /* of the whole run on a GPU node; 0 if there is no forecast */
};

void digest_take(struct digest *, const struct stats_shm *, double run_seconds);

static inline double seconds_of(const struct stats_sum *sum)
{
    return 1e-9 * (double)sum->nanoseconds;
}

/* Each after a blank, and then how many more there are. */
void digest_append_routines(struct text *, const struct stats_row *, int most);

void digest_detail(const struct stats_row *, char detail[STATUS_DETAIL_SIZE]);
#endif
