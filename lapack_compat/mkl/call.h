/* The groups of a call to one of oneMKL's batch routines. A strided call has one. */
#ifndef LUGE_LAPACK_COMPAT_MKL_CALL_H
#define LUGE_LAPACK_COMPAT_MKL_CALL_H
#include "front/provider/symbol.h"

struct mkl_call {
    const struct symbol *symbol;
    const struct signature *signature;
    enum integer_width width;
    union value word[MOST_ARGUMENTS];
};

/* Where a group begins. */
struct mkl_place {
    int64_t group, member;
};

static inline struct arguments mkl_arguments(const struct mkl_call *call)
{
    return (struct arguments){call->signature, call->word, call->width};
}

/* An argument as it would be if the call began at that place. Null if the routine has none such. */
char *mkl_argument_at(const struct mkl_call *, int argument, struct mkl_place);

/* The same for all of them. If `group_count` is set, it takes the place of the call's own. */
struct mkl_call mkl_groups_from(const struct mkl_call *, struct mkl_place, void *group_count);

int64_t mkl_group_count(const struct mkl_call *);

/* Groups that agree in these can be one batch. */
struct mkl_shape {
    int64_t m, n, lda, ldc;
};
struct mkl_shape mkl_shape_at(const struct mkl_call *, struct mkl_place);

/* Past this group and its next neighbours of the same shape. One of negative size stands alone. */
struct mkl_place mkl_past_alike(const struct mkl_call *, struct mkl_place);

/* Whether those groups have members that are not null, or none. */
bool mkl_has_members(const struct mkl_call *, struct mkl_place begin, struct mkl_place end);

/* The groups of one shape from `begin` to `end` as a batch, not yet measured. */
struct call mkl_batch(const struct mkl_call *, struct mkl_place begin, struct mkl_place end);
#endif
