/* What libluge-blas.so has beside its names. */
#include "lapack_compat/blas.h"

#include "luge.h"

/* By this, any luge knows the library for one of its own. */
__attribute__((visibility("default"))) const char *luge_blas_version(void);

const char *luge_blas_version(void)
{
    return luge_version();
}

void *bare_resolve(struct bare_name *name, const void *call_site)
{
    return BLAS_ENTRIES.bare_resolve(name, call_site);
}
