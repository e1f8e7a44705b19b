/* A oneMKL that computes nothing, prints each visit, and is known by its INFO of 77. Its plain
 * names take integers of MOCK_MKL_BITS. */
#include "base/integer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef const void *in;

#pragma GCC visibility push(default)
void dgetrf_batch_(in m, in n, double *const *a, in lda, in ipiv, in groups, in sizes, void *info);
void dgetri_batch_strided_(in n, in a, in lda, in stride_a, in ipiv, in stride_ipiv, double *work,
                           in lwork, in count, void *info);
void dgetrs_batch_strided_(const char *trans, in n, in nrhs, in a, in lda, in stride_a, in ipiv,
                           in stride_ipiv, in b, in ldb, in stride_b, in count, void *info);
#pragma GCC visibility pop

static enum integer_width width(void)
{
    const char *bits = getenv("MOCK_MKL_BITS");
    return bits && strcmp(bits, "64") == 0 ? WIDTH_64 : WIDTH_32;
}

static void visit(in n, int64_t groups, in sizes, void *info)
{
    if (integer_load(width(), n, 0) == 1) { /* luge's probe */
        integer_store(width(), info, 0, 0);
        return;
    }
    printf("mkl");
    for (int64_t group = 0, member = 0; group < groups; group++) {
        const int64_t size = integer_load(width(), sizes, group);
        printf(" %" PRId64 "x%" PRId64, size, integer_load(width(), n, group));
        for (int64_t k = 0; k < size; k++)
            integer_store(width(), info, member++, 77);
    }
    putchar('\n');
}

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Marks the first matrix that it is given, which is then wrong. */
void dgetrf_batch_(in m, in n, double *const *a, in lda, in ipiv, in groups, in sizes, void *info)
{
    visit(n, integer_load(width(), groups, 0), sizes, info);
    a[0][0] = 0;
}

/* Its answer to a query is too small. */
void dgetri_batch_strided_(in n, in a, in lda, in stride_a, in ipiv, in stride_ipiv, double *work,
                           in lwork, in count, void *info)
{
    visit(n, 1, count, info);
    *work = 1;
}

void dgetrs_batch_strided_(const char *trans, in n, in nrhs, in a, in lda, in stride_a, in ipiv,
                           in stride_ipiv, in b, in ldb, in stride_b, in count, void *info)
{
    visit(n, 1, count, info);
}
/* NOLINTEND(misc-unused-parameters) */
