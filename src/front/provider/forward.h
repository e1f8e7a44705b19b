/* Hands a call to a provider, whatever the width of its integers and the layout of its matrices. */
#ifndef LUGE_FRONT_PROVIDER_FORWARD_H
#define LUGE_FRONT_PROVIDER_FORWARD_H
#include "front/provider/reentry.h"
#include "front/report/call_record.h"
#include "luge.h"

/* Runs the provider in the caller's state, which then takes on what the provider did to it. It gets
 * the arguments that were `given`, if there are any and they suit it; or else it is a Fortran
 * routine. Returns INFO, or a luge_error if the provider could not be called. */
int64_t forward(const struct call *, const struct provider *, const struct arguments *given,
                struct caller_state *);

/* The same, for a call that has been decided, or a part of it. Its inner calls are known as such,
 * and its time is learnt from. */
int64_t forward_watched(const struct call_record *, const struct call *, const struct provider *,
                        const struct arguments *given);

/* That too notes the result and the provider in its record. */
void forward_recorded(struct call_record *, const struct provider *, const struct arguments *given);
#endif
