/* What one file has to do with luge. */
#ifndef LUGE_TOOLS_INSPECT_OBJECT_H
#define LUGE_TOOLS_INSPECT_OBJECT_H
#include "tools/inspect/binary.h"

#include <limits.h>

struct object {
    char path[PATH_MAX];
    const char *problem; /* why it is neither a binary nor a script, after "PATH: "; or null */
    char interpreter[NAME_MAX + 1]; /* if it is a script */
    bool is_foreign, is_program, is_static, uses_musl, is_privileged, has_auditor, has_symbols;
    bool is_luge, can_load_code, can_start_programs;
    bool uses_scipy;                     /* whose Cython modules hand it LAPACK's routines */
    bool exports_lapack, defines_lapack; /* any of the names that luge exports */
    bool exports_getrf;                  /* which a BLAS does not */
    bool mentions_lapack;                /* it has the names that LAPACK gives xerbla */
    char **imports;                      /* of those names, sorted */
    size_t import_count;
};

/* Only a file that is not `is_dependency` is searched for mentions. */
struct object *object_read(const char *path, bool is_dependency);
void object_free(struct object *);
#endif
