/* libluge-timer.so has only names. They lead into libluge.so through this function. */
#ifndef LUGE_FRONT_TIMER_ENTRY_H
#define LUGE_FRONT_TIMER_ENTRY_H
#include "front/report/timed.h"

enum { TIMED_WORDS = 28 };

struct timed_name {
    enum timed routine;
    const char *text;                /* the symbol's, such as "scipy_dsyevd_" */
    void *(*next)(const char *text); /* dlsym with RTLD_NEXT, from that library */
};

/* Passes the call on as it is. The result is for a LAPACK made by f2c, whose routines have one. */
__attribute__((visibility("default"))) int
luge_private_timed(const struct timed_name *, const void *call_site, void *const word[TIMED_WORDS]);
#endif
