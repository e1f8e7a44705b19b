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

/* A call that has begun either ends or, if it is not to count, is dropped. */
void stats_begin(struct call_record *);
void stats_end(const struct call_record *);
void stats_drop(const struct call_record *);

/* Notes again which call is under way, once its form is known. */
void stats_mark(const struct call_record *);

/* In place of those, for a call that is passed straight on. */
void stats_tiny(enum routine, enum precision);

/* The call goes to the CPU only for want of a GPU. Its time counts from here. */
void stats_miss(struct call_record *);

/* Takes that back, for a call whose time on the CPU luge will not see. */
void stats_forget_miss(struct call_record *);

/* For a routine that luge does not take. The first returns 0 if another such routine has called
 * it, and the second is then left out. Neither touches errno or the floating-point flags. */
int64_t stats_begin_timed(enum timed);
void stats_end_timed(enum timed, int64_t started);

void stats_note_slow_blas(double flops);
#endif
