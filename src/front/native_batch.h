#ifndef LUGE_FRONT_NATIVE_BATCH_H
#define LUGE_FRONT_NATIVE_BATCH_H
#include "luge.h"
#include "routine/batch.h"

enum native_form { FORM_STRIDED, FORM_TABLE, FORM_SINGLE /* luge_?getc2 */ };

/* One of luge.h's batch routines, and its arguments. Those that it does not have are zero. */
struct native_batch {
    enum routine routine;
    enum pivoting pivoting;
    enum precision precision;
    enum native_form form;
    char trans;
    int64_t m, n, nrhs, lda, stride_a, ldb, stride_b, count;
    const void *a, *b;
    const int32_t *ipiv, *jpiv;
    int32_t *info;
};

int native_batch_run(const luge_context *, const void *call_site, const struct native_batch *);
#endif
