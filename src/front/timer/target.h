/* The function that a timed call would have reached without luge. */
#ifndef LUGE_FRONT_TIMER_TARGET_H
#define LUGE_FRONT_TIMER_TARGET_H
#include "front/timer/entry.h"

/* Ends the program if there is none, as the loader would have. */
void *timed_target(const struct timed_name *, const void *call_site);
#endif
