#ifndef LUGE_LAPACK_COMPAT_GETC2_H
#define LUGE_LAPACK_COMPAT_GETC2_H
#include "front/provider/symbol.h"

struct getc2_arguments {
    const void *n, *lda;
    void *a, *ipiv, *jpiv, *info;
};

/* One call of LAPACK's ?getc2. `call_site` is the return address in the program. */
void intercept_getc2(const struct symbol *, const void *call_site, const struct getc2_arguments *);
#endif
