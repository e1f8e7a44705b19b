/* The arguments of a routine under each of its names, and how they become a call and back. The
 * signatures come from routines.def. */
#ifndef LUGE_ROUTINE_SIGNATURE_H
#define LUGE_ROUTINE_SIGNATURE_H
#include "routine/call.h"

enum argument {
    ARGUMENT_SIDE, /* these six are as in enum option_name */
    ARGUMENT_UPLO,
    ARGUMENT_TRANS,
    ARGUMENT_TRANSB,
    ARGUMENT_DIAG,
    ARGUMENT_NORM,
    ARGUMENT_LAYOUT,
    ARGUMENT_M,
    ARGUMENT_N,
    ARGUMENT_K,
    ARGUMENT_NRHS,
    ARGUMENT_ALPHA, /* the word of these three is an address, however they were passed */
    ARGUMENT_BETA,
    ARGUMENT_ANORM,
    ARGUMENT_WORK,
    ARGUMENT_IWORK, /* RWORK in the complex routines */
    ARGUMENT_LWORK,
    ARGUMENT_COUNT,
    ARGUMENT_GROUP_COUNT,
    ARGUMENT_ARRAY, /* an enum operand_name is added to each of these three */
    ARGUMENT_LD = ARGUMENT_ARRAY + OPERAND_COUNT,
    ARGUMENT_STRIDE = ARGUMENT_LD + OPERAND_COUNT,
    ARGUMENT_END = ARGUMENT_STRIDE + OPERAND_COUNT
};

enum { MOST_ARGUMENTS = 14, LAYOUT_BY_ROWS = 101, LAYOUT_BY_COLUMNS = 102, CBLAS_LEFT = 141 };

/* The first two pass every argument by address. */
enum interface {
    INTERFACE_FORTRAN,
    INTERFACE_MKL,
    INTERFACE_LAPACKE,
    INTERFACE_CBLAS,
    INTERFACE_NATIVE
};

enum variant {
    VARIANT_PLAIN,                 /* dgetri */
    VARIANT_LAPACKE,               /* LAPACKE_dgetri */
    VARIANT_LAPACKE_WORK,          /* LAPACKE_dgetri_work */
    VARIANT_CBLAS,                 /* cblas_dgemm */
    VARIANT_MKL_BATCH,             /* dgetrf_batch */
    VARIANT_MKL_OOP_BATCH,         /* dgetri_oop_batch */
    VARIANT_MKL_BATCH_STRIDED,     /* dgetri_batch_strided */
    VARIANT_MKL_OOP_BATCH_STRIDED, /* dgetri_oop_batch_strided */
    VARIANT_NATIVE,                /* luge_dgetri */
    VARIANT_NATIVE_BATCH,          /* luge_dgetri_batch */
    VARIANT_NATIVE_BATCH_PTR,      /* luge_dgetri_batch_ptr */
    VARIANT_COUNT
};

/* An argument or a function's value, as a register holds it. A 32-bit integer or a float fills the
 * lower half, and the upper one is garbage. */
union value {
    void *pointer;
    int64_t integer;
    double real;
};

static inline int64_t value_integer(union value word, enum integer_width width)
{
    return width == WIDTH_64 ? word.integer : (int32_t)word.integer;
}

struct signature {
    union value (*invoke[PRECISION_COUNT])(void *function, const union value *arguments);
    const char *ending; /* of the name */
    enum interface interface;
    int count; /* of its arguments; 0 if the routine has no such variant */
    uint8_t order[MOST_ARGUMENTS];
    uint8_t position[ARGUMENT_END]; /* from 1, or 0 if there is none such. M falls back on N. */
    bool is_table[OPERAND_COUNT];
};

extern __attribute__((visibility("hidden")))
const struct signature signatures[ROUTINE_COUNT][VARIANT_COUNT];

/* The array that comes at this index, or null if another kind of argument does. */
static inline const struct operand *operand_at(const struct call *call,
                                               const struct signature *signature, int index)
{
    const int name = signature->order[index] - ARGUMENT_ARRAY;
    return name >= 0 && name < OPERAND_COUNT ? &call->operand[name] : NULL;
}

/* What a caller passed. */
struct arguments {
    const struct signature *signature;
    const union value *word;
    enum integer_width width; /* of sizes, and but for the native API of pivots and INFO */
};

/* Null if the routine has none such. */
static inline void *argument_pointer(struct arguments given, int argument)
{
    const int position = given.signature->position[argument];
    return position > 0 ? given.word[position - 1].pointer : NULL;
}

/* 0 if the routine has none such. */
static inline int64_t argument_integer(struct arguments given, int argument)
{
    const int position = given.signature->position[argument];
    if (position == 0)
        return 0;
    const union value *word = &given.word[position - 1];
    if (given.signature->interface <= INTERFACE_MKL)
        return word->pointer ? integer_load(given.width, word->pointer, 0) : 0;
    return value_integer(*word, given.width);
}

/* True too if the routine takes none. */
static inline bool layout_is_known(struct arguments given)
{
    const int64_t layout = (int32_t)argument_integer(given, ARGUMENT_LAYOUT);
    return !given.signature->position[ARGUMENT_LAYOUT] || layout == LAYOUT_BY_ROWS ||
           layout == LAYOUT_BY_COLUMNS;
}

/* It holds whatever was given, right or wrong, and its strides count elements until call_measure.
 * An unknown letter is -1. */
struct call call_from_arguments(enum routine, const struct scalar *, struct arguments);

/* The arguments of a call to the Fortran routine, and the scalars that they point to. */
struct fortran_arguments {
    union value word[MOST_ARGUMENTS];
    union {
        int64_t integer;
        double _Complex number;
    } scalar[MOST_ARGUMENTS];
};

/* A condition estimate's workspace has so many columns, and IWORK is their second half. */
enum { CONDITION_WORK_COLUMNS = 8 };

/* For a call whose arrays suit that routine as they are. False if a size is too wide. */
bool call_to_fortran(const struct call *, enum integer_width, void *info,
                     struct fortran_arguments *);

static inline bool argument_is_scalar(int argument)
{
    return argument >= ARGUMENT_ALPHA && argument <= ARGUMENT_ANORM;
}

/* CBLAS's number for an option's value. */
int option_number(enum option_name, int value);

/* -1 if it is none of the option's. */
int option_from_letter(enum option_name, int letter);

/* In upper case, or '?'. */
char option_letter(enum option_name, int value);
#endif
