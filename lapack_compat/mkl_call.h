/* The arguments of oneMKL's batch routines, and what oneMKL demands of them. */
#ifndef LUGE_LAPACK_COMPAT_MKL_CALL_H
#define LUGE_LAPACK_COMPAT_MKL_CALL_H
#include "front/provider/symbol.h"
#include "routine/batch_arguments.h"

/* A strided call has one group. */
struct mkl_call {
    const struct symbol *symbol;
    const void *arguments[MOST_ARGUMENTS]; /* in the routine's own order */

    enum integer_width width;
    uint8_t position[ARGUMENT_END]; /* from 1, or 0 if the routine has no such argument */
};

/* Sets the last two, which are zero. */
void mkl_call_begin(struct mkl_call *, enum integer_width);

/* Where a group begins. */
struct mkl_place {
    int64_t group, member;
};

static inline bool mkl_is_strided(const struct mkl_call *call)
{
    return call->symbol->variant == VARIANT_BATCH_STRIDED ||
           call->symbol->variant == VARIANT_OOP_BATCH_STRIDED;
}

/* Null if the routine has none such. */
void *mkl_argument(const struct mkl_call *, enum argument);

/* The same as it would be if the call began at that place. */
char *mkl_argument_at(const struct mkl_call *, enum argument, struct mkl_place);

int64_t mkl_group_count(const struct mkl_call *);
bool mkl_is_query(const struct mkl_call *);

/* With strides in elements, and pivots and INFO of the call's width. */
struct batch mkl_group(const struct mkl_call *, struct mkl_place);

/* Groups that agree in these can be one batch. */
struct mkl_shape {
    int64_t m, n, lda, ldb;
};
struct mkl_shape mkl_shape_at(const struct mkl_call *, struct mkl_place);

/* Past this group and its next neighbours of the same shape. */
struct mkl_place mkl_past_alike(const struct mkl_call *, struct mkl_place);

/* The position of the first argument that is wrong for one of the call's groups, or 0. */
int mkl_bad_argument(const struct mkl_call *, const struct batch *group);

/* The same call of a routine with groups, but for as many as `group_count` points at. */
struct mkl_call mkl_groups_from(const struct mkl_call *, struct mkl_place, const void *group_count);
#endif
