/* Counts this process's calls for the summary of `luge run`. Only tally_join may be called while
 * tally_is_kept is false. */
#ifndef LUGE_FRONT_TALLY_H
#define LUGE_FRONT_TALLY_H
#include "front/record.h"

extern __attribute__((visibility("hidden"))) struct tally_sheet *tally_sheet;

static inline bool tally_is_kept(void)
{
    return __builtin_expect(tally_sheet != NULL, 0);
}

/* Once, before the first call. */
void tally_join(void);

void tally_begin(void);
void tally_end(const struct record *);

/* The call goes to the CPU only for want of a GPU. Its time counts from here. */
void tally_miss(struct record *);
#endif
