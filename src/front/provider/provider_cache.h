/* Providers by symbol and call site, since two plug-ins of one program may have a LAPACK each. */
#ifndef LUGE_FRONT_PROVIDER_PROVIDER_CACHE_H
#define LUGE_FRONT_PROVIDER_PROVIDER_CACHE_H
#include "front/provider/provider.h"

/* For a call that came by this name, whose symbol is static. If the width of its integers is in
 * doubt, it says so once or ends the program. */
struct provider provider_of_caller(const struct symbol *, const void *call_site);

/* The same in a few nanoseconds and without a lock; or null if it would take more. */
const struct provider *provider_cached(const struct symbol *, const void *call_site);

/* For a call that luge makes itself, on behalf of the code at `call_site`. */
struct provider provider_for(const struct symbol *, const void *call_site,
                             const char *lapack_setting);
#endif
