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

/* The same, for a call that has been decided: notes the result and the provider in its record. */
void forward_recorded(struct call_record *, const struct provider *, const struct arguments *given);
#endif
