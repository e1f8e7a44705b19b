/* What luge knows of each routine, as data. The rows come from routines.def. Other code asks a row
 * what its routine does, and never which one it is. */
#ifndef LUGE_ROUTINE_ROUTINE_H
#define LUGE_ROUTINE_ROUTINE_H
#include "base/blas.h"
#include "base/integer.h"
#include "routine/list.h"

/* A call's arrays. */
enum operand_name {
    OPERAND_A,
    OPERAND_B,
    OPERAND_C, /* a result that may have a place of its own, such as oneMKL's AINV */
    OPERAND_IPIV,
    OPERAND_JPIV,
    OPERAND_RESULT, /* one real number */
    OPERAND_INFO,   /* of a batch's member */
    OPERAND_COUNT
};
enum { MATRIX_OPERANDS = OPERAND_IPIV };

static inline bool operand_is_integer(int name)
{
    return name == OPERAND_IPIV || name == OPERAND_JPIV || name == OPERAND_INFO;
}

enum access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_UPDATE = ACCESS_READ | ACCESS_WRITE };

/* The arguments that are letters. */
enum option_name {
    OPTION_SIDE,
    OPTION_UPLO,
    OPTION_TRANS,
    OPTION_TRANSB,
    OPTION_DIAG,
    OPTION_NORM,
    OPTION_COUNT
};

enum size { SIZE_M, SIZE_N, SIZE_K, SIZE_NRHS, SIZE_MIN, SIZE_SIDE, SIZE_ONE };

/* C := alpha op(A) op(B) + beta C, where B may be A's transpose or adjoint. */
enum product { PRODUCT_NONE, PRODUCT_GENERAL, PRODUCT_SYMMETRIC, PRODUCT_HERMITIAN };

enum pivoting {
    PIVOTING_PARTIAL,
    PIVOTING_FULL,  /* the first largest |re| + |im|, by rows; INFO is the first zero pivot */
    PIVOTING_GETC2, /* LAPACK's ?getc2: square, and small pivots are replaced */
};

/* Routines of one kind share their tuning. */
enum sweep_kind { SWEEP_FACTOR, SWEEP_SOLVE, SWEEP_INVERT, SWEEP_KINDS };

enum { DEFAULT_LEAST_ORDER = 128 };

enum operand_trait {
    OPERAND_IS_PLAIN,
    OPERAND_IS_TRIANGLE, /* only the part that `uplo` and `diag` name */
    OPERAND_IS_OPTIONAL,
    OPERAND_FOLLOWS_TRANS, /* the shape is op(A)'s */
    OPERAND_FOLLOWS_TRANSB,
};

struct operand_use {
    enum access access;
    enum size rows, cols;
    enum operand_trait trait;
};

struct routine_row {
    const char *name; /* without the precision */
    double (*flops)(double m, double n, double k, double nrhs, double side);
    int64_t least_order; /* fewer rows or columns are never worth taking */
    enum sweep_kind tuning;
    enum pivoting pivoting;
    enum product product;
    enum structure structure; /* of A */
    struct operand_use operand[OPERAND_COUNT];
    bool takes[OPTION_COUNT];

    bool factors, solves, inverts; /* these decide its buffers and its cost */
    bool is_all_or_nothing;  /* with an INFO other than 0, it leaves its operands as they were */
    bool looks_for_identity; /* its algorithm has a short cut if B is that */
    bool checks_diagonal;    /* before it writes: INFO is the first zero pivot */
    bool estimates_condition;
    bool has_cpu_algorithm;
    bool stays_with_its_arrays; /* it does too little with them to pay for a transfer */
    bool is_blas;
    bool is_function; /* LAPACK returns its result as a value */
    bool has_real_scalars;
    bool crashes_lapack_on_nan; /* the reference routine does, if every element is one */
};

extern __attribute__((visibility("hidden"))) const struct routine_row routine_rows[ROUTINE_COUNT];
#endif
