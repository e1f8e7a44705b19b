/* What luge demands of a batch's arguments. */
#ifndef LUGE_ROUTINE_BATCH_ARGUMENTS_H
#define LUGE_ROUTINE_BATCH_ARGUMENTS_H
#include "routine/batch.h"

/* Every batch routine takes some of these, in this order. Each interface knows their positions. */
enum argument {
    ARGUMENT_NONE,
    ARGUMENT_TRANS,
    ARGUMENT_M,
    ARGUMENT_N,
    ARGUMENT_NRHS,
    ARGUMENT_A,
    ARGUMENT_LDA,
    ARGUMENT_STRIDE_A,
    ARGUMENT_IPIV,
    ARGUMENT_STRIDE_IPIV,
    ARGUMENT_JPIV,
    ARGUMENT_B,
    ARGUMENT_LDB,
    ARGUMENT_STRIDE_B,
    ARGUMENT_INFO,
    ARGUMENT_COUNT,
    ARGUMENT_WORK, /* these three are oneMKL's, which has an order of its own */
    ARGUMENT_LWORK,
    ARGUMENT_GROUP_COUNT,
    ARGUMENT_END
};

static inline bool batch_has_empty_members(const struct batch *batch)
{
    return batch->rows == 0 || batch->cols == 0 ||
           (batch->routine == ROUTINE_GETRS && batch->nrhs == 0);
}

/* These two take a batch as its caller gave it, with strides in elements. */

/* The first wrong size, leading dimension, stride or null array. It reads no table. */
enum argument batch_bad_argument(const struct batch *);

/* Turns the strides of a batch without bad arguments into bytes. False if anything in it is too
 * large to index. `integer_size` is that of a pivot or an INFO. */
bool batch_measure(struct batch *, size_t integer_size);

/* The first table in host memory that has a null entry. */
enum argument batch_null_entry(const struct batch *);
#endif
