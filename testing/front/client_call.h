#ifndef LUGE_TESTING_FRONT_CLIENT_CALL_H
#define LUGE_TESTING_FRONT_CLIENT_CALL_H
#include <stdbool.h>
#include <stdint.h>

struct options {
    const char *prefix, *suffix; /* around the routine's name */
    int64_t bits;                /* of integers */
    int64_t n, nrhs;
    int64_t lda, lwork, pivot; /* if not 0, passed instead of the right lda, lwork or last pivot */
    char trans;
    bool traps;
};

/* Calls "dgetrf" or the like, or "all", on a problem whose answer is known. For each, it prints
 *
 *   dgetrf info=0 right
 *
 * where the last word is right, unchanged, nan or wrong, or for a query enough or short. The word
 * "disturbed" follows if errno or the floating-point environment changed under `traps`.
 * False if there is no such routine. */
bool client_call(const char *name, const struct options *);
#endif
