/* Providers by symbol and call site, since two plug-ins of one program may have a LAPACK each. */
#ifndef LUGE_LAPACK_COMPAT_PROVIDER_CACHE_H
#define LUGE_LAPACK_COMPAT_PROVIDER_CACHE_H
#include "lapack_compat/provider.h"

/* Null if provider_for has not found one yet. Takes a few nanoseconds and no lock. */
const struct provider *provider_cached(const struct symbol *, const void *call_site,
                                       const char *lapack_setting);

/* provider_search, once. */
struct provider provider_for(const struct symbol *, const void *call_site,
                             const char *lapack_setting);
#endif
