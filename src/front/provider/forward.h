/* Hands a call to a provider, whatever the width of its integers. */
#ifndef LUGE_FRONT_PROVIDER_FORWARD_H
#define LUGE_FRONT_PROVIDER_FORWARD_H
#include "front/provider/provider.h"
#include "front/report/call_record.h"
#include "os/caller_state.h"

struct forwarding {
    struct provider provider;
    enum routine routine;
    const struct lapack_arguments *arguments;
    enum integer_width width, pivot_width; /* of the arguments; the native API's two differ */
};

/* Runs the provider in the caller's state, which then takes on what the provider did to it. Sets
 * INFO and returns it, or a luge_error if the provider could not be called. */
int64_t forward(const struct forwarding *, struct caller_state *);

/* The same, for a call that has been decided: notes the result and the provider in its record. */
void forward_recorded(const struct forwarding *, struct caller_state *, struct call_record *);
#endif
