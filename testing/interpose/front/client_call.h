#ifndef LUGE_TESTING_INTERPOSE_FRONT_CLIENT_CALL_H
#define LUGE_TESTING_INTERPOSE_FRONT_CLIENT_CALL_H
#include <stdbool.h>
#include <stdint.h>

struct options {
    const char *prefix, *suffix; /* around the routine's name */
    int64_t bits;                /* of integers */
    int64_t n, nrhs;
    int64_t lda, lwork, pivot; /* if not 0, passed instead of the right lda, lwork or last pivot */
    int64_t count;             /* of a batch's members, or a group's */
    int64_t stride;            /* if not 0, passed instead of A's right stride */
    const char *groups;        /* a letter for each: those of `s` are given as one smaller than n */
    char trans;
    bool traps, upper;
};

/* Calls "dgetrf" or the like, or "all", on a problem whose answer is known. For each, it prints
 *
 *   dgetrf info=0 right
 *
 * where the last word is right, unchanged, nan or wrong, or for a query enough or short. The word
 * "disturbed" follows if errno or the floating-point environment changed under `traps`.
 * False if there is no such routine. */
bool client_call(const char *name, const struct options *);

/* The same, with a line for each member, for "dgetrf_batch_strided" and oneMKL's other names, or
 * "mkl" for all of them. */
bool client_mkl(const char *name, const struct options *);

/* The same for "dgetc2"; and for "dgetc2-nan", whose matrix is NaN throughout. */
bool client_getc2(const char *name, const struct options *);

/* The same for "native", which is luge_dgetrf_batch, with "result=0" as a line of its own. Three
 * more print only that line: "resident" tells the mock driver that the arrays are on GPU 1,
 * "streamed" also gives the context a stream, and "mixed" does that with INFO on the host. */
bool client_native(const char *name, const struct options *);
#endif
