#ifndef LUGE_LAPACK_COMPAT_INTERCEPT_H
#define LUGE_LAPACK_COMPAT_INTERCEPT_H
#include "lapack_compat/symbol.h"

/* The body of every exported LAPACK name. `call_site` is that function's return address. */
void intercept(const struct symbol *, const void *call_site, const struct lapack_arguments *);
#endif
