/* Where the exported names lead, which build-aux/routines.awk defines. */
#ifndef LUGE_LAPACK_COMPAT_EXPORTS_H
#define LUGE_LAPACK_COMPAT_EXPORTS_H
#include "front/provider/shortcut.h"
#include "lapack_compat/bare.h"

/* A call tries these first. `nrhs` is null or 0 unless it only solves. */
struct shortcut shortcut_fortran(const struct symbol *, const void *call_site, const void *m,
                                 const void *n, const void *nrhs, const void *a);
struct shortcut shortcut_lapacke(const struct symbol *, const void *call_site, int64_t m, int64_t n,
                                 int64_t nrhs, const void *a);

/* These take the arguments in their order, and return the function's value if it has one. Fortran's
 * hidden lengths are left out, since callers in other languages do not pass them. */
union value serve_fortran(const struct symbol *, const void *call_site, const union value *);
union value serve_lapacke(const struct symbol *, const void *call_site, const union value *);
void serve_mkl(const struct symbol *, const void *call_site, const union value *);
#endif
