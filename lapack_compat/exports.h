/* Where the exported names lead, which build-aux/routines.awk defines. Each of these takes the
 * arguments in their order, and returns the function's value if it has one. Fortran's hidden
 * lengths are left out, since callers in other languages do not pass them. */
#ifndef LUGE_LAPACK_COMPAT_EXPORTS_H
#define LUGE_LAPACK_COMPAT_EXPORTS_H
#include "lapack_compat/bare.h"

union value serve_fortran(const struct symbol *, const void *call_site, const union value *);
union value serve_lapacke(const struct symbol *, const void *call_site, const union value *);
void serve_mkl(const struct symbol *, const void *call_site, const union value *);
#endif
