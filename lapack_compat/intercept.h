#ifndef LUGE_LAPACK_COMPAT_INTERCEPT_H
#define LUGE_LAPACK_COMPAT_INTERCEPT_H
#include "front/provider/forward.h"

/* The body of every exported LAPACK name. `call_site` is that function's return address. */
void intercept(const struct symbol *, const void *call_site, const struct lapack_arguments *);

/* The same once the provider is known, between caller_state_save and caller_state_restore. */
void intercept_decide_and_run(const struct symbol *, const struct forwarding *,
                              const struct settings *, struct caller_state *);
#endif
