/* What the Python package calls; python/luge/_library.py mirrors it. The two may be installed
 * apart, so any change here needs a new PYTHON_ABI. */
#ifndef LUGE_FRONT_PYTHON_H
#define LUGE_FRONT_PYTHON_H
#include "cpu/fill.h"
#include "routine/routine.h"

enum { PYTHON_ABI = 1, PYTHON_OPERANDS = 2 };

struct python_operand {
    struct strided array;  /* its columns are contiguous, or for one matrix its rows may be */
    struct strided source; /* if it has data, the array is fresh and gets its values from here */
    double norm;           /* a result: what fill_finish says of the source */
};

/* None of its sizes is 0. */
struct python_call {
    const char *routine; /* such as "dgetrf"; or a precision's letter alone, to fill A */
    int64_t count;       /* of a batch's members; 0 for one matrix */
    int64_t m, n, nrhs;
    struct python_operand operand[PYTHON_OPERANDS];
    int32_t *ipiv, *info;
    void *stream;
    double anorm;
    char option[OPTION_COUNT]; /* LAPACK's letters */
    bool clears_other_triangle;
    bool fails_small_pivots; /* in a batch of getrf or potrf on the host */
    bool insists;            /* an earlier step has been taken, so this one is however small */
    bool logs_refusal;       /* luge will not see the LAPACK call that follows one */
    int gpu;                 /* a result: the first that worked on it, or -1 */
    double result;
};

#pragma GCC visibility push(default)
int luge_private_python_abi(void);

/* LUGE_MIN_SIZE, or 0. */
int64_t luge_private_python_min_size(void);

/* Returns what the routine of luge.h would. But a call that belongs on the program's LAPACK gives
 * LUGE_ERROR_NOT_OFFLOADED, and after any error the fresh arrays hold nothing. */
int luge_private_python_call(struct python_call *);

/* Counts the calls of this process and its children. False if `luge run` does so already. */
bool luge_private_python_begin_summary(void);
void luge_private_python_print_summary(double seconds);
#pragma GCC visibility pop
#endif
