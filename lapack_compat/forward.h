/* Hands a call to a provider, whatever the width of its integers. */
#ifndef LUGE_LAPACK_COMPAT_FORWARD_H
#define LUGE_LAPACK_COMPAT_FORWARD_H
#include "base/caller_state.h"
#include "front/record.h"
#include "lapack_compat/provider.h"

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
void forward_recorded(const struct forwarding *, struct caller_state *, struct record *);

/* The decided call that this thread has handed to a provider, known by one of its arrays. A library
 * that calls luge back with that array, as the reference gesv and LAPACKE do, is only finishing the
 * same call. A flag would stay set for all calls after a longjmp out of the provider. */
struct forward_mark {
    const void *array;
    bool is_bad; /* xerbla may well jump, so such a mark only keeps the error from a second line */
};

/* Returns the mark that it replaces. forward_recorded marks by itself. */
struct forward_mark forward_mark(struct forward_mark);
bool forward_is_under_way(const void *array);

/* Inline, for tiny calls. The other TLS models would add the dynamic linker to libluge.so's
 * dependencies. */
extern _Thread_local struct forward_mark forward_current __attribute__((tls_model("initial-exec")));
static inline bool forward_is_logged(const void *array)
{
    return array == forward_current.array && array;
}
#endif
