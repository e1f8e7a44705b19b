/* Counts this process's calls for the summary of `luge run`. Only stats_join may be called while
 * stats_is_kept is false. */
#ifndef LUGE_FRONT_REPORT_STATS_H
#define LUGE_FRONT_REPORT_STATS_H
#include "front/report/call_record.h"

extern __attribute__((visibility("hidden"))) struct stats_shm *stats_shm;

static inline bool stats_is_kept(void)
{
    return __builtin_expect(stats_shm != NULL, 0);
}

/* Once, before the first call. */
void stats_join(void);

void stats_begin(void);
void stats_end(const struct call_record *);

/* In place of those two, for a call that is passed straight on. */
void stats_tiny(enum routine, enum precision);

/* The call goes to the CPU only for want of a GPU. Its time counts from here. */
void stats_miss(struct call_record *);

/* Takes that back, for a call whose time on the CPU luge will not see. */
void stats_forget_miss(struct call_record *);
#endif
