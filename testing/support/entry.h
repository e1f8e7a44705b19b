/* The ways in which a program can make a call. */
#ifndef LUGE_TESTING_SUPPORT_ENTRY_H
#define LUGE_TESTING_SUPPORT_ENTRY_H
#include "luge.h"
#include "routine/call.h"

enum entry {
    ENTRY_NATIVE, /* luge_dgetrf */
    ENTRY_LAPACK, /* luge's dgetrf_; geinv has no such name, and stays native */
};

/* Makes the call and returns INFO. Arguments pass unchecked, and a transposition outside its
 * enumeration becomes a letter that LAPACK does not know. Only the native API uses the context. */
int enter(enum entry entry, luge_context *context, const struct call *call);

/* luge's ?getri_ with the caller's workspace. */
int enter_getri(const struct call *call, void *work, int lwork);
#endif
