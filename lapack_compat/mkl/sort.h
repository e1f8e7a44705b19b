/* A copy of a oneMKL call in which groups of one shape are neighbours. The matrices stay put. */
#ifndef LUGE_LAPACK_COMPAT_MKL_SORT_H
#define LUGE_LAPACK_COMPAT_MKL_SORT_H
#include "lapack_compat/mkl/call.h"

struct mkl_sorted {
    struct mkl_call call;

    struct stretch *stretches; /* in their new order */
    size_t stretch_count;
    char *arrays;
};

/* For a call without bad arguments. False if sorting would join no groups, or memory is short. */
bool mkl_sort(const struct mkl_call *, struct mkl_sorted *);

/* Gives the call that was sorted the copy's INFO, and frees the copy. */
void mkl_unsort(const struct mkl_call *, struct mkl_sorted *);
#endif
